/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/state.h"

static const struct transition {
    unsigned char from, event, to;
} transitions[] = {
    {LIVE_ABSENT, LIVE_HOLD, LIVE_HELD},         {LIVE_HELD, LIVE_MAP, LIVE_COUNTING},
    {LIVE_COUNTING, LIVE_TEAR, LIVE_TORN},       {LIVE_COUNTING, LIVE_PARK, LIVE_PARKED},
    {LIVE_COUNTING, LIVE_LACK_FILE, LIVE_GUEST}, {LIVE_GUEST, LIVE_LACK_FILE, LIVE_GUEST},
};

enum live_state live_state_after(enum live_state state, enum live_event event)
{
    for (unsigned i = 0; i < sizeof transitions / sizeof *transitions; i++)
        if (transitions[i].from == state && transitions[i].event == event)
            return transitions[i].to;
    return event == LIVE_RELEASE || event == LIVE_LACK_FILE ? LIVE_ABSENT : state;
}

bool live_state_takes_shards(enum live_state state)
{
    return state == LIVE_COUNTING || state == LIVE_GUEST;
}

bool live_state_is_own_run(enum live_state state)
{
    return state == LIVE_COUNTING || state == LIVE_TORN;
}
