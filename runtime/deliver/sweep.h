/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Takes the leftovers of a module's earlier runs, and delivers them.
 *
 * Async-signal-safe; it needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_DELIVER_SWEEP_H
#define ARCTALLY_RUNTIME_DELIVER_SWEEP_H

#include "leftover/names.h"
#include "runtime/deliver/run.h"

/* A run that is killed every time would never reach its end, so it sweeps at its start too. That
 * must not keep the program waiting. */
enum sweep_time { SWEEP_AT_START, SWEEP_AT_END };

enum sweep_result {
    SWEEP_LEFT_NONE,
    SWEEP_LEFT_SOME,     /* Their processes are running, or they cannot be delivered now. */
    SWEEP_LEFT_TOO_MANY, /* So many cannot be delivered that a run should not risk one more. */
};

enum sweep_result sweep_leftovers(const struct run *run, const struct leftover_names *names,
                                  enum sweep_time time, struct scratch *scratch);

/* For struct gcda_adder: says in the log that a .gcda was damaged. */
void report_damaged_gcda(const char *path, const struct cursor *damage, const char *new_path);

#endif
