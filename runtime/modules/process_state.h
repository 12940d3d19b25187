/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The life of a process, as far as its modules must agree on it. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_MODULES_PROCESS_STATE_H
#define ARCTALLY_RUNTIME_MODULES_PROCESS_STATE_H

#include <stdbool.h>

enum process_state {
    PROCESS_RUNNING,
    /* The executable's destructors have run. A library's no longer mean that it is unloaded. */
    PROCESS_EXITING,
    /* The counts are written for a signal that is about to end the process, which no other thread
     * may overtake with an exit or an exec. */
    PROCESS_DYING,
    PROCESS_DYING_IN_EXIT,
    PROCESS_STATES
};

enum process_event {
    PROCESS_RAN_DESTRUCTORS,
    PROCESS_FLUSHED_FOR_SIGNAL,
    PROCESS_SURVIVED, /* A debugger has discarded the signal, or this is a forked child. */
    PROCESS_EVENTS
};

enum process_state process_state_after(enum process_state state, enum process_event event);

bool process_state_is_exiting(enum process_state state);
bool process_state_is_dying(enum process_state state);

#endif
