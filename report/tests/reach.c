/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/reach.h"

#include "cli/memory.h"
#include "notes/code_checksum.h"
#include "report/tests/items.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    struct reach *reach;
    struct index checksums; /* By version_key. */
};

static uint64_t version_key(uint32_t object, uint32_t source)
{
    return (uint64_t)object << 32 | source;
}

static uint32_t checksum_in(const struct reading *reading, uint32_t object, uint32_t source)
{
    struct index_search at = index_search(&reading->checksums, version_key(object, source));
    return index_next(&at) ? (uint32_t)at.item : 0;
}

static bool has_chosen_version(const struct reading *reading, uint32_t object, uint32_t source)
{
    uint32_t checksum = checksum_in(reading, object, source);
    return !checksum || checksum == reading->reach->sources[source].checksum;
}

static bool is_counted(void *context, uint32_t object, uint32_t source)
{
    const struct reading *reading = context;
    return reading->reach->sources[source].is_shown && has_chosen_version(reading, object, source);
}

static void read_object(struct reading *reading, uint32_t number)
{
    struct reach *reach = reading->reach;
    struct reached_object *object = &reach->objects[number];
    const struct outline *outline = &object->outline;
    object->outline = outline_of_table(&reach->map->objects[number].table, &reach->memory);
    object->first_function = (uint32_t)reach->function_count;
    object->source_of = SCRATCH_ARRAY(&reach->memory, uint32_t, outline->strings.count);
    bool *names_file = xcalloc(outline->strings.count, sizeof *names_file);
    for (uint32_t i = 0; i < outline->function_count; i++) {
        const struct outline_function *function = &outline->functions[i];
        *APPEND(reach->functions, reach->function_count) =
            (struct reached_function){function, .object = number};
        if (!function->has_notes)
            continue;
        object->is_optimised |= !function->notes.is_unoptimised;
        names_file[function->notes.file] = true;
        for (uint32_t line = 0; line < function->notes.line_count; line++)
            names_file[function->notes.lines[line].file] = true;
    }
    const struct compiled_object compiled = {.outline = outline};
    for (uint32_t i = 0; i < outline->strings.count; i++)
        object->source_of[i] =
            names_file[i] ? sources_find(&reach->found, &compiled, outline->strings.text[i]) : NONE;
    free(names_file);

    for (struct cursor cursor = cursor_over(outline->sources); cursor_left(&cursor);) {
        uint32_t source = sources_find(&reach->found, &compiled, cursor_string(&cursor));
        index_add(&reading->checksums, version_key(number, source), cursor_u32(&cursor));
    }
}

static void name_sources(struct reach *reach, const struct path_options *options)
{
    size_t count = reach->source_count = reach->found.count;
    const char **paths = xcalloc(count, sizeof *paths);
    for (size_t i = 0; i < count; i++)
        paths[i] = reach->found.files[i].path;
    reach->root = path_choose_root(options, paths, count);
    reach->sources = xcalloc(count, sizeof *reach->sources);
    for (size_t i = 0; i < count; i++)
        reach->sources[i] =
            (struct reached_source){paths[i], path_name(reach->root, paths[i]),
                                    .is_shown = path_is_selected(options, reach->root, paths[i])};
    free(paths);
}

