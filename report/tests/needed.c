/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/needed.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "report/coverage/name_list.h"
#include "report/tests/pins.h"
#include "report/tests/statics.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>

struct chooser {
    struct choice *choice;
    const struct reach *reach;
    const struct path_options *paths;
    struct index sources_by_path, source_folders;
    struct index entries; /* The patch's, by the path of their file. */
    bool *is_in_patch;    /* For each source. */
};

/* A changed file that some object was compiled from. */
struct changed_source {
    struct chooser *chooser;
    uint32_t number;
    const struct reached_source *source;
    struct numbers objects;
};

static bool is_in(struct line_range range, uint32_t line)
{
    return range.first <= line && line <= range.last;
}

static const uint32_t *sources_of(const struct reach *reach, uint32_t function)
{
    return reach->objects[reach->functions[function].object].source_of;
}

/* Anything may include a header, and the objects name only those that gave them code. */
static void widen(const struct changed_source *file, uint32_t line, const char *why)
{
    struct choice *choice = file->chooser->choice;
    choice_widen(choice, path_is_compiled(file->source->path) ? &file->objects : NULL);
    choice_explain(choice, file->source->name, line, why);
}

/* Adds the tests that entered a block with any of these lines. Returns whether there is one. */
static bool add_lines(const struct changed_source *file, uint32_t number, struct line_range range)
{
    const struct reach *reach = file->chooser->reach;
    const struct reached_function *function = &reach->functions[number];
    const struct outline_function *outline = function->outline;
    struct numbers blocks = {0};
    for (uint32_t i = 0; outline->has_graph && i < outline->notes.line_count; i++) {
        const struct notes_line *line = &outline->notes.lines[i];
        if (is_in(range, line->line) && sources_of(reach, number)[line->file] == file->number)
            numbers_add(&blocks, line->block);
    }
    if (!blocks.count)
        return false;
    bool *entered = xcalloc(outline->graph.block_count, sizeof *entered);
    for (uint32_t i = function->first_path; i < function->first_path + function->path_count; i++) {
        path_find_blocks(&reach->map->paths[i], &outline->graph, entered);
        size_t block = 0;
        while (block < blocks.count && !entered[blocks.items[block]])
            block++;
        if (block < blocks.count)
            choice_add_path(file->chooser->choice, i);
    }
    free(entered);
    free(blocks.items);
    return true;
}

static bool starts_in(const struct changed_source *file, uint32_t function, struct line_range range)
{
    const struct reach *reach = file->chooser->reach;
    const struct notes *notes = &reach->functions[function].outline->notes;
    return is_in(range, notes->line) && sources_of(reach, function)[notes->file] == file->number;
}

/* Each instantiation has its own code, so one may lack the statement that another has.
 * What a statement leaves behind, as in `if (!table) table = make();`, serves the later callers. */
static const char *add_pinned(const struct changed_source *file, const struct pin *pin)
{
    struct numbers functions = file->source->functions;
    const char *why = "they ran this statement";
    bool is_whole = !pin->statement.first ||
                    (pin->has_effects && choice_has_shared_processes(file->chooser->choice));
    for (size_t i = 0; i < functions.count; i++) {
        uint32_t number = functions.items[i];
        const struct notes *notes = &file->chooser->reach->functions[number].outline->notes;
        if (!starts_in(file, number, pin->function)) {
            add_lines(file, number, pin->function); /* Where it was inlined. */
        } else if (is_whole || (!add_lines(file, number, pin->statement) &&
                                notes->line <= pin->statement.last &&
                                pin->statement.first <= notes->end_line)) {
            choice_add_function(file->chooser->choice, number);
            why = "they ran this function";
        }
    }
    return why;
}

/* The optimiser may have inlined the function and folded its lines away, before any was counted.
 * Returns whether an object in which that can have happened was found. */
static bool add_optimised(const struct changed_source *file)
{
    const struct reach *reach = file->chooser->reach;
    bool is_header = !path_is_compiled(file->source->path), has_any = false;
    for (size_t i = 0; i < (is_header ? reach->map->object_count : file->objects.count); i++) {
        const struct reached_object *object =
            &reach->objects[is_header ? i : file->objects.items[i]];
        for (uint32_t n = 0; object->is_optimised && n < object->outline.function_count; n++)
            choice_add_function(file->chooser->choice, object->first_function + n);
        has_any |= object->is_optimised;
    }
    return has_any;
}

