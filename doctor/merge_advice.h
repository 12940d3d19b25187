/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Plans a merge of a spool, to say what the .gcda files lack and which command would mend that. */
#ifndef ARCTALLY_DOCTOR_MERGE_ADVICE_H
#define ARCTALLY_DOCTOR_MERGE_ADVICE_H

#include "cli/words.h"

/* `spool` may have %p in it, and `folders` are those that it stands for. */
void advise_on_merge(const char *spool, const struct words *folders);

#endif
