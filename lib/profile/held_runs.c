/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/held_runs.h"

#include "cli/memory.h"
#include "profile/receipts.h"
#include "profile/run_cover.h"
#include "profile/sum.h"

#include <stdlib.h>

struct repeat {
    struct receipt receipt;
    struct extent counts;
};

/* A running program's file has no later or earlier by its work alone, which repair can lower. */
static bool is_outdated_by(const struct run *added, const struct run *held)
{
    struct run same_work = *added;
    same_work.work = added->seal || held->seal ? added->work : held->work;
    return run_compare(&same_work, held) < 0;
}

/* Whether the sum has all the runs that gave counts to this receipt. */
static bool is_repeated(struct seen_runs *seen, const struct receipt *receipt, const char *path)
{
    const char *other = NULL;
    size_t found = 0;
    int64_t processes = 0;
    bool is_older = false, has_diverged = false;
    for (size_t i = 0; i < receipt->runs.count; i++) {
        const struct run *held = &receipt->runs.items[i];
        const struct run *added = seen_runs_find(seen, held->id, &other);
        if (!added)
            continue;
        found++;
        processes = count_add(processes, held->processes);
        is_older |= is_outdated_by(added, held);
        has_diverged |= runs_have_diverged(added, held);
    }
    bool is_whole = found == receipt->runs.count || processes == receipt->summary.runs;
    if (found && (!is_whole || is_older || has_diverged))
        seen_runs_note_conflict(seen, conflict_describe(has_diverged, path, other));
    return found > 0;
}

static bool take_out(struct object *object, struct receipts *receipts, const struct repeat *repeats,
                     size_t count, struct scratch *scratch)
{
    struct sum_memory memory = {heap_scratch(), heap_scratch()};
    struct object empty = object_without_counts(object), repeated = sum_start(&empty, &memory);
    bool fits = true;
    for (const struct repeat *repeat = repeats; fits && repeat < repeats + count; repeat++) {
        struct scratch_mark mark = scratch_mark(scratch);
        struct span counts = receipts_counts(receipts, repeat->counts);
        struct object part;
        fits = counts.size == repeat->counts.size &&
               receipt_object(&repeat->receipt, counts, &empty, &part, scratch);
        if (fits)
            sum_add(&repeated, &part, &memory);
        scratch_rewind(scratch, mark);
    }
    sum_settle(&repeated);
    *object = object_less(object, &repeated, scratch);
    sum_free(&repeated);
    scratch_release(&memory.lasting);
    scratch_release(&memory.passing);
    return fits;
}

bool held_runs_settle(struct contents *gcda, struct seen_runs *seen, struct scratch *scratch)
{
    struct object *object = gcda->objects;
    struct row *row = gcda->rows;
    struct writer members = {.scratch = scratch};
    struct repeat *repeats = NULL, next;
    size_t repeat_count = 0;
    int64_t merged_runs = 0;
    struct receipts receipts;
    struct fault fault = {0};
    bool is_open = receipts_open(&receipts, gcda->input.path, gcda->input.contents, &gcda->gcda,
                                 object, scratch, &fault);
    while (is_open && receipts_next(&receipts, &next.receipt, &next.counts, scratch, &fault)) {
        merged_runs = count_add(merged_runs, next.receipt.summary.runs);
        if (seen && is_repeated(seen, &next.receipt, gcda->input.path))
            *APPEND(repeats, repeat_count) = next;
        else
            for (size_t i = 0; i < next.receipt.runs.count; i++)
                run_write(&members, &next.receipt.runs.items[i]);
    }

    if (fault.kind && seen && seen_runs_has_any(seen))
        seen_runs_note_conflict(
            seen, xasprintf("%s may hold runs of the other inputs, which would count twice: %s; "
                            "leave it out, or sum .gcda files alone",
                            gcda->input.path, fault.cause));
    bool has_own_runs = fault.kind || !receipts.are_present || object->summary.runs > merged_runs;
    bool is_left = has_own_runs || members.size || !repeat_count;
    if (is_left && repeat_count && !take_out(object, &receipts, repeats, repeat_count, scratch))
        seen_runs_note_conflict(seen, xasprintf("%s: the list of its runs does not fit its counts; "
                                                "leave it out, or delete it",
                                                gcda->input.path));
    row->members = writer_span(&members);
    row->runs = object->summary.runs;
    row->work = repeat_count ? object_work(object) : row->work;
    if (!has_own_runs)
        row->tree = (struct run){0};
    else if (seen)
        seen_runs_note_epoch(seen, row->tree.written, gcda->input.path);
    receipts_close(&receipts);
    fault_clear(&fault);
    free(repeats);
    return is_left;
}
