/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/plan.h"

#include "cli/memory.h"
#include "counts/packed.h"
#include "delivery/foreign_runs.h"
#include "delivery/gcno_match.h"
#include "delivery/receipts_writer.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>

struct planner {
    struct plan *plan;
    const struct staging *staging;
    const struct target *target;
    const struct gcda_file *file;
    struct scratch *scratch;
    bool *is_current;      /* For each of the target's builds. */
    struct span *left_out; /* Likewise. */
    bool *is_held;         /* For each source: it is one run, which has a receipt as it is now. */
};

/* The current build is the newest that the .gcno does not outdate. Returns whether any input has
 * it. */
static bool find_current_build(struct planner *planner, struct gcno_summary *gcno)
{
    const struct target *target = planner->target;
    const struct gcda_file *file = planner->file;
    struct plan *plan = planner->plan;
    const struct object *newest = file->is_whole ? gcno_newer_of(gcno, NULL, &file->stored) : NULL;
    for (size_t i = 0; i < target->build_count; i++)
        newest = gcno_newer_of(gcno, newest, &target->builds[i]);

    bool is_offered = false;
    for (size_t i = 0; i < target->build_count; i++) {
        const struct object *build = &target->builds[i];
        planner->is_current[i] = newest && object_same_build(build, newest);
        plan->outcome.has_stale |= !planner->is_current[i];
        if (!planner->is_current[i])
            continue;
        planner->left_out[i] = receipt_left_out(&build->table, planner->scratch);
        if (is_offered)
            sum_add(&plan->build, build, plan->memory);
        else
            plan->build = sum_start(build, plan->memory);
        is_offered = true;
    }
    plan->keeps_stored =
        is_offered && file->is_whole && object_same_build(&file->stored, &plan->build);
    if (plan->keeps_stored) {
        struct object stored = object_without_counts(&file->stored);
        sum_add(&plan->build, &stored, plan->memory);
    }
    return is_offered;
}

static bool choose_build(struct planner *planner)
{
    struct plan *plan = planner->plan;
    struct scratch *scratch = planner->scratch;
    planner->is_current = SCRATCH_ARRAY(scratch, bool, planner->target->build_count);
    planner->left_out = SCRATCH_ARRAY(scratch, struct span, planner->target->build_count);
    struct gcno_summary gcno =
        gcno_summary_read(gcno_path_for(planner->target->path, scratch), scratch);
    bool is_offered = find_current_build(planner, &gcno);
    if (is_offered && gcno_matches(&gcno, &plan->build)) {
        plan->build.table.stamp = gcno.stamp;
        plan->outcome.is_restamped =
            plan->keeps_stored && planner->file->stored.table.stamp != gcno.stamp;
    }
    gcno_summary_free(&gcno);
    return is_offered;
}

static void add_part(struct plan *plan, struct run_set set, struct part part)
{
    size_t count = plan->count;
    *APPEND(plan->sets, count) = set;
    *APPEND(plan->parts, plan->count) = part;
}

/* Most inputs of a repeated merge are held already, and need no place in the plan. Returns the run
 * as such an input has it, or null. */
static struct run *mark_held_inputs(struct planner *planner, const struct run *run)
{
    const struct staging *staging = planner->staging;
    struct run *same = NULL;
    for (struct index_search at = index_search(&staging->sources_by_run, run->id);
         index_next(&at);) {
        struct run_list runs = staging->sources[at.item].runs;
        if (runs.count == 1 && memcmp(runs.items, run, sizeof *run) == 0) {
            planner->is_held[at.item] = true;
            same = runs.items;
        }
    }
    return same;
}

static bool list_next_receipt(struct planner *planner, struct fault *fault)
{
    struct scratch_mark mark = scratch_mark(planner->scratch);
    struct receipt receipt;
    struct extent counts;
    if (!receipts_next(&planner->plan->receipts, &receipt, &counts, planner->scratch, fault))
        return false;
    struct run *same =
        receipt.runs.count == 1 ? mark_held_inputs(planner, receipt.runs.items) : NULL;
    if (same && !receipt.left_out.size) {
        receipt.runs.items = same;
        scratch_rewind(planner->scratch, mark);
    }
    add_part(planner->plan, (struct run_set){receipt.runs, .is_delivered = true},
             (struct part){NULL, NULL, receipt.left_out, receipt.summary, counts});
    return true;
}

static bool list_receipts(struct planner *planner)
{
    const struct gcda_file *file = planner->file;
    struct plan *plan = planner->plan;
    struct fault fault = {0};
    if (receipts_open(&plan->receipts, file->replacement.path, file->replacement.contents,
                      &file->gcda, &file->stored, planner->scratch, &fault))
        while (list_next_receipt(planner, &fault))
            continue;
    if (fault.kind)
        plan->problem =
            xasprintf("%s: nobody knows which runs it holds: %s; delete it, and a merge "
                      "fills it again from the inputs",
                      planner->target->path, fault.cause);
    fault_clear(&fault);
    return !plan->problem;
}

