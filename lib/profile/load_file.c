/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/load_file.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "profile/dpi.h"
#include "profile/held_runs.h"
#include "profile/label_share.h"
#include "profile/leftover_parts.h"
#include "profile/leftover_search.h"
#include "profile/scale.h"

#include <string.h>

struct loaded_file {
    struct loader *loader;
    const struct walk_entry *entry;
    struct contents contents;
    struct fault fault;
    /* It is one part of a leftover, and whether an earlier part has been counted as the file. */
    bool is_leftover, is_counted;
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
    if (!file->fault.kind &&
        !label_share_take(&file->contents, &file->loader->load->policy->selection,
                          &file->loader->reader.scratch, &file->fault))
        return FATE_SKIPPED;
    size_t selected = selected_rows(file);
    if (contents->row_count && !selected &&
        (!file->fault.kind || contents->input.kind == INPUT_DYN))
        return FATE_UNSELECTED;
    if (!file->fault.kind && selected < contents->row_count)
        fault_set(&file->fault, FAULT_UNUSABLE,
                  "it is a sum, and only some of its runs are selected; select from their spool");
    if (!file->fault.kind && contents->is_leftover)
        fault_set(&file->fault, FAULT_UNUSABLE,
                  "it is what a run with no spool has left, and counts only under its own name, "
                  "among its .gcda files");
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

static bool is_stale(const struct loaded_file *file, const struct object *object)
{
    const struct object *newest = profile_newest(&file->loader->load->builds, object);
    return newest && object_is_newer(newest, object) && !object_same_build(newest, object) &&
           !holds_build(&file->contents, newest);
}

/* Returns whether any object is left. */
static bool drop_stale_objects(struct loaded_file *file)
{
    struct contents *contents = &file->contents;
    if (!file->loader->load->builds.object_count || !contents->object_count)
        return true;
    struct object *kept =
        SCRATCH_ARRAY(&file->loader->reader.scratch, struct object, contents->object_count);
    size_t count = 0;
    for (size_t i = 0; i < contents->object_count; i++) {
        if (is_stale(file, &contents->objects[i]))
            input_stats_note_stale(&file->loader->stats, contents->objects[i].table.gcda_path);
        else
            kept[count++] = contents->objects[i];
    }
    contents->objects = kept;
    contents->object_count = count;
    return count > 0;
}

/* Whether the file has any runs that are not in the sum yet. Only a .gcda that is named as one
 * comes late enough to be compared with the other inputs. */
static bool claim(struct loaded_file *file)
{
    struct loader *loader = file->loader;
    if (file->contents.input.kind != INPUT_GCDA)
        return seen_runs_claim(loader->seen, &file->contents, file->entry->in_folder);
    struct seen_runs *others =
        loader->load->keeps_overlaps ? loader->load->runs_of_sum : loader->seen;
    return held_runs_settle(&file->contents,
                            name_ends_with(file->entry->path, ".gcda") ? others : NULL,
                            &loader->reader.scratch);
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
    if (hooks->intercept)
        fate = hooks->intercept(hooks->context, file->entry, &file->contents,
                                &loader->reader.scratch, &file->fault);
    if (fate != FATE_MERGED)
        return fate;
    if (!drop_stale_objects(file))
        return FATE_STALE;
    return claim(file) ? FATE_MERGED : FATE_COPY;
}

static void add_to_tree(const struct loaded_file *file)
{
    struct loader *loader = file->loader;
    size_t operand = (size_t)(file->entry->operand - loader->load->operands->items);
    if (!loader->tree_count || loader->trees[loader->tree_count - 1].operand != operand)
        *APPEND(loader->trees, loader->tree_count) = (struct tree_part){.operand = operand};
    struct tree_part *tree = &loader->trees[loader->tree_count - 1];
    struct row row = *file->contents.rows;
    if (file->is_leftover) {
        tree->leftover_runs = count_add(tree->leftover_runs, file->is_counted ? 0 : row.runs);
        row.runs = 0;
    }
    tree_total_add(&tree->total, &row);
}

static void add(struct loaded_file *file)
{
    struct loader *loader = file->loader;
    const struct contents *contents = &file->contents;
    int64_t weight = file->entry->operand->weight;
    loader->stats.has_labels |= contents->labels.size > 0;
    for (size_t i = 0; i < contents->object_count; i++) {
        struct object *object = &contents->objects[i];
        if (weight != 1) {
            object_unpack(object, &loader->reader.scratch);
            scale_by_weight(object, weight);
        }
        profile_add_object(&loader->profile, object);
    }
    if (contents->input.kind == INPUT_GCDA && file->entry->in_folder)
        add_to_tree(file);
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
    if (fate != FATE_MERGED)
        input_queue_note_refused(loader->queue, file->entry, file->contents.id);
    else if (hooks->take)
        hooks->take(hooks->context, &file->contents);

    if (fate == FATE_SKIPPED)
        input_stats_skip(&loader->stats, file->entry->path, &file->fault);
    else
        loader->stats.files[fate] += !file->is_counted;
}

static void load_leftover(struct loader *loader, const struct walk_entry *entry)
{
    struct leftover_parts parts;
    struct loaded_file file = {.loader = loader, .entry = entry, .is_leftover = true};
    if (!leftover_parts_read(entry, &parts, &file.fault))
        record(&file, FATE_SKIPPED);
    for (const struct leftover_part *part = parts.items; part < parts.items + parts.count; part++) {
        file.entry = &part->entry;
        reader_read(&loader->reader, part->entry.path, part->entry.name, part->bytes,
                    &file.contents, &file.fault);
        record(&file, judge(&file));
        file.is_counted = true;
    }
    fault_clear(&file.fault);
    scratch_release(&parts.scratch);
}

void load_file(struct loader *loader, const struct walk_entry *entry)
{
    const struct load_hooks *hooks = &loader->load->hooks;
    /* A checkout's committed profile is not one of the runs that lie around it. */
    bool is_committed = entry->in_folder && name_ends_with(entry->path, DPI_SUFFIX) &&
                        dpi_path_is_portable(entry->path);
    if (is_committed || (hooks->wants && !hooks->wants(hooks->context, entry))) {
        input_queue_note_refused(loader->queue, entry, 0);
        return;
    }
    if (!entry->error && path_is_leftover(entry->path)) {
        load_leftover(loader, entry);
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
