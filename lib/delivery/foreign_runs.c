/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/foreign_runs.h"

#include "format/tally.h"

static size_t count_matches(const struct index *index, uint64_t hash)
{
    size_t count = 0;
    for (struct index_search search = index_search(index, hash); index_next(&search);)
        count++;
    return count;
}

static int64_t processes_of(struct run_list runs)
{
    int64_t sum = 0;
    for (size_t i = 0; i < runs.count; i++)
        sum = count_add(sum, runs.items[i].processes);
    return sum;
}

static void add_ids(struct index *ids, struct run_list runs)
{
    for (size_t i = 0; i < runs.count; i++)
        index_add(ids, runs.items[i].id, 0);
}

/* A run is foreign if some input has it and lacks the object. */
static struct run_list without_known_foreign(struct run_list all, const struct index *offered,
                                             const struct index *inputs_by_run,
                                             struct scratch *scratch)
{
    struct run_list kept = {SCRATCH_ARRAY(scratch, struct run, all.count), 0};
    for (const struct run *run = all.items; run < all.items + all.count; run++)
        if (count_matches(inputs_by_run, run->id) <= count_matches(offered, run->id))
            kept.items[kept.count++] = *run;
    return kept;
}

/* A run with no process of its own, such as a tree's, would not show in any number of them. */
static struct run_list only_known_native(struct run_list all, const struct index *native,
                                         struct scratch *scratch)
{
    struct run_list kept = {SCRATCH_ARRAY(scratch, struct run, all.count), 0};
    for (const struct run *run = all.items; run < all.items + all.count; run++)
        if (!run->processes || index_has(native, run->id))
            kept.items[kept.count++] = *run;
    return kept;
}

void strike_foreign_runs(struct run_set *sets, const int64_t *processes, size_t count,
                         const struct index *inputs_by_run, struct scratch *scratch)
{
    struct index offered = {0}, native = {0};
    for (size_t i = 0; i < count; i++)
        if (!sets[i].is_delivered)
            add_ids(&offered, sets[i].runs);
    for (size_t i = 0; i < count; i++) {
        struct run_list kept =
            without_known_foreign(sets[i].runs, &offered, inputs_by_run, scratch);
        if (kept.count && processes_of(kept) >= processes[i])
            sets[i].runs = kept;
        if (processes_of(sets[i].runs) == processes[i])
            add_ids(&native, sets[i].runs);
    }
    /* If the native runs of a set account for all its processes, the others are foreign. */
    for (size_t i = 0; i < count; i++) {
        struct run_list kept = only_known_native(sets[i].runs, &native, scratch);
        if (kept.count && processes_of(kept) == processes[i])
            sets[i].runs = kept;
    }
    index_free(&offered);
    index_free(&native);
}
