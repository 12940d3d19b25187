/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* How compiled code finds the calling thread's shard: by %gs, or by a thread-local offset.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_COUNT_ADDRESSING_H
#define ARCTALLY_RUNTIME_COUNT_ADDRESSING_H

#include <stdbool.h>
#include <stdint.h>

/* The distance from the counter section to this thread's shard, plus ABI_ATTACHED; 0 before the
 * thread has one. A library may be loaded when static TLS has run out, so it must not demand any.
 */
#ifdef ARCTALLY_SHARED
#define ADDRESSING_TLS_MODEL
#else
#define ADDRESSING_TLS_MODEL __attribute__((tls_model("local-exec")))
#endif
extern __thread uint64_t thread_offset __asm__("__arctally_thread")
    __attribute__((visibility("hidden"))) ADDRESSING_TLS_MODEL;

/* Once, before any thread is bound. False if compiled code has no quick way to thread_offset, and
 * will ask for the shard at every function's entry. */
bool addressing_start(void);

/* The distance from the counter section to the shard that starts here. */
uint64_t addressing_offset_of(const uint64_t *counters);

/* Shards must lie above this address, since the kernel refuses a negative base for %gs. */
uintptr_t addressing_floor(void);

/* Makes the calling thread count in the shard that starts here. */
void addressing_bind(const uint64_t *counters);

/* The base of %gs, for a module that counts through it. */
uint64_t addressing_base(void);
void addressing_set_base(uint64_t base);

/* The calling thread's TLS is about to be shared with a thread that has another base. */
void addressing_share_tls(void);

/* Such threads hand the runtime an address in the counter section, where others hand it one in
 * their shard. This returns the latter for either. */
void *addressing_resolve(void *counter);

/* Calls `function` with every vector and x87 register kept. Compiled code calls into the runtime
 * without saving them, so this stands between it and any code that may use them. */
void *thread_call_preserving(void *(*function)(void *), void *argument)
#ifdef __x86_64__
    __asm__("__arctally_call_preserving")
#endif
        ;

#endif
