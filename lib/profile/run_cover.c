/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/run_cover.h"

#include "cli/memory.h"

#include <stdlib.h>

/* What is known of one id. The numbers are those of sets. */
struct slot {
    const struct run *latest; /* Null in a free slot. */
    uint32_t latest_in;       /* The first set with that version. */
    uint32_t offers;          /* How many candidates have it. */
    uint32_t chosen_in;       /* Plus one, or 0. */
    bool is_split_off;
};

/* A set whose runs are all in their latest versions. */
struct candidate {
    size_t set, size;
    bool is_needed; /* It alone has one of its runs. */
};

struct search {
    struct run_set *sets;
    size_t count;
    struct slot *slots; /* A hash table with linear probing. */
    size_t mask;
    struct candidate *candidates;
    size_t candidate_count;
};

#define FOR_EACH_RUN(run, set)                        \
    for (const struct run *(run) = (set)->runs.items; \
         (run) < (set)->runs.items + (set)->runs.count; (run)++)

static struct slot *slot_of(const struct search *search, const struct run *run)
{
    size_t at = (size_t)(run->id * UINT64_C(0x9e3779b97f4a7c15) >> 32) & search->mask;
    while (search->slots[at].latest && search->slots[at].latest->id != run->id)
        at = (at + 1) & search->mask;
    return &search->slots[at];
}

/* False if two versions have diverged. */
static bool find_latest(struct search *search, bool *any_overlap, struct conflict *conflict)
{
    for (size_t i = 0; i < search->count; i++) {
        FOR_EACH_RUN(run, &search->sets[i]) {
            struct slot *slot = slot_of(search, run);
            *any_overlap |= slot->latest != NULL;
            if (slot->latest && runs_have_diverged(slot->latest, run)) {
                *conflict = (struct conflict){slot->latest_in, i, .has_diverged = true};
                return false;
            }
            if (!slot->latest || run_compare(run, slot->latest) > 0)
                *slot = (struct slot){run, .latest_in = (uint32_t)i};
        }
    }
    return true;
}

static int candidate_order(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->is_needed != b->is_needed)
        return a->is_needed ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->set < b->set ? -1 : 1;
}

static void list_candidates(struct search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        struct run_set *set = &search->sets[i];
        bool is_latest = true;
        set->is_chosen = set->has_news = false;
        FOR_EACH_RUN(run, set) {
            const struct slot *slot = slot_of(search, run);
            is_latest &= run_compare(run, slot->latest) == 0;
            set->has_news |= !search->sets[slot->latest_in].is_delivered;
        }
        if (!is_latest)
            continue;
        search->candidates[search->candidate_count++] =
            (struct candidate){i, set->runs.count, false};
        FOR_EACH_RUN(run, set)
            slot_of(search, run)->offers++;
    }
    for (size_t i = 0; i < search->candidate_count; i++)
        FOR_EACH_RUN(run, &search->sets[search->candidates[i].set])
            search->candidates[i].is_needed |= slot_of(search, run)->offers == 1;
    qsort(search->candidates, search->candidate_count, sizeof *search->candidates, candidate_order);
}

static void choose(struct search *search)
{
    for (size_t i = 0; i < search->candidate_count; i++) {
        size_t number = search->candidates[i].set;
        struct run_set *set = &search->sets[number];
        set->is_chosen = true;
        FOR_EACH_RUN(run, set)
            set->is_chosen &= !slot_of(search, run)->chosen_in;
        if (set->is_chosen)
            FOR_EACH_RUN(run, set)
                slot_of(search, run)->chosen_in = (uint32_t)number + 1;
    }
}

/* Some run was left out because a set that has it clashes with a chosen one, or is outdated by
 * another. */
static bool is_complete(const struct search *search, struct conflict *conflict)
{
    for (size_t at = 0; at <= search->mask; at++) {
        const struct slot *missed = &search->slots[at];
        if (!missed->latest || missed->chosen_in)
            continue;
        *conflict = (struct conflict){.first = missed->latest_in, .second = missed->latest_in};
        FOR_EACH_RUN(run, &search->sets[missed->latest_in]) {
            const struct slot *slot = slot_of(search, run);
            if (slot->chosen_in)
                conflict->second = slot->chosen_in - 1;
            else if (run_compare(run, slot->latest) != 0)
                conflict->second = slot->latest_in;
        }
        return false;
    }
    return true;
}

/* The chosen set that has all the runs of this one and more, if none of them is split off yet. */
static size_t larger_set_around(const struct search *search, const struct run_set *set)
{
    if (set->is_chosen || !set->runs.count)
        return NO_SET;
    size_t larger = slot_of(search, set->runs.items)->chosen_in - 1;
    if (search->sets[larger].stays_whole || search->sets[larger].runs.count == set->runs.count)
        return NO_SET;
    FOR_EACH_RUN(run, set) {
        const struct slot *slot = slot_of(search, run);
        if (slot->chosen_in - 1 != larger || slot->is_split_off)
            return NO_SET;
    }
    return larger;
}

static int smallest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return (a->size != b->size ? a->size < b->size : a->set < b->set) ? -1 : 1;
}

static void split(struct search *search, struct scratch *scratch)
{
    size_t *split_off = SCRATCH_ARRAY(scratch, size_t, search->count);
    qsort(search->candidates, search->candidate_count, sizeof *search->candidates, smallest_first);
    for (size_t i = 0; i < search->candidate_count; i++) {
        struct run_set *set = &search->sets[search->candidates[i].set];
        set->part_of = larger_set_around(search, set);
        if (set->part_of == NO_SET)
            continue;
        split_off[set->part_of] += set->runs.count;
        FOR_EACH_RUN(run, set)
            slot_of(search, run)->is_split_off = true;
    }
    /* A set of which nothing remains gives way to its parts. */
    for (struct run_set *set = search->sets; set < search->sets + search->count; set++) {
        size_t larger = set->part_of;
        if (larger != NO_SET && split_off[larger] == search->sets[larger].runs.count) {
            search->sets[larger].is_chosen = false;
            set->is_chosen = true;
            set->part_of = NO_SET;
        }
    }
}

bool run_cover(struct run_set *sets, size_t count, struct conflict *conflict,
               struct scratch *scratch)
{
    size_t runs = 0, capacity = 2;
    for (size_t i = 0; i < count; i++) {
        runs += sets[i].runs.count;
        sets[i].is_chosen = true;
        sets[i].has_news = !sets[i].is_delivered;
        sets[i].part_of = NO_SET;
    }
    while (capacity <= runs + runs / 4)
        capacity *= 2;

    struct scratch_mark mark = scratch_mark(scratch);
    struct search search = {sets, count, SCRATCH_ARRAY(scratch, struct slot, capacity),
                            .mask = capacity - 1};
    bool any_overlap = false, found = find_latest(&search, &any_overlap, conflict);
    if (found && any_overlap) {
        search.candidates = SCRATCH_ARRAY(scratch, struct candidate, count);
        list_candidates(&search);
        choose(&search);
        found = is_complete(&search, conflict);
        if (found)
            split(&search, scratch);
    }
    scratch_rewind(scratch, mark);
    return found;
}

char *conflict_describe(bool has_diverged, const char *first, const char *second)
{
    if (has_diverged)
        return xasprintf(
            "%s and %s began as one profile and have grown apart, so their common runs "
            "would count twice; leave one of them out",
            first, second);
    return xasprintf(
        "%s and %s share some runs, which would count twice, and each has counts that "
        "the other lacks; leave one of them out, or name the spools that they came from",
        first, second);
}
