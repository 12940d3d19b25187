/* SPDX-License-Identifier: GPL-3.0-or-later */
/* run_cover against an exhaustive search, on small random families of sets. */
#include "cli/memory.h"
#include "profile/run_cover.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { RUNS = 5, MOST_SETS = 6, VERSIONS = 2, FAMILIES = 20000 };

struct family {
    struct run runs[MOST_SETS][RUNS];
    struct run_set sets[MOST_SETS];
    size_t count;
    int64_t latest[RUNS + 1]; /* By id, or 0 if no set has the run. */
};

static void make_family(struct family *family, unsigned *seed)
{
    *family = (struct family){.count = 1 + (size_t)rand_r(seed) % MOST_SETS};
    for (size_t i = 0; i < family->count; i++) {
        struct run_list *list = &family->sets[i].runs;
        list->items = family->runs[i];
        for (uint64_t id = 1; id <= RUNS; id++) {
            if (rand_r(seed) % 3)
                continue;
            int64_t version = rand_r(seed) % 4 ? VERSIONS : 1;
            list->items[list->count++] = (struct run){id, .processes = version};
            family->latest[id] = version > family->latest[id] ? version : family->latest[id];
        }
    }
}

/* `choice` has a bit for each set. */
static bool is_exact(const struct family *family, unsigned choice)
{
    int64_t versions[RUNS + 1] = {0};
    for (size_t i = 0; i < family->count; i++) {
        for (size_t j = 0; choice >> i & 1 && j < family->sets[i].runs.count; j++) {
            const struct run *run = &family->sets[i].runs.items[j];
            if (versions[run->id])
                return false;
            versions[run->id] = run->processes;
        }
    }
    for (size_t id = 1; id <= RUNS; id++)
        if (versions[id] != family->latest[id])
            return false;
    return true;
}

static void choices_are_exact_and_few_are_missed(void **state)
{
    (void)state;
    struct scratch scratch = heap_scratch();
    unsigned seed = 1, possible = 0, found = 0;
    for (int round = 0; round < FAMILIES; round++) {
        struct family family;
        make_family(&family, &seed);
        bool has_choice = false;
        for (unsigned choice = 0; choice < 1U << family.count; choice++)
            has_choice |= is_exact(&family, choice);
        possible += has_choice;

        struct conflict conflict;
        if (!run_cover(family.sets, family.count, &conflict, &scratch)) {
            assert_int_not_equal(conflict.first, conflict.second);
            continue;
        }
        unsigned choice = 0;
        for (size_t i = 0; i < family.count; i++)
            choice |= (unsigned)family.sets[i].is_chosen << i;
        assert_true(is_exact(&family, choice));
        found++;
    }
    assert_in_range(possible, FAMILIES / 4, FAMILIES * 9 / 10);
    assert_in_range(found, possible * 99 / 100, possible);
    scratch_release(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(choices_are_exact_and_few_are_missed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
