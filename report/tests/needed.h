/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the tests that a change needs. Whatever is in doubt adds tests. */
#ifndef ARCTALLY_REPORT_TESTS_NEEDED_H
#define ARCTALLY_REPORT_TESTS_NEEDED_H

#include "report/changes/change_set.h"
#include "report/tests/choice.h"

/* Changed files that `paths` does not select are passed over. False, after a message, if the change
 * cannot be read. */
bool choose_needed(struct choice *choice, const struct change_options *options,
                   const struct path_options *paths, struct words *notes);

#endif
