/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What happens when a covered signal (dispositions.h) arrives. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_PROGRAM_SIGNALS_H
#define ARCTALLY_RUNTIME_PROGRAM_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

void signals_handle(int number, siginfo_t *info, void *context);

/* Flushes, and arranges that the signal ends the process once the calling handler has returned.
 * `info` and `context` may both be null. */
void signals_end_process(int number, siginfo_t *info, ucontext_t *context);

/* Whether an instruction can raise it, and raises it again when it is retried. */
bool signals_is_fault(int number);

#endif
