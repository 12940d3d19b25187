/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The life of the file that a module counts in. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_LIVE_STATE_H
#define ARCTALLY_RUNTIME_LIVE_STATE_H

#include <stdbool.h>

enum live_state {
    LIVE_ABSENT,   /* There is none, and new shards are private. */
    LIVE_HELD,     /* It is this process's, and has no shards yet. */
    LIVE_COUNTING, /* Its readers see the counts as they grow. */
    /* It was cut short, or its disk is full, and some pages have moved to private memory. */
    LIVE_TORN,
    LIVE_GUEST,  /* It has cells of this process, which cannot write its record. */
    LIVE_PARKED, /* Its one shard is left for the next process, and needs only its last record. */
    LIVE_STATES
};

enum live_event {
    LIVE_HOLD,
    LIVE_MAP,
    LIVE_TEAR,
    LIVE_LACK_FILE, /* A forked child could get no file, or the process cannot open its own any
                       more. */
    LIVE_PARK,
    LIVE_RELEASE,
    LIVE_EVENTS
};

/* An event that cannot happen in a state leaves it as it is. */
enum live_state live_state_after(enum live_state state, enum live_event event);

/* Whether a new thread's shard goes into the file. */
bool live_state_takes_shards(enum live_state state);

/* Whether shards are in the file, and this process keeps its record. */
bool live_state_is_own_run(enum live_state state);

#endif
