/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/lock.h"

#include "base/system.h"
#include "runtime/os/machine.h"

/* From <linux/futex.h>, which musl's compilers may lack. */
enum { WAIT_PRIVATE = 128, WAKE_PRIVATE = 129 };

/* The last holder leaves the offer to the others, so a thread that flushes in a loop cannot keep
 * another from exiting. */
static void await_offer(struct lock *lock)
{
    for (;;) {
        uint32_t seen = __atomic_load_n(&lock->offer, __ATOMIC_SEQ_CST);
        if (!seen || __atomic_load_n(&lock->last_holder, __ATOMIC_RELAXED) == thread_pointer()) {
            SYSTEM(futex, &lock->offer, WAIT_PRIVATE, seen, NULL);
        } else if (__atomic_exchange_n(&lock->offer, 0, __ATOMIC_SEQ_CST)) {
            return;
        }
    }
}

bool lock_take(struct lock *lock)
{
    if (__atomic_load_n(&lock->holder, __ATOMIC_RELAXED) == thread_pointer())
        return false;
    uint64_t mask = machine_mask_signals(SIG_BLOCK, ~signal_bit(SIGBUS));
    if (__atomic_fetch_add(&lock->users, 1, __ATOMIC_SEQ_CST))
        await_offer(lock);
    __atomic_store_n(&lock->holder, thread_pointer(), __ATOMIC_RELAXED);
    lock->holder_mask = mask;
    return true;
}

/* Each offer has a number of its own, so that a waiter never sleeps on one that it has not seen. */
void lock_release(struct lock *lock)
{
    uint64_t mask = lock->holder_mask;
    uint32_t offer = ++lock->offers | UINT32_C(1) << 31;
    __atomic_store_n(&lock->last_holder, thread_pointer(), __ATOMIC_RELAXED);
    __atomic_store_n(&lock->holder, 0, __ATOMIC_RELAXED);
    if (__atomic_sub_fetch(&lock->users, 1, __ATOMIC_SEQ_CST)) {
        __atomic_store_n(&lock->offer, offer, __ATOMIC_SEQ_CST);
        SYSTEM(futex, &lock->offer, WAKE_PRIVATE, 1);
    }
    machine_mask_signals(SIG_SETMASK, mask);
}
