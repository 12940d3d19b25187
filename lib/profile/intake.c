/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/intake.h"

#include "cli/memory.h"
#include "profile/scale.h"

#include <string.h>

struct arrival {
    struct intake *intake;
    const struct walk_entry *entry;
    struct contents contents;
    struct fault fault;
};

static size_t selected_rows(const struct arrival *arrival)
{
    size_t count = 0;
    for (size_t i = 0; i < arrival->contents.row_count; i++)
        count += selection_matches(&arrival->intake->load->policy->selection,
                                   &arrival->contents.rows[i]);
    return count;
}

/* Damage to a .dyn that was not asked for is no fault, if its identity is whole. */
static enum fate select_file(struct arrival *arrival)
{
    const struct contents *contents = &arrival->contents;
    size_t selected = selected_rows(arrival);
    if (contents->row_count && !selected &&
        (!arrival->fault.kind || contents->input.kind == INPUT_DYN))
        return FATE_UNSELECTED;
    if (!arrival->fault.kind && selected < contents->row_count)
        fault_set(&arrival->fault, FAULT_UNUSABLE,
                  "it is a sum, and only some of its runs are selected; select from their spool");
    if (!arrival->fault.kind && contents->input.kind == INPUT_GCNO)
        fault_set(&arrival->fault, FAULT_UNUSABLE, "a .gcno holds no counts; name the .gcda");
    return arrival->fault.kind ? FATE_SKIPPED : FATE_MERGED;
}

static bool rename_objects(struct arrival *arrival)
{
    struct intake *intake = arrival->intake;
    for (size_t i = 0; i < arrival->contents.object_count; i++)
        if (!renaming_apply(&intake->load->policy->renaming, &arrival->contents.objects[i],
                            &intake->census.remapped, &intake->reader.scratch, &arrival->fault))
            return false;
    return true;
}

static bool holds_build(const struct contents *contents, const struct object *build)
{
    for (size_t i = 0; i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        if (object->path_hash == build->path_hash && object_same_build(object, build))
            return true;
    }
    return false;
}

static bool is_current(struct arrival *arrival)
{
    const struct profile *builds = &arrival->intake->load->builds;
    const struct contents *contents = &arrival->contents;
    for (size_t i = 0; builds->object_count && i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        const struct object *newest = profile_newest(builds, object);
        if (newest && object_is_newer(newest, object) && !object_same_build(newest, object) &&
            !holds_build(contents, newest))
            return fault_set(&arrival->fault, FAULT_STALE,
                             "its counts for %s are from another build than the newest; remove "
                             "it, or merge each build by itself",
                             object->table.gcda_path);
    }
    return true;
}

static enum fate judge(struct arrival *arrival)
{
    struct intake *intake = arrival->intake;
    const struct load_hooks *hooks = &intake->load->hooks;
    enum fate fate = select_file(arrival);
    if (fate != FATE_MERGED)
        return fate;
    if (!rename_objects(arrival))
        return FATE_SKIPPED;
    if (hooks->narrow)
        fate = hooks->narrow(hooks->context, &arrival->contents, &intake->reader.scratch,
                             &arrival->fault);
    if (fate != FATE_MERGED && fate != FATE_DELIVERED)
        return fate;
    if (!is_current(arrival))
        return FATE_SKIPPED;

    enum claim claim = roster_claim(intake->roster, &arrival->contents, intake->load->once);
    if (claim == CLAIM_OVERLAP && !intake->census.overlap)
        intake->census.overlap = xstrdup(arrival->entry->path);
    return claim == CLAIM_COPY ? FATE_COPY : fate;
}

static void add_to_tree(struct intake *intake, const struct walk_entry *entry,
                        const struct row *row)
{
    size_t operand = (size_t)(entry->operand - intake->load->operands->items);
    if (!intake->tree_count || intake->trees[intake->tree_count - 1].operand != operand)
        *APPEND(intake->trees, intake->tree_count) = (struct tree_total){.operand = operand};
    struct tree_total *tree = &intake->trees[intake->tree_count - 1];
    tree->runs = row->runs > tree->runs ? row->runs : tree->runs;
    tree->work = count_add(tree->work, row->work);
}

static void add(struct arrival *arrival)
{
    struct intake *intake = arrival->intake;
    const struct contents *contents = &arrival->contents;
    int64_t weight = arrival->entry->operand->weight;
    for (size_t i = 0; i < contents->object_count; i++) {
        struct object *object = &contents->objects[i];
        if (weight != 1) {
            object_unpack(object, &intake->reader.scratch);
            scale_by_weight(object, weight);
        }
        profile_add_object(&intake->profile, object);
    }
    if (contents->input.kind == INPUT_GCDA && arrival->entry->in_folder)
        add_to_tree(intake, arrival->entry, contents->rows);
    else
        for (size_t i = 0; i < contents->row_count; i++)
            profile_add_row(&intake->profile, &contents->rows[i]);
}

static void record(struct arrival *arrival, enum fate fate)
{
    struct intake *intake = arrival->intake;
    const struct load_hooks *hooks = &intake->load->hooks;
    if (fate == FATE_MERGED)
        add(arrival);
    if (fate != FATE_MERGED && fate != FATE_DELIVERED)
        feed_note_refused(intake->feed, arrival->entry, arrival->contents.id);
    else if (hooks->take)
        hooks->take(hooks->context, &arrival->contents);

    if (fate == FATE_SKIPPED)
        census_skip(&intake->census, arrival->entry->path, &arrival->fault);
    else
        intake->census.files[fate]++;
}

void intake_file(struct intake *intake, const struct walk_entry *entry)
{
    const struct load_hooks *hooks = &intake->load->hooks;
    if (hooks->wants && !hooks->wants(hooks->context, entry)) {
        feed_note_refused(intake->feed, entry, 0);
        return;
    }
    struct arrival arrival = {.intake = intake, .entry = entry};
    if (entry->error)
        fault_set(&arrival.fault, FAULT_UNUSABLE, "cannot list the folder: %s",
                  strerror(entry->error));
    else
        reader_read(&intake->reader, entry->path, entry->name, entry->operand->contents,
                    &arrival.contents, &arrival.fault);

    if (arrival.contents.input.is_missing && walk_may_vanish(entry))
        feed_note_vanished(intake->feed);
    else
        record(&arrival, judge(&arrival));
    fault_clear(&arrival.fault);
}
