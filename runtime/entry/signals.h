/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What happens when a covered signal (dispositions.h) arrives. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_ENTRY_SIGNALS_H
#define ARCTALLY_RUNTIME_ENTRY_SIGNALS_H

#include "runtime/os/machine.h"

/* Whether it was a SIGBUS that the program is not to see now, and has been dealt with. `is_genuine`
 * says that the kernel called our handler, and not some handler of the program's that passes
 * signals on. */
bool signals_rescue(const struct machine_frame *frame, bool is_genuine);

/* Does what the program wanted, after a flush where that ends the process. It may not return. */
void signals_dispatch(struct machine_frame *frame, bool is_genuine,
                      const struct machine_action *action);

/* Flushes, and arranges that the signal ends the process once the calling handler has returned.
 * `info` and `context` may both be null. */
void signals_end_process(int number, siginfo_t *info, ucontext_t *context);

/* This thread is about to call abort. */
void signals_expect_abort(void);

/* Whether its default action ends the process. */
bool signals_is_fatal(int number);

/* Whether an instruction can raise it, and raises it again when it is retried. */
bool signals_is_fault(int number);

#endif
