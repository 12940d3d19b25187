/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* How compiled code finds the calling thread's shard. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_COUNT_THREAD_H
#define ARCTALLY_RUNTIME_COUNT_THREAD_H

#include "runtime/count/shard.h"

static inline uintptr_t thread_pointer(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

/* Once, before any thread is bound. False if threads will be told apart by their thread pointers
 * alone, so that a new thread may take over a dead one's shard unannounced. */
bool threads_start(void);

/* Makes the calling thread count in this shard. */
void thread_bind(struct shard *shard);

/* Calls `function` with every vector and x87 register kept. Compiled code calls into the runtime
 * without saving them, so this stands between it and anything that may reach libc. */
void *thread_call_preserving(void *(*function)(void *), void *argument)
#ifdef __x86_64__
    __asm__("__arctally_call_preserving")
#endif
        ;

#endif