static void choose_versions(struct reading *reading)
{
    struct reach *reach = reading->reach;
    uint32_t *now = xcalloc(reach->source_count, sizeof *now);
    struct scratch scratch = heap_scratch();
    for (size_t i = 0; i < reach->source_count; i++) {
        struct span text;
        now[i] = file_load(reach->sources[i].path, &scratch, &text) == 0 ? code_checksum(text) : 0;
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    for (uint32_t number = 0; number < reach->map->object_count; number++) {
        const struct reached_object *object = &reach->objects[number];
        for (uint32_t i = 0; i < object->outline.strings.count; i++) {
            uint32_t file = object->source_of[i];
            uint32_t checksum = file == NONE ? 0 : checksum_in(reading, number, file);
            if (!checksum)
                continue;
            struct reached_source *source = &reach->sources[file];
            int64_t rank = checksum == now[file] ? INT64_MAX : reach->map->objects[number].compiled;
            if (source->checksum && rank <= source->compiled)
                continue;
            source->checksum = checksum;
            source->compiled = rank;
            source->is_changed = now[file] && checksum != now[file];
        }
    }
    scratch_release(&scratch);
    free(now);
}

static void list_functions(const struct reading *reading)
{
    struct reach *reach = reading->reach;
    for (uint32_t number = 0; number < reach->function_count; number++) {
        const struct reached_function *function = &reach->functions[number];
        const struct notes *notes = &function->outline->notes;
        uint32_t last = NONE;
        for (uint32_t i = 0; function->outline->has_notes && i <= notes->line_count; i++) {
            uint32_t file = i ? notes->lines[i - 1].file : notes->file;
            uint32_t source = reach->objects[function->object].source_of[file];
            if (source != NONE && source != last)
                numbers_add(has_chosen_version(reading, function->object, source)
                                ? &reach->sources[source].functions
                                : &reach->sources[source].outdated,
                            number);
            last = source;
        }
    }
    for (uint32_t i = 0; i < reach->map->path_count; i++) {
        const struct map_path *path = &reach->map->paths[i];
        struct reached_function *function =
            &reach->functions[reach->objects[path->object].first_function + path->function];
        function->first_path = function->path_count++ ? function->first_path : i;
    }
}

static struct numbers paths_of_label(void *context, size_t label)
{
    return ((const struct reach *)context)->map->labels[label].paths;
}

enum reach_result reach_read(struct reach *reach, const struct coverage_options *options,
                             const struct policy *policy, const struct operands *operands)
{
    *reach = (struct reach){
        .load = {.policy = policy, .operands = operands},
        .map = &reach->load.map,
        .found = sources_start(&options->paths, &policy->renaming, options->branches),
        .memory = heap_scratch(),
    };
    map_load_run(&reach->load);
    const struct label_map *map = reach->map;
    for (size_t i = 0; i < map->label_count; i++)
        reach->test_count += reach_is_test(reach, i);
    if (!reach->test_count && !reach->load.stats.files[FATE_SKIPPED])
        return REACH_NO_TESTS;
    if (!input_stats_is_acceptable(&reach->load.stats, policy))
        return REACH_FAILED;
    if (!reach->test_count || reach->load.sums_without_labels.count)
        return REACH_NO_TESTS;

    struct reading reading = {.reach = reach};
    reach->objects = xcalloc(map->object_count, sizeof *reach->objects);
    for (uint32_t i = 0; i < map->object_count; i++)
        read_object(&reading, i);
    name_sources(reach, &options->paths);
    choose_versions(&reading);
    list_functions(&reading);
    find_items(reach, options->branches, is_counted, &reading);
    index_free(&reading.checksums);
    reach->labels_of_path = lists_invert(paths_of_label, reach, map->label_count, map->path_count);
    reach->last_seen = xcalloc(reach->item_count, sizeof *reach->last_seen);
    return REACH_READ;
}

void reach_explain(struct reach *reach, enum reach_result result)
{
    struct map_load *load = &reach->load;
    const char *first = load->operands->count ? load->operands->items->path : "the inputs";
    if (load->stats.files[FATE_SKIPPED])
        input_stats_report(&load->stats, load->policy);
    if (result != REACH_NO_TESTS)
        return;
    if (load->sums_without_labels.count)
        diag_error("%s: this sum did not keep its labels apart; merge the spool again with "
                   "arctally-merge --keep-labels",
                   load->sums_without_labels.items[0]);
    else if (load->stats.files[FATE_UNSELECTED] ||
             (reach->map->label_count && load->policy->selection.labels.count))
        diag_error("no test is selected; check --label, --host, --job and --rank");
    else if (reach->map->label_count)
        diag_error("%s: no run has a label; set ARCTALLY_LABEL for each test, or call "
                   "arctally_label; if this is a sum, make it with arctally-merge --keep-labels",
                   first);
    else
        diag_error("%s: %s; to keep the labels, run the tests with ARCTALLY_DIR=$PWD/spool, and "
                   "report on that spool",
                   first,
                   load->gcda_files ? ".gcda files keep no labels" : "there is no spool here");
}

bool reach_is_test(const struct reach *reach, size_t label)
{
    return *reach->map->labels[label].name && reach->map->labels[label].modules.count;
}

void reach_items_of(struct reach *reach, size_t label, struct numbers *items)
{
    struct numbers paths = reach->map->labels[label].paths;
    uint32_t visit = ++reach->visit;
    size_t count = 0;
    /* The paths lie all over memory, and these loops let the cache misses overlap. */
    for (size_t i = 0; i < paths.count; i++)
        __builtin_prefetch(&reach->items_of_path.starts[paths.items[i]]);
    for (size_t i = 0; i < paths.count; i++)
        __builtin_prefetch(list_at(&reach->items_of_path, paths.items[i]).items);
    for (size_t i = 0; i < paths.count; i++) {
        struct numbers covered = list_at(&reach->items_of_path, paths.items[i]);
        for (size_t n = 0; n < covered.count; n++) {
            if (reach->last_seen[covered.items[n]] != visit)
                items->items[count++] = covered.items[n];
            reach->last_seen[covered.items[n]] = visit;
        }
    }
    items->count = count;
}

void reach_free(struct reach *reach)
{
    for (size_t i = 0; i < reach->source_count; i++) {
        free(reach->sources[i].name);
        free(reach->sources[i].functions.items);
        free(reach->sources[i].outdated.items);
    }
    free(reach->sources);
    free(reach->objects);
    free(reach->functions);
    free(reach->items);
    free(reach->last_seen);
    free(reach->root);
    lists_free(&reach->items_of_path);
    lists_free(&reach->labels_of_path);
    sources_free(&reach->found);
    scratch_release(&reach->memory);
    map_load_free(&reach->load);
}
