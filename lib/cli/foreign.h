/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recognises the files that people give in place of a profile. */
#ifndef ARCTALLY_CLI_FOREIGN_H
#define ARCTALLY_CLI_FOREIGN_H

#include "base/cursor.h"

/* What the file is and what to do about it, or null if its first bytes do not tell. */
const char *foreign_explain(struct span file);

#endif
