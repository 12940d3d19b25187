/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The modules of this process that have our runtime, and what they share.
 *
 * Each module carries an ELF note that leads to its `struct member`, so a newcomer finds the
 * registry whatever symbols are exported. Runtimes of different releases meet here: a change to
 * these structures needs a new REGISTRY_VERSION. Versions ignore each other. */
#ifndef ARCTALLY_RUNTIME_MODULES_REGISTRY_H
#define ARCTALLY_RUNTIME_MODULES_REGISTRY_H

#include "format/identity.h"
#include "runtime/modules/process_state.h"
#include "runtime/os/fork_marker.h"
#include "runtime/os/lock.h"
#include "runtime/os/log.h"
#include "runtime/os/machine.h"

#include <link.h>
#include <sys/types.h>

#define REGISTRY_VERSION "2"
#define REGISTRY_NOTE_OWNER "arctally"

/* Defines the module's note. `symbol` is the address of its member. */
#define REGISTRY_NOTE(symbol)                             \
    __asm__(".pushsection .note.arctally, \"a\", %note\n" \
            ".balign 4\n"                                 \
            ".globl registry_note\n"                      \
            ".hidden registry_note\n"                     \
            "registry_note:\n"                            \
            "    .long 9, 4, " REGISTRY_VERSION "\n"      \
            "    .asciz \"" REGISTRY_NOTE_OWNER "\"\n"    \
            "    .balign 4\n"                             \
            "    .long " #symbol " - .\n"                 \
            ".popsection")

enum { REGISTRY_SEGMENTS = 4096, REGISTRY_STACK = 128 * 1024 };

/* Why counts are written. With ENDING_FLUSH the process goes on, and after any other it still may.
 */
struct flush_cause {
    enum ending ending;
    int detail;
    bool has_unseen_child; /* Which counts on in our files: see fork_marker.h. */
};

/* A module's own copies of what life/module.h declares. */
struct member_calls {
    void (*flush)(const struct flush_cause *cause);
    void (*resume)(void);
    void (*reset)(void);
    void (*relabel)(void);
    void (*after_fork)(bool lock_was_held);
    void (*before_losing_rights)(uid_t user);
    void (*forget_addresses)(uintptr_t start, size_t size);
    bool (*rescue_page)(uintptr_t address);
    void (*leave)(void);
};

/* What the loader says of a module. */
struct loaded_file {
    const char *name;
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    struct span build_id;            /* The linker's, or empty. */
    bool is_in_instrumented_program; /* The executable has this runtime, started or not. */
};

struct member {
    struct registry *registry; /* Null before the module has started and after it has left. */
    struct member *next;
    const struct member_calls *calls;
    void (*bus_handler)(int, siginfo_t *, void *); /* Of a library: see entry/bus_guard.h. */
    bool has_run_destructors;                      /* It waits for the exit's last flush. */
    struct loaded_file file;
};

/* For life/label.h. All zeros until the first call of arctally_label. */
struct process_labels {
    char own[IDENTITY_LONGEST_LABEL + 1], now[IDENTITY_LONGEST_LABEL + 1];
    char *entries; /* Two for the environment, which take turns. */
    size_t entry_in_use;
};

struct registry {
    struct fork_marker fork_marker;
    _Alignas(16) char stack[REGISTRY_STACK]; /* For the lock's holder. */
    bool lies_in_library; /* There was no other memory, and no other module may join it. */
    struct lock lock;
    struct member *members; /* The oldest first. */
    pid_t pid;              /* Whose counts these are. A vfork child sees another's. */
    enum process_state state;
    uintptr_t dying_thread; /* It has caught a signal that is about to end the process. */

    bool is_hooked;         /* The executable is a member, and sees the libraries' calls of libc. */
    bool may_be_in_handler; /* The hooks have seen one of the program's that has run, or can unseen.
                             */
    bool catches_bus_errors;
    struct machine_action
        host_bus_action; /* While a library catches them: what was there before. */

    void (*before_gs_write)(void); /* If the executable counts through %gs: see entry/gs_guard.h. */

    struct log_history log;
    bool has_labels; /* The process has called arctally_label. */

    uint32_t segment_count;
    uint64_t segments[REGISTRY_SEGMENTS]; /* Of code, each packed to be read at once; or 0. */
    struct process_labels labels;
};

/* Sets member->file and member->registry, making the registry if this module is the first. It
 * calls the loader, so the caller must hold no lock of ours. */
void registry_find(struct member *member);

/* With the lock held: adds this module to the list, or takes it off. The other members forget what
 * they knew of its addresses. */
void registry_join(struct member *member);
void registry_leave(struct member *member);

/* Where an address of the module lies in its file. */
uint64_t loaded_file_offset(const struct loaded_file *file, const void *address);

/* The rest is async-signal-safe and lock-free. */

struct flush_cause registry_flush_cause(const struct registry *registry, enum ending ending,
                                        int detail);

void registry_advance(struct registry *registry, enum process_event event);

/* False only if it is known that no thread is inside a signal handler of the program's. */
bool registry_may_be_in_handler(const struct registry *registry);

/* Whether these bytes lie in a readable, executable segment of any member. It is safe beside
 * dlclose, and uses general registers only. `registry` may be null. */
bool registry_is_code(const struct registry *registry, uintptr_t address, size_t size);

#endif
