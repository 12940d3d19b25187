/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes that are about some files. */
#ifndef ARCTALLY_REPORT_COVERAGE_NAME_LIST_H
#define ARCTALLY_REPORT_COVERAGE_NAME_LIST_H

#include "cli/words.h"

/* Sorts the names, and drops repeats. */
void names_sort(struct words *names);

/* Adds the note "NAME, NAME and N more: TEXT", unless there are no names. Frees the names. */
void note_names(struct words *notes, struct words *names, const char *text);

#endif
