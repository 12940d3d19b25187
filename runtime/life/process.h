/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What is done to all modules of the process at once.
 *
 * Each call is async-signal-safe, leaves errno alone, and does nothing in a vfork child. */
#ifndef ARCTALLY_RUNTIME_LIFE_PROCESS_H
#define ARCTALLY_RUNTIME_LIFE_PROCESS_H

#include "format/identity.h"

#include <stdbool.h>
#include <sys/types.h>

/* Starts this module, after module_prepare. */
void process_join(void);

/* False in a vfork child, whose memory is its parent's, and in a child that no hook has seen. */
bool process_is_own(void);

/* Whether the executable is a member, and sees the other modules' calls of libc. */
bool process_is_hooked(void);

/* After ENDING_SIGNAL, other threads that come here wait for the signal to end the process. */
void process_flush(enum ending ending, int detail);

/* The process lives on after a flush that expected its end. */
void process_resume(void);

/* Drops what was counted since the last flush. */
void process_reset(void);

/* Flushes for an exit, and returns the status to exit with. */
int process_exit(int status);

/* In a forked child. A second call does nothing. */
void process_after_fork(void);

/* Before the process changes its root folder or its file size limit, or becomes `user`, which may
 * be (uid_t)-1. */
void process_before_losing_rights(uid_t user);

/* For SIGBUS, with no lock: false if the address is in no module's live file. */
bool process_rescue_page(uintptr_t address);

/* Calls `work` with the registry's lock, on a stack that is large enough for a flush. */
void process_exclusively(void (*work)(void *), void *argument);

#endif