static int end_order(const void *a, const void *b)
{
    return ORDER(((const struct line_range *)a)->last, ((const struct line_range *)b)->last);
}

static struct pins find_pins(const struct changed_source *file, const struct versions *versions)
{
    struct numbers functions = file->source->functions;
    struct line_range *ranges = xcalloc(functions.count, sizeof *ranges);
    size_t count = 0;
    for (size_t i = 0; i < functions.count; i++) {
        const struct notes *notes =
            &file->chooser->reach->functions[functions.items[i]].outline->notes;
        if (!notes->artificial && starts_in(file, functions.items[i], (struct line_range){1, NONE}))
            ranges[count++] = (struct line_range){notes->line, notes->end_line};
    }
    qsort(ranges, count, sizeof *ranges, end_order);
    struct pins pins = pins_find(versions, file->source->path, ranges, count);
    free(ranges);
    return pins;
}

static void add_edits(const struct changed_source *file, const struct versions *versions)
{
    struct choice *choice = file->chooser->choice;
    const char *name = file->source->name;
    struct pins pins = find_pins(file, versions);
    const struct pin *loose = NULL;
    for (size_t i = pins.count; i-- > 0;)
        loose = pins.items[i].obstacle ? &pins.items[i] : loose;
    if (loose)
        widen(file, loose->line, loose->obstacle);
    else if (!pins.count)
        choice_explain(choice, name, 0, "no code has changed");
    for (size_t i = 0; !loose && i < pins.count; i++)
        choice_explain(choice, name, pins.items[i].line, add_pinned(file, &pins.items[i]));
    if (!loose && pins.count && add_optimised(file))
        choice_explain(choice, name, 0,
                       "they ran optimised code that may have inlined it; build with -O0 to "
                       "choose by statement");
    free(pins.items);
}

static void add_source(struct chooser *chooser, const struct patch_file *entry, uint32_t number)
{
    const struct reach *reach = chooser->reach;
    struct changed_source file = {chooser, number, .source = &reach->sources[number]};
    const struct numbers lists[] = {file.source->functions, file.source->outdated};
    for (const struct numbers *list = lists; list < lists + 2; list++)
        for (size_t i = 0; i < list->count; i++)
            numbers_add(&file.objects, reach->functions[list->items[i]].object);
    struct index_search same = index_search(&chooser->entries, index_hash_text(file.source->path));
    size_t entries = 0;
    while (index_next(&same))
        entries++;

    struct scratch scratch = heap_scratch();
    struct span text = {0};
    struct versions versions = {0};
    if (!entry->old_name || !entry->new_name || strcmp(entry->old_name, entry->new_name) != 0)
        widen(&file, 0, "the file is new, deleted or renamed");
    else if (entries > 1 || entry->is_binary)
        widen(&file, 0, "the patch does not give its change as one set of lines");
    else if (file_load(file.source->path, &scratch, &text) != 0 ||
             !versions_find(&versions, entry, text, file.source->checksum))
        widen(&file, 0,
              "the tests were recorded from another version of it; compare with the commit that "
              "they ran on");
    else
        add_edits(&file, &versions);
    chooser->is_in_patch[number] = true;
    versions_free(&versions);
    scratch_release(&scratch);
    free(file.objects.items);
}

static bool is_passed_over(const struct chooser *chooser, const char *path)
{
    return !path_passes_patterns(chooser->paths, chooser->reach->root, path);
}

static void add_file(struct chooser *chooser, const struct patch_file *entry, const char *path)
{
    if (is_passed_over(chooser, path))
        return;
    struct index_search at = index_search(&chooser->sources_by_path, index_hash_text(path));
    if (index_next(&at)) {
        if (!chooser->is_in_patch[at.item])
            add_source(chooser, entry, (uint32_t)at.item);
        return;
    }
    char *name = path_name(chooser->reach->root, path);
    choice_widen(chooser->choice, NULL);
    choice_explain(chooser->choice, name, 0,
                   path_is_code(path) ? "no counted code comes from this source, so it may hold "
                                        "macros, types or data"
                                      : "it is no source, but the build or a test may read it; if "
                                        "none does, give --exclude");
    free(name);
}

