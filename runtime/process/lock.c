/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/process/lock.h"

#include "runtime/process/machine.h"

#include <limits.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From <linux/futex.h>, which musl's compilers may lack. */
enum { WAIT_PRIVATE = 128, WAKE_PRIVATE = 129 };

/* ThreadSanitizer sees our calls to libc but not our atomics, and would report races. */
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

bool lock_take(struct lock *lock)
{
    uintptr_t self = (uintptr_t)pthread_self();
    if (__atomic_load_n(&lock->holder, __ATOMIC_RELAXED) == self)
        return false;

    uint64_t mask = machine_mask_signals(SIG_SETMASK, UINT64_MAX);
    uint32_t ticket = __atomic_fetch_add(&lock->next_ticket, 1, __ATOMIC_SEQ_CST);
    for (uint32_t now; (now = __atomic_load_n(&lock->serving, __ATOMIC_SEQ_CST)) != ticket;)
        syscall(SYS_futex, &lock->serving, WAIT_PRIVATE, now, NULL);

    __atomic_store_n(&lock->holder, self, __ATOMIC_RELAXED);
    lock->holder_mask = mask;
    if (__tsan_acquire)
        __tsan_acquire(lock);
    return true;
}

void lock_release(struct lock *lock)
{
    if (__tsan_release)
        __tsan_release(lock);
    uint64_t mask = lock->holder_mask;
    __atomic_store_n(&lock->holder, 0, __ATOMIC_RELAXED);

    uint32_t next = __atomic_add_fetch(&lock->serving, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&lock->next_ticket, __ATOMIC_SEQ_CST) != next)
        syscall(SYS_futex, &lock->serving, WAKE_PRIVATE, INT_MAX);
    machine_mask_signals(SIG_SETMASK, mask);
}
