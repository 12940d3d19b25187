/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Stops a program that sets the base of %gs while its executable counts through it. Each count
 * would then be an increment at a wrong address.
 *
 * The hooks see libc's functions, and instrumented code announces its own instructions. Any other
 * write shows as a fault at the next count. Without %gs, all this does nothing. */
#ifndef ARCTALLY_RUNTIME_ENTRY_GS_GUARD_H
#define ARCTALLY_RUNTIME_ENTRY_GS_GUARD_H

#include <signal.h>

void gs_guard_start(void);

/* Before a system call with this number and these arguments. It may not return. */
void gs_guard_check_call(long number, long first, long second);

/* On SIGSEGV: names the remedy, if a count has faulted. Async-signal-safe. */
void gs_guard_explain_fault(const ucontext_t *context);

#endif