/* Builds and runs leave all sorts of files in a checkout. Only a source beside others counts. */
static bool is_new_source(const struct chooser *chooser, const char *path)
{
    char *folder = name_folder(path);
    bool is_beside = index_has(&chooser->source_folders, index_hash_text(folder));
    free(folder);
    return is_beside && path_is_code(path);
}

/* What is known of a test that ran another version of some file may be out of date. */
static void add_outdated(const struct chooser *chooser, const struct reached_source *source)
{
    struct choice *choice = chooser->choice;
    const struct reach *reach = chooser->reach;
    bool *is_in_doubt = xcalloc(reach->map->label_count, sizeof *is_in_doubt);
    const struct numbers lists[] = {source->outdated, source->functions};
    bool is_changed = source->is_changed && !chooser->is_in_patch[source - reach->sources];
    for (size_t list = 0; list < 2; list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            const struct reached_function *function = &reach->functions[lists[list].items[i]];
            const size_t *starts = reach->labels_of_path.starts + function->first_path;
            for (size_t n = starts[0]; n < starts[function->path_count]; n++)
                is_in_doubt[reach->labels_of_path.items[n]] = list == 0 || is_changed;
        }
    }
    for (uint32_t label = 0; label < reach->map->label_count; label++)
        if (is_in_doubt[label])
            choice_add_test(choice, label);
    if (choice->added)
        choice_explain(choice, source->name, 0,
                       "they were recorded from another version of it, and may now run other code");
    free(is_in_doubt);
}

static void index_files(struct chooser *chooser, const struct patch *patch)
{
    for (size_t i = 0; i < chooser->reach->source_count; i++) {
        const char *path = chooser->reach->sources[i].path;
        char *folder = name_folder(path);
        index_add(&chooser->sources_by_path, index_hash_text(path), i);
        if (!index_has(&chooser->source_folders, index_hash_text(folder)))
            index_add(&chooser->source_folders, index_hash_text(folder), 0);
        free(folder);
    }
    for (size_t i = 0; i < patch->file_count; i++)
        if (patch->files[i].new_name)
            index_add(&chooser->entries, index_hash_text(patch->files[i].new_name), i);
}

bool choose_needed(struct choice *choice, const struct change_options *options,
                   const struct path_options *paths, struct words *notes)
{
    const struct reach *reach = choice->reach;
    struct change_set changes;
    bool is_read = change_set_read(&changes, options, reach->root, paths->root != NULL);
    const struct patch *patch = &changes.patch;
    struct chooser chooser = {choice, reach, paths,
                              .is_in_patch = xcalloc(reach->source_count, sizeof(bool))};
    struct words untracked = {0};
    index_files(&chooser, patch);
    for (size_t i = 0; is_read && i < patch->file_count; i++) {
        const struct patch_file *entry = &patch->files[i];
        const char *old = entry->is_copy ? NULL : entry->old_name, *new = entry->new_name;
        if (i >= patch->file_count - changes.untracked && !is_new_source(&chooser, new)) {
            if (!is_passed_over(&chooser, new))
                *APPEND(untracked.items, untracked.count) = path_name(reach->root, new);
            continue;
        }
        if (old && (!new || strcmp(old, new) != 0))
            add_file(&chooser, entry, old);
        if (new)
            add_file(&chooser, entry, new);
    }
    note_names(notes, &untracked, "unknown to git, so taken for no part of the change");
    choose_users_of_statics(choice);
    for (const struct reached_source *at = reach->sources;
         at < reach->sources + reach->source_count; at++)
        if ((at->is_changed || at->outdated.count) && !is_passed_over(&chooser, at->path))
            add_outdated(&chooser, at);

    free(chooser.is_in_patch);
    index_free(&chooser.sources_by_path);
    index_free(&chooser.source_folders);
    index_free(&chooser.entries);
    patch_free(&changes.patch);
    return is_read;
}
