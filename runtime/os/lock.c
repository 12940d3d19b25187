/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/lock.h"

#include "base/system.h"
#include "runtime/os/machine.h"

/* From <linux/futex.h>, which musl's compilers may lack. */
enum { WAIT_PRIVATE = 128, WAKE_PRIVATE = 129 };

enum { FREE, TAKEN, AWAITED };

static void acquire(uint32_t *word)
{
    uint32_t seen = FREE;
    if (__atomic_compare_exchange_n(word, &seen, TAKEN, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return;
    while (__atomic_exchange_n(word, AWAITED, __ATOMIC_ACQUIRE) != FREE)
        SYSTEM(futex, word, WAIT_PRIVATE, AWAITED, NULL);
}

static void release(uint32_t *word)
{
    if (__atomic_exchange_n(word, FREE, __ATOMIC_RELEASE) == AWAITED)
        SYSTEM(futex, word, WAKE_PRIVATE, 1);
}

/* Whoever waits for the lock in turn holds the turnstile, which its last holder must pass too. */
static bool take(struct lock *lock, bool in_turn)
{
    if (__atomic_load_n(&lock->holder, __ATOMIC_RELAXED) == thread_pointer())
        return false;
    uint64_t mask = machine_mask_signals(SIG_BLOCK, ~signal_bit(SIGBUS));
    if (in_turn)
        acquire(&lock->turnstile);
    acquire(&lock->word);
    if (in_turn)
        release(&lock->turnstile);
    __atomic_store_n(&lock->holder, thread_pointer(), __ATOMIC_RELAXED);
    lock->holder_mask = mask;
    return true;
}

bool lock_take(struct lock *lock)
{
    return take(lock, false);
}

bool lock_take_in_turn(struct lock *lock)
{
    return take(lock, true);
}

void lock_release(struct lock *lock)
{
    uint64_t mask = lock->holder_mask;
    __atomic_store_n(&lock->holder, 0, __ATOMIC_RELAXED);
    release(&lock->word);
    machine_mask_signals(SIG_SETMASK, mask);
}
