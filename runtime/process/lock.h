/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A lock that a signal handler may take.
 *
 * Its holder has all signals blocked, so no handler ever waits for the code that it interrupted.
 * Waiters are served in order: a thread that flushes in a loop cannot keep another from exiting.
 * All zeros is a free lock, which is how a forked child resets one. errno may change. */
#ifndef ARCTALLY_RUNTIME_PROCESS_LOCK_H
#define ARCTALLY_RUNTIME_PROCESS_LOCK_H

#include <stdbool.h>
#include <stdint.h>

struct lock {
    uint32_t next_ticket, serving;
    uintptr_t holder;
    uint64_t holder_mask; /* The signals that it had blocked before. */
};

/* False if this thread holds it already, as when the program has replaced a libc function that the
 * holder calls. */
bool lock_take(struct lock *lock);
void lock_release(struct lock *lock);

#endif
