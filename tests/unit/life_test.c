/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The runtime's two state machines: the live file's, and the process's. */
#include "runtime/live/state.h"
#include "runtime/modules/process_state.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static enum live_state live_after_all(const enum live_event *events, size_t count)
{
    enum live_state state = LIVE_ABSENT;
    for (size_t i = 0; i < count; i++)
        state = live_state_after(state, events[i]);
    return state;
}

#define LIVE_AFTER(...)                                    \
    live_after_all((const enum live_event[]){__VA_ARGS__}, \
                   sizeof((const enum live_event[]){__VA_ARGS__}) / sizeof(enum live_event))

static void a_file_counts_only_once_it_is_held_and_mapped(void **unused)
{
    (void)unused;
    assert_int_equal(LIVE_AFTER(LIVE_MAP), LIVE_ABSENT);
    assert_false(live_state_takes_shards(LIVE_AFTER(LIVE_HOLD)));
    assert_true(live_state_takes_shards(LIVE_AFTER(LIVE_HOLD, LIVE_MAP)));
    assert_true(live_state_is_own_run(LIVE_AFTER(LIVE_HOLD, LIVE_MAP)));
}

static void only_a_whole_file_of_ones_own_is_parked(void **unused)
{
    (void)unused;
    for (enum live_state state = 0; state < LIVE_STATES; state++)
        assert_int_equal(live_state_after(state, LIVE_PARK) == LIVE_PARKED,
                         state == LIVE_COUNTING || state == LIVE_PARKED);
    assert_false(live_state_takes_shards(LIVE_PARKED));
}

static void a_torn_file_stays_torn_until_it_is_released(void **unused)
{
    (void)unused;
    enum live_state torn = LIVE_AFTER(LIVE_HOLD, LIVE_MAP, LIVE_TEAR);
    assert_true(live_state_is_own_run(torn));
    assert_false(live_state_takes_shards(torn));
    for (enum live_event event = 0; event < LIVE_EVENTS; event++) {
        enum live_state next = live_state_after(torn, event);
        assert_true(next == torn || next == LIVE_ABSENT);
    }
}

static void a_child_never_keeps_its_parents_record(void **unused)
{
    (void)unused;
    for (enum live_state state = 0; state < LIVE_STATES; state++) {
        enum live_state child = live_state_after(state, LIVE_LACK_FILE);
        assert_int_equal(child, live_state_takes_shards(state) ? LIVE_GUEST : LIVE_ABSENT);
        assert_int_equal(live_state_after(state, LIVE_RELEASE), LIVE_ABSENT);
    }
    for (enum live_event event = 0; event < LIVE_EVENTS; event++)
        assert_false(live_state_is_own_run(live_state_after(LIVE_GUEST, event)));
}

static void an_exit_is_never_taken_back_and_a_death_may_be(void **unused)
{
    (void)unused;
    assert_false(process_state_is_exiting(PROCESS_RUNNING));
    assert_false(process_state_is_dying(PROCESS_RUNNING));
    for (enum process_state state = 0; state < PROCESS_STATES; state++) {
        for (enum process_event event = 0; event < PROCESS_EVENTS; event++) {
            enum process_state next = process_state_after(state, event);
            assert_int_equal(process_state_is_exiting(next),
                             process_state_is_exiting(state) || event == PROCESS_RAN_DESTRUCTORS);
            assert_int_equal(process_state_is_dying(next),
                             event == PROCESS_FLUSHED_FOR_SIGNAL ||
                                 (process_state_is_dying(state) && event != PROCESS_SURVIVED));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_counts_only_once_it_is_held_and_mapped),
        cmocka_unit_test(only_a_whole_file_of_ones_own_is_parked),
        cmocka_unit_test(a_torn_file_stays_torn_until_it_is_released),
        cmocka_unit_test(a_child_never_keeps_its_parents_record),
        cmocka_unit_test(an_exit_is_never_taken_back_and_a_death_may_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
