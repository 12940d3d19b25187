/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/modules/process_state.h"

/* Each row has the states that follow the events, in their order. */
static const unsigned char transitions[PROCESS_STATES][PROCESS_EVENTS] = {
    [PROCESS_RUNNING] = {PROCESS_EXITING, PROCESS_DYING, PROCESS_RUNNING},
    [PROCESS_EXITING] = {PROCESS_EXITING, PROCESS_DYING_IN_EXIT, PROCESS_EXITING},
    [PROCESS_DYING] = {PROCESS_DYING_IN_EXIT, PROCESS_DYING, PROCESS_RUNNING},
    [PROCESS_DYING_IN_EXIT] = {PROCESS_DYING_IN_EXIT, PROCESS_DYING_IN_EXIT, PROCESS_EXITING},
};

enum process_state process_state_after(enum process_state state, enum process_event event)
{
    return transitions[state][event];
}

bool process_state_is_exiting(enum process_state state)
{
    return state == PROCESS_EXITING || state == PROCESS_DYING_IN_EXIT;
}

bool process_state_is_dying(enum process_state state)
{
    return state == PROCESS_DYING || state == PROCESS_DYING_IN_EXIT;
}
