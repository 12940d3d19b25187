/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The modules of this process that have our runtime, and what they share.
 *
 * Each module carries an ELF note that leads to its `member`, so a newcomer finds the registry
 * whatever symbols are exported. Runtimes of different releases meet here: a change to these
 * structures or to enum output_cause needs a new REGISTRY_VERSION. Versions ignore each other. */
#ifndef ARCTALLY_RUNTIME_PROCESS_REGISTRY_H
#define ARCTALLY_RUNTIME_PROCESS_REGISTRY_H

#include "runtime/output/output.h"
#include "runtime/process/lock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define REGISTRY_VERSION 1

enum { REGISTRY_CAUSES = 64, REGISTRY_SEGMENTS = 4096, REGISTRY_STACK = 128 * 1024 };

struct member {
    struct registry *registry; /* Null before the module has started and after it has left. */
    struct member *next;
    bool finished; /* Its destructors have run, and it waits for the exit's last flush. */

    /* The module's own copies of what output.h declares. */
    void (*flush)(enum output_cause cause, int detail);
    void (*resume)(void);
    void (*reset)(void);
    void (*after_fork)(void);
    void (*leave)(void); /* Its last flush, and registry_leave. */
};

struct registry {
    _Alignas(16) char stack[REGISTRY_STACK]; /* For the lock's holder. */
    struct lock lock;
    struct member *members; /* The oldest first. */
    pid_t pid;              /* Whose counts these are. A vfork child sees another's. */
    bool hosted;            /* The executable is a member, so libc's calls are hooked. */
    bool exiting;           /* The executable's destructors have run. */
    uintptr_t dying_thread; /* It has caught a signal that is about to end the process. */
    bool flushed_for_signal;

    bool failed;                      /* For the log: there was an error. */
    uint64_t causes[REGISTRY_CAUSES]; /* For the log: hashes of what it has said. */

    uint32_t segment_count;
    uint64_t segments[REGISTRY_SEGMENTS]; /* Of code, each packed to be read at once; or 0. */
};

/* This module's. */
extern struct member member __attribute__((visibility("hidden")));

/* Sets member.registry, making the registry if this module is the first. False when memory has run
 * out. */
bool registry_find(void);

/* With the lock held: adds this module to the list, or takes it off. */
void registry_join(void);
void registry_leave(void);

/* Whether these bytes lie in a readable, executable segment of any member. Async-signal-safe,
 * lock-free, safe beside dlclose; it uses general registers only and preserves errno. */
bool registry_is_code(uintptr_t address, size_t size);

#endif