static bool bears_mark(const struct gcda *gcda, uint64_t journal_id)
{
    struct cursor entries = cursor_over(gcda->trailer.entries);
    uint64_t tag;
    for (struct span body; trailer_next_entry(&entries, &tag, &body);) {
        struct cursor id = cursor_over(body);
        if (tag == TRAILER_DELIVERY && cursor_u64(&id) == journal_id)
            return true;
    }
    return false;
}

static bool receipt_applies(const struct planner *planner, const struct source *source)
{
    return source->kind == SOURCE_RECEIPT || bears_mark(&planner->file->gcda, source->journal_id) ==
                                                 (source->kind == SOURCE_RECEIPT_IF_MARKED);
}

enum staged_kind { NEW_INPUTS, HELD_INPUTS, RELEASED_RECEIPTS };

static bool list_staged(struct planner *planner, enum staged_kind wanted)
{
    struct plan *plan = planner->plan;
    window_free(&plan->staged);
    struct item_walk walk = staging_items(planner->staging, planner->target, &plan->staged);
    while (staging_next(&walk)) {
        const struct staged_item *item = &walk.item;
        struct source *source = &planner->staging->sources[item->source];
        enum staged_kind kind = source->kind != SOURCE_INPUT     ? RELEASED_RECEIPTS
                                : planner->is_held[item->source] ? HELD_INPUTS
                                                                 : NEW_INPUTS;
        if (!planner->is_current[item->build])
            continue;
        if (!source->is_current)
            source->is_current = true;
        if (kind != wanted || (kind == RELEASED_RECEIPTS && !receipt_applies(planner, source)))
            continue;
        add_part(plan,
                 (struct run_set){source->runs, kind == RELEASED_RECEIPTS,
                                  .stays_whole = source->is_compacted},
                 (struct part){source, &planner->target->builds[item->build],
                               planner->left_out[item->build], item->summary, item->counts});
    }
    if (walk.has_failed)
        plan->problem = xstrdup("cannot read the merge's temporary file; set TMPDIR to another "
                                "folder");
    return !plan->problem;
}

/* The file's own receipts are later than any of the first release for the same run. */
static void drop_repeated_receipts(struct plan *plan)
{
    struct index listed = {0};
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        struct run_list runs = plan->sets[i].runs;
        bool is_repeated = false;
        for (size_t j = 0; j < runs.count; j++)
            is_repeated |= index_has(&listed, runs.items[j].id);
        if (is_repeated)
            continue;
        for (size_t j = 0; j < runs.count; j++)
            index_add(&listed, runs.items[j].id, 0);
        plan->sets[kept] = plan->sets[i];
        plan->parts[kept++] = plan->parts[i];
    }
    plan->count = kept;
    index_free(&listed);
}

/* A file with fewer counts than its receipts list was deleted and made again. */
static bool holds_all_receipts(struct planner *planner)
{
    struct plan *plan = planner->plan;
    const struct object *stored = &planner->file->stored;
    int64_t runs = 0, work = 0;
    for (const struct part *part = plan->parts; part < plan->parts + plan->count; part++) {
        struct span counts;
        runs = count_add(runs, part->summary.runs);
        if (part->build && plan_read_counts(plan, part, &counts))
            work = count_add(work, packed_sum_arcs(counts, &part->build->table.shape));
    }
    return runs <= stored->summary.runs && work <= object_work(stored);
}

static bool list_released_receipts(struct planner *planner)
{
    struct plan *plan = planner->plan;
    size_t own = plan->count;
    if (!list_staged(planner, RELEASED_RECEIPTS))
        return false;
    if (plan->count > own)
        drop_repeated_receipts(plan);
    if (plan->count > own && !holds_all_receipts(planner)) {
        plan->count = own;
        plan->receipts.file_is_from_first_release = false;
    }
    return true;
}

/* A program that the plugin compiled always writes a trailer. So a file of that very compilation
 * with none was rewritten by gcov-tool, which drops the receipts. It can hold a run that is older
 * and has no more counts than itself. */
