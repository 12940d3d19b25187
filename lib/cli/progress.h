/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A progress bar on stderr. Any thread may step it. */
#ifndef ARCTALLY_CLI_PROGRESS_H
#define ARCTALLY_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

struct progress {
    size_t total;
    _Atomic size_t done;
};

/* Whether stderr is a terminal that can draw one. */
bool progress_is_possible(void);

void progress_step(struct progress *progress);

/* Erases the bar. Nothing else may go to stderr between the first step and this. */
void progress_end(struct progress *progress);

#endif
