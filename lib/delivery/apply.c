/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/apply.h"

#include "cli/memory.h"
#include "counts/packed.h"
#include "delivery/receipts_writer.h"
#include "leftover/gcda_add.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct application {
    struct plan *plan;
    struct scratch *scratch; /* Rewound after each part. */
    struct receipts_writer receipts;
    struct object added, removed;
    /* The sets that are part of another, as a list for each: numbers plus one, or 0. */
    size_t *first_inside, *next_inside;
    int error;
};

static struct span counts_of(struct application *application, const struct part *part)
{
    struct span counts;
    if (!plan_read_counts(application->plan, part, &counts))
        application->error = EIO;
    return counts;
}

static void add_part(struct application *application, struct object *sum, const struct part *part)
{
    struct scratch_mark mark = scratch_mark(application->scratch);
    struct receipt receipt = {.summary = part->summary, .left_out = part->left_out};
    struct span counts = counts_of(application, part);
    struct object object;
    if (part->build) {
        object = *part->build;
        object.summary = part->summary;
        object.packed = counts;
    }
    if (part->build ||
        receipt_object(&receipt, counts, &application->plan->build, &object, application->scratch))
        sum_add(sum, &object, application->plan->memory);
    else
        application->error = EBADMSG;
    scratch_rewind(application->scratch, mark);
}

/* The runs of a set that are in none of the sets inside it. */
static struct run_list remaining_runs(const struct application *application, size_t number)
{
    const struct run_set *sets = application->plan->sets;
    struct run_list all = sets[number].runs;
    bool *is_inside = SCRATCH_ARRAY(application->scratch, bool, all.count);
    for (size_t at = application->first_inside[number]; at; at = application->next_inside[at - 1]) {
        for (size_t i = 0; i < sets[at - 1].runs.count; i++) {
            const struct run *run = run_list_find(all, sets[at - 1].runs.items[i].id);
            is_inside[run - all.items] = true;
        }
    }
    struct run_list rest = {SCRATCH_ARRAY(application->scratch, struct run, all.count), 0};
    for (size_t i = 0; i < all.count; i++)
        if (!is_inside[i])
            rest.items[rest.count++] = all.items[i];
    return rest;
}

/* The sets inside this one keep receipts of their own, so it gets one for what remains. */
static void write_remainder(struct application *application, size_t number)
{
    struct plan *plan = application->plan;
    struct object whole = sum_start(&plan->build, plan->memory);
    struct object inside = sum_start(&plan->build, plan->memory);
    add_part(application, &whole, &plan->parts[number]);
    for (size_t at = application->first_inside[number]; at; at = application->next_inside[at - 1])
        add_part(application, &inside, &plan->parts[at - 1]);

    struct scratch_mark mark = scratch_mark(application->scratch);
    sum_settle(&whole);
    sum_settle(&inside);
    struct object rest = object_less(&whole, &inside, application->scratch);
    struct writer counts = {.scratch = application->scratch};
    packed_write(&counts, &rest.tally);
    struct receipt receipt = {remaining_runs(application, number), rest.summary,
                              receipt_left_out(&rest.table, application->scratch)};
    receipts_add(&application->receipts, &receipt, writer_span(&counts));
    scratch_rewind(application->scratch, mark);
    sum_free(&whole);
    sum_free(&inside);
}

static void go_through_parts(struct application *application)
{
    struct plan *plan = application->plan;
    for (size_t i = 0; i < plan->count; i++) {
        size_t larger = plan->sets[i].part_of;
        if (larger != NO_SET) {
            application->next_inside[i] = application->first_inside[larger];
            application->first_inside[larger] = i + 1;
        }
    }
    for (size_t i = 0; i < plan->count && !application->error; i++) {
        const struct run_set *set = &plan->sets[i];
        const struct part *part = &plan->parts[i];
        if (set->is_chosen != set->is_delivered)
            add_part(application, set->is_chosen ? &application->added : &application->removed,
                     part);
        if (set->is_chosen && application->first_inside[i]) {
            write_remainder(application, i);
        } else if (set->is_chosen || set->part_of != NO_SET) {
            struct receipt receipt = {set->runs, part->summary, part->left_out};
            receipts_add(&application->receipts, &receipt, counts_of(application, part));
        }
    }
}

static struct object new_contents(struct application *application, const struct gcda_file *file)
{
    struct plan *plan = application->plan;
    if (plan->keeps_stored)
        sum_add(&application->added, &file->stored, plan->memory);
    sum_settle(&application->added);
    sum_settle(&application->removed);
    struct object result = application->added;
    if (application->removed.tally.words || application->removed.summary.runs)
        result = object_less(&result, &application->removed, application->scratch);
    result.table.stamp = plan->build.table.stamp;
    /* Counts may come without a run of their own, but a file with counts has had one. */
    if (result.summary.runs < 1)
        result.summary.runs = 1;
    return result;
}

static struct writer other_entries(const struct plan *plan, const struct gcda_file *file)
{
    struct writer entries = {.scratch = file->replacement.scratch};
    if (!plan->keeps_stored) {
        trailer_add_number(&entries, TRAILER_EPOCH, gcda_new_epoch());
        return entries;
    }
    struct cursor cursor = cursor_over(file->gcda.trailer.entries);
    uint64_t tag;
    for (struct span body; trailer_next_entry(&cursor, &tag, &body);) {
        if (tag != TRAILER_RECEIPTS) {
            writer_varint(&entries, tag);
            writer_blob(&entries, body);
        }
    }
    return entries;
}

int plan_apply(struct plan *plan, struct gcda_file *file)
{
    struct scratch *lasting = file->replacement.scratch, passing = heap_scratch();
    struct application application = {
        .plan = plan,
        .scratch = &passing,
        .receipts = receipts_begin(file->replacement.path, &plan->build.table.shape, lasting),
        .added = sum_start(&plan->build, plan->memory),
        .removed = sum_start(&plan->build, plan->memory),
        .first_inside = SCRATCH_ARRAY(lasting, size_t, plan->count),
        .next_inside = SCRATCH_ARRAY(lasting, size_t, plan->count),
    };
    application.receipts.file_is_from_first_release = plan->receipts.file_is_from_first_release;
    go_through_parts(&application);
    struct object result = new_contents(&application, file);
    struct writer entries = other_entries(plan, file);
    int error = application.error;
    if (!error)
        error = receipts_finish(&application.receipts, &result, &entries);
    if (!error)
        error = gcda_file_commit(file, &result, writer_span(&entries));
    receipts_end(&application.receipts, !error);
    sum_free(&application.added);
    sum_free(&application.removed);
    scratch_release(&passing);
    return error;
}