static bool check_not_rewritten(struct planner *planner)
{
    struct plan *plan = planner->plan;
    const struct gcda_file *file = planner->file;
    uint32_t stamp = file->stored.table.stamp;
    if (!plan->keeps_stored || file->gcda.trailer.state != TRAILER_NONE ||
        plan->receipts.are_present || stamp == 0 || stamp == UINT32_MAX)
        return true;
    int64_t written = file_time_written(&file->replacement.status),
            work = object_work(&file->stored);
    for (size_t i = 0; i < plan->count && !plan->problem; i++) {
        const struct part *part = &plan->parts[i];
        struct span counts;
        if (plan->sets[i].is_delivered || !part->build->has_graphs ||
            part->build->table.stamp != stamp || plan->sets[i].runs.items->written > written ||
            !plan_read_counts(plan, part, &counts) ||
            packed_sum_arcs(counts, &part->build->table.shape) > work)
            continue;
        plan->problem = xasprintf(
            "%s: gcov-tool or the like has rewritten it, so it may hold the runs of %s already, "
            "which would count twice; delete it, and a merge fills it again, or add the two with "
            "-o",
            planner->target->path, part->source->path);
    }
    return !plan->problem;
}

static char *describe_conflict(const struct planner *planner, struct conflict conflict)
{
    const struct plan *plan = planner->plan;
    bool is_first_delivered = plan->sets[conflict.first].is_delivered;
    const struct source *input =
        plan->parts[is_first_delivered ? conflict.second : conflict.first].source;
    if (!is_first_delivered && !plan->sets[conflict.second].is_delivered)
        return conflict_describe(conflict.has_diverged, input->path,
                                 plan->parts[conflict.second].source->path);
    return xasprintf(
        "%s: %s holds some of its runs already, %s, so they would count twice; name "
        "all the spools that they came from, or delete the .gcda files and merge again",
        input ? input->path : "an input", planner->target->path,
        conflict.has_diverged ? "from a copy that has since grown in another way"
                              : "and the rest cannot be told from them");
}

static bool choose_parts(struct planner *planner)
{
    struct plan *plan = planner->plan;
    struct conflict conflict;
    if (run_cover(plan->sets, plan->count, &conflict, planner->scratch))
        return true;
    /* A run would look foreign if an input that has it were missing from the plan. */
    if (!list_staged(planner, HELD_INPUTS))
        return false;
    int64_t *processes = SCRATCH_ARRAY(planner->scratch, int64_t, plan->count);
    for (size_t i = 0; i < plan->count; i++)
        processes[i] = plan->parts[i].summary.runs;
    strike_foreign_runs(plan->sets, processes, plan->count, &planner->staging->sources_by_run,
                        planner->scratch);
    if (run_cover(plan->sets, plan->count, &conflict, planner->scratch))
        return true;
    plan->problem = describe_conflict(planner, conflict);
    return false;
}

static void find_outcome(struct plan *plan, const struct gcda_file *file)
{
    struct plan_outcome *outcome = &plan->outcome;
    outcome->is_written = outcome->is_restamped;
    for (size_t i = 0; i < plan->count; i++) {
        const struct run_set *set = &plan->sets[i];
        struct source *source = plan->parts[i].source;
        bool is_kept = set->is_chosen || set->part_of != NO_SET;
        outcome->is_written |= source ? is_kept : !set->is_chosen;
        outcome->gains_runs |= set->has_news;
        if (!source || set->is_delivered)
            continue;
        if (set->has_news && !source->has_news)
            source->has_news = true;
        if (set->has_news && set->is_chosen && !source->is_added)
            source->is_added = true;
    }
    outcome->is_missing = outcome->gains_runs && (!file->replacement.contents.size ||
                                                  (file->is_whole && !file->stored.summary.runs));
    outcome->is_replaced = outcome->gains_runs && file->is_whole && !plan->keeps_stored;
}

bool plan_make(struct plan *plan, const struct staging *staging, const struct target *target,
               const struct gcda_file *file, struct sum_memory *memory)
{
    *plan = (struct plan){.memory = memory};
    struct planner planner = {plan, staging, target, file, .scratch = file->replacement.scratch};
    if (!choose_build(&planner))
        return true;
    planner.is_held = SCRATCH_ARRAY(planner.scratch, bool, staging->source_count);
    if (plan->keeps_stored && !list_receipts(&planner))
        return false;
    if (plan->receipts.file_is_from_first_release && !list_released_receipts(&planner))
        return false;
    if (!list_staged(&planner, NEW_INPUTS) || !check_not_rewritten(&planner) ||
        !choose_parts(&planner))
        return false;
    find_outcome(plan, file);
    return true;
}

bool plan_read_counts(struct plan *plan, const struct part *part, struct span *counts)
{
    *counts = part->source ? window_read(&plan->staged, part->counts.offset, part->counts.size)
                           : receipts_counts(&plan->receipts, part->counts);
    return counts->size == part->counts.size;
}

void plan_free(struct plan *plan)
{
    free(plan->problem);
    free(plan->sets);
    free(plan->parts);
    receipts_close(&plan->receipts);
    window_free(&plan->staged);
    sum_free(&plan->build);
    scratch_rewind(&plan->memory->lasting, (struct scratch_mark){0});
}
