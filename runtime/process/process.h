/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What is done to all modules of the process at once.
 *
 * Each call is async-signal-safe, preserves errno, and does nothing in a vfork child. */
#ifndef ARCTALLY_RUNTIME_PROCESS_PROCESS_H
#define ARCTALLY_RUNTIME_PROCESS_PROCESS_H

#include "runtime/output/output.h"

#include <stdbool.h>

/* False in a vfork child, whose memory is its parent's, and in the child of a raw system call. */
bool process_is_own(void);

/* After OUTPUT_SIGNAL, other threads that come here wait for the signal to end the process. */
void process_flush(enum output_cause cause, int detail);
void process_resume(void);
void process_reset(void);

/* Flushes for an exit, and returns the status to exit with. */
int process_exit(int status);

/* In a forked child. A second call does nothing. */
void process_after_fork(void);

/* Calls `work` as output.h demands: with the registry's lock, no signals and no cancellation. */
void process_exclusively(void (*work)(void *), void *argument);

#endif
