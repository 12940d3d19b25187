/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Processes, as far as a profile's rows tell of them. A process has a row for its executable and
 * one for each instrumented library, and a row stands for every process that used its file. */
#ifndef ARCTALLY_REPORT_RUNS_H
#define ARCTALLY_REPORT_RUNS_H

#include "profile/row.h"

/* By the name of its module, or by having been unloaded. */
bool runs_is_library(const struct row *row);

/* Whether any is an executable's. If so, those alone stand for the processes. */
bool runs_have_programs(const struct row *rows, size_t count);

/* The runs of the executables, or those of the most used library if they are more. */
int64_t runs_count(const struct row *rows, size_t count);

/* How its last process ended, such as "exit 0" or "signal 6 (Aborted)". Malloc'ed. */
char *runs_ending(const struct row *row);

/* By a signal, or with a status other than 0. */
bool runs_ended_badly(const struct row *row);

/* It is still running, or was killed. */
static inline bool runs_is_unfinished(const struct row *row)
{
    return row->id && !row->sealed &&
           (row->identity.ending == ENDING_UNKNOWN || row->identity.ending == ENDING_FLUSH);
}

#endif
