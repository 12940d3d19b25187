/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps SIGBUS deliverable on threads that block every signal, as a server's workers do.
 *
 * The kernel ends a process whose thread faults with the signal blocked, and a live file can cause
 * such a fault: see live/rescue.h. So a request to block both SIGSEGV and SIGBUS blocks only the
 * first, and the program is shown the mask that it asked for. SIGSEGV stands for both wherever the
 * kernel or libc saves, restores or passes on a mask. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_ENTRY_MASKS_H
#define ARCTALLY_RUNTIME_ENTRY_MASKS_H

#include <signal.h>
#include <stdbool.h>

/* For a SIGBUS that was sent, and that the interrupted code believes to be blocked: blocks it
 * there, and leaves it pending. False for any other. */
bool masks_defer_bus_signal(siginfo_t *info, ucontext_t *context);

/* Before an exec: gives the kernel the mask that the program asked for. */
void masks_reveal(void);

#endif
