/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A lock that a signal handler may take.
 *
 * Its holder has signals blocked, so no handler waits for the code that it interrupted, and libc
 * cannot cancel the thread. SIGBUS alone stays as it was, since the holder may touch a mapped file
 * that has been cut short. The holder calls neither the loader nor stdio, which have locks of their
 * own. All zeros is a free lock, which is how a forked child resets one. */
#ifndef ARCTALLY_RUNTIME_OS_LOCK_H
#define ARCTALLY_RUNTIME_OS_LOCK_H

#include <stdbool.h>
#include <stdint.h>

struct lock {
    uint32_t word, turnstile;
    uintptr_t holder;
    uint64_t holder_mask; /* The signals that it had blocked before. */
};

/* False if this thread holds it already. A thread that is running goes before one that has to be
 * woken, or each of many threads on a busy machine would wait for the others' time slices. */
bool lock_take(struct lock *lock);

/* The same, but a waiter goes first, so that a thread that flushes in a loop cannot keep another
 * from exiting. */
bool lock_take_in_turn(struct lock *lock);

void lock_release(struct lock *lock);

static inline bool lock_is_free(const struct lock *lock)
{
    return !__atomic_load_n(&lock->word, __ATOMIC_RELAXED);
}

#endif
