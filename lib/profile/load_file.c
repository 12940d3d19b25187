/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/load_file.h"

#include "cli/memory.h"
#include "profile/scale.h"

#include <string.h>

struct loaded_file {
    struct loader *loader;
    const struct walk_entry *entry;
    struct contents contents;
    struct fault fault;
};

static size_t selected_rows(const struct loaded_file *file)
{
    size_t count = 0;
    for (size_t i = 0; i < file->contents.row_count; i++)
        count += selection_matches(&file->loader->load->policy->selection, &file->contents.rows[i]);
    return count;
}

/* Damage to a .dyn that was not asked for is no fault, if its identity is whole. */
static enum fate select_file(struct loaded_file *file)
{
    const struct contents *contents = &file->contents;
    size_t selected = selected_rows(file);
    if (contents->row_count && !selected &&
        (!file->fault.kind || contents->input.kind == INPUT_DYN))
        return FATE_UNSELECTED;
    if (!file->fault.kind && selected < contents->row_count)
        fault_set(&file->fault, FAULT_UNUSABLE,
                  "it is a sum, and only some of its runs are selected; select from their spool");
    if (!file->fault.kind && contents->input.kind == INPUT_GCNO)
        fault_set(&file->fault, FAULT_UNUSABLE, "a .gcno holds no counts; name the .gcda");
    return file->fault.kind ? FATE_SKIPPED : FATE_MERGED;
}

static bool rename_objects(struct loaded_file *file)
{
    struct loader *loader = file->loader;
    for (size_t i = 0; i < file->contents.object_count; i++)
        if (!renaming_apply(&loader->load->policy->renaming, &file->contents.objects[i],
                            &loader->stats.remapped, &loader->reader.scratch, &file->fault))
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

static bool is_current(struct loaded_file *file)
{
    const struct profile *builds = &file->loader->load->builds;
    const struct contents *contents = &file->contents;
    for (size_t i = 0; builds->object_count && i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        const struct object *newest = profile_newest(builds, object);
        if (newest && object_is_newer(newest, object) && !object_same_build(newest, object) &&
            !holds_build(contents, newest))
            return fault_set(&file->fault, FAULT_STALE,
                             "its counts for %s are from another build than the newest; remove "
                             "it, or merge each build by itself",
                             object->table.gcda_path);
    }
    return true;
}

static enum fate judge(struct loaded_file *file)
{
    struct loader *loader = file->loader;
    const struct load_hooks *hooks = &loader->load->hooks;
    enum fate fate = select_file(file);
    if (fate != FATE_MERGED)
        return fate;
    if (!rename_objects(file))
        return FATE_SKIPPED;
    if (hooks->narrow)
        fate =
            hooks->narrow(hooks->context, &file->contents, &loader->reader.scratch, &file->fault);
    if (fate != FATE_MERGED && fate != FATE_DELIVERED)
        return fate;
    if (!is_current(file))
        return FATE_SKIPPED;

    enum claim claim = seen_runs_claim(loader->seen, &file->contents, loader->load->once);
    if (claim == CLAIM_OVERLAP && !loader->stats.overlap)
        loader->stats.overlap = xstrdup(file->entry->path);
    return claim == CLAIM_COPY ? FATE_COPY : fate;
}

static void add_to_tree(struct loader *loader, const struct walk_entry *entry,
                        const struct row *row)
{
    size_t operand = (size_t)(entry->operand - loader->load->operands->items);
    if (!loader->tree_count || loader->trees[loader->tree_count - 1].operand != operand)
        *APPEND(loader->trees, loader->tree_count) = (struct tree_total){.operand = operand};
    struct tree_total *tree = &loader->trees[loader->tree_count - 1];
    tree->runs = row->runs > tree->runs ? row->runs : tree->runs;
    tree->work = count_add(tree->work, row->work);
}

static void add(struct loaded_file *file)
{
    struct loader *loader = file->loader;
    const struct contents *contents = &file->contents;
    int64_t weight = file->entry->operand->weight;
    for (size_t i = 0; i < contents->object_count; i++) {
        struct object *object = &contents->objects[i];
        if (weight != 1) {
            object_unpack(object, &loader->reader.scratch);
            scale_by_weight(object, weight);
        }
        profile_add_object(&loader->profile, object);
    }
    if (contents->input.kind == INPUT_GCDA && file->entry->in_folder)
        add_to_tree(loader, file->entry, contents->rows);
    else
        for (size_t i = 0; i < contents->row_count; i++)
            profile_add_row(&loader->profile, &contents->rows[i]);
}

static void record(struct loaded_file *file, enum fate fate)
{
    struct loader *loader = file->loader;
    const struct load_hooks *hooks = &loader->load->hooks;
    if (fate == FATE_MERGED)
        add(file);
    if (fate != FATE_MERGED && fate != FATE_DELIVERED)
        input_queue_note_refused(loader->queue, file->entry, file->contents.id);
    else if (hooks->take)
        hooks->take(hooks->context, &file->contents);

    if (fate == FATE_SKIPPED)
        input_stats_skip(&loader->stats, file->entry->path, &file->fault);
    else
        loader->stats.files[fate]++;
}

void load_file(struct loader *loader, const struct walk_entry *entry)
{
    const struct load_hooks *hooks = &loader->load->hooks;
    if (hooks->wants && !hooks->wants(hooks->context, entry)) {
        input_queue_note_refused(loader->queue, entry, 0);
        return;
    }
    struct loaded_file file = {.loader = loader, .entry = entry};
    if (entry->error)
        fault_set(&file.fault, FAULT_UNUSABLE, "cannot list the folder: %s",
                  strerror(entry->error));
    else
        reader_read(&loader->reader, entry->path, entry->name, entry->operand->contents,
                    &file.contents, &file.fault);

    if (file.contents.input.is_missing && walk_may_vanish(entry))
        input_queue_note_vanished(loader->queue);
    else
        record(&file, judge(&file));
    fault_clear(&file.fault);
}
