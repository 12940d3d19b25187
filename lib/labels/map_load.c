/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "labels/map_load.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "counts/packed.h"
#include "format/label_log.h"
#include "labels/map_file.h"
#include "profile/leftover_search.h"
#include "profile/stretches.h"

#include <stdlib.h>
#include <string.h>

struct mapper {
    struct map_load *load;
    pthread_mutex_t lock; /* For all of this. */

    /* For each of the map's objects, once it is needed: its functions' heads. */
    struct table_function **heads;
    size_t head_count;
    struct scratch memory, passing;

    /* The file that is being added. */
    const struct contents *contents;
    struct scratch *scratch;
    struct numbers objects;
    struct tally *unclaimed; /* For each object: its total, less the stretches so far. */
    uint32_t module, label, own_label;
};

static uint32_t find_path(struct mapper *mapper, const struct function_stretch *function)
{
    struct scratch_mark mark = scratch_mark(&mapper->passing);
    uint32_t count = function->graph ? function->graph->arc_count : 0;
    uint8_t *bits = SCRATCH_ARRAY(&mapper->passing, uint8_t, (count + 7) / 8);
    for (uint32_t i = 0; i < count; i++)
        bits[i / 8] |= (uint8_t)((function->flow->arcs[i] != 0) << i % 8);
    struct label_map *map = &mapper->load->map;
    struct map_path path = {mapper->objects.items[function->object], function->number,
                            .arcs = {bits, (count + 7) / 8}};
    uint32_t number = label_map_path(map, path);
    scratch_rewind(&mapper->passing, mark);
    return number;
}

/* Most functions are small, and take few paths. Their memo has the last few, each as its arcs' bits
 * above its number, which spares a search of the whole map. */
static void add_path(struct mapper *mapper, const struct function_stretch *function)
{
    enum { BITS = 32 };
    uint64_t arcs = 0, *memo = function->memo;
    bool is_small = memo && function->graph && function->graph->arc_count <= BITS;
    for (uint32_t i = 0; is_small && i < function->graph->arc_count; i++)
        arcs |= (uint64_t)(function->flow->arcs[i] != 0) << i;
    size_t at = 0;
    while (arcs && at < STRETCH_MEMO_WORDS && memo[at] >> BITS != arcs)
        at++;
    bool is_known = arcs && at < STRETCH_MEMO_WORDS;
    uint32_t path = is_known ? (uint32_t)memo[at] : find_path(mapper, function);
    if (arcs && !is_known) {
        memmove(memo + 1, memo, (STRETCH_MEMO_WORDS - 1) * sizeof *memo);
        *memo = arcs << BITS | path;
    }
    label_map_add_path(&mapper->load->map, mapper->label, path);
}

static void use_label(struct mapper *mapper, const char *name)
{
    struct label_map *map = &mapper->load->map;
    mapper->label = label_map_label(map, name);
    numbers_add(&map->labels[mapper->label].modules, mapper->module);
}

static bool begin_stretch(void *context, const char *label)
{
    struct mapper *mapper = context;
    if (!label)
        return false;
    use_label(mapper, label);
    if (mapper->label != mapper->own_label && *label)
        numbers_add(&mapper->load->map.labels[mapper->label].outer, mapper->own_label);
    return false;
}

static void take_stretch(void *context, const struct function_stretch *function)
{
    struct mapper *mapper = context;
    add_path(mapper, function);
    int64_t *left = tally_words(&mapper->unclaimed[function->object], mapper->scratch);
    for (uint32_t i = 0; i < function->words; i++)
        left[function->first_word + i] =
            (int64_t)((uint64_t)left[function->first_word + i] - (uint64_t)function->counters[i]);
}

static const struct table_function *heads_of(struct mapper *mapper, uint32_t object)
{
    while (mapper->head_count <= object)
        *APPEND(mapper->heads, mapper->head_count) = NULL;
    if (mapper->heads[object])
        return mapper->heads[object];
    const struct table *table = &mapper->load->map.objects[object].table;
    struct table_function *heads =
        SCRATCH_ARRAY(&mapper->memory, struct table_function, table->function_count);
    for (struct table_walk walk = table_walk(table); table_next(&walk);)
        heads[walk.function.number] = walk.function;
    return mapper->heads[object] = heads;
}

/* The last function that starts at or before this arc counter, which is therefore its owner. */
static const struct table_function *owner_of(const struct table_function *heads, uint32_t count,
                                             uint32_t word)
{
    while (count > 1) {
        uint32_t half = count / 2;
        heads += heads[half].first[COUNTER_ARCS] <= word ? half : 0;
        count -= half;
    }
    return heads;
}

static void add_tally(struct mapper *mapper, size_t object, const struct tally *tally)
{
    uint32_t number = mapper->objects.items[object];
    const struct table *table = &mapper->load->map.objects[number].table;
    for (uint32_t word = 0; tally->words && word < table->shape.start[COUNTER_ARCS + 1]; word++) {
        if (tally->words[word] <= 0)
            continue;
        const struct table_function *head =
            owner_of(heads_of(mapper, number), table->function_count, word);
        struct scratch_mark mark = scratch_mark(&mapper->passing);
        struct graph graph;
        struct flow flow;
        uint32_t first = head->first[COUNTER_ARCS];
        bool is_solved = graph_read(head, &graph, &mapper->passing) &&
                         flow_solve(&graph, tally->words + first, &flow, &mapper->passing);
        add_path(mapper, &(struct function_stretch){object, head->number, .flow = &flow,
                                                    .graph = is_solved ? &graph : NULL});
        scratch_rewind(&mapper->passing, mark);
        word = first + head->words[COUNTER_ARCS] - 1;
    }
}

static struct tally unpack(const struct object *object, struct scratch *scratch)
{
    struct tally tally = {.shape = object->table.shape};
    struct cursor packed = cursor_over(object->packed);
    packed_add(&packed, &tally, scratch);
    return tally;
}

static bool add_stretches(struct mapper *mapper, struct fault *fault)
{
    const struct contents *contents = mapper->contents;
    mapper->unclaimed = SCRATCH_ARRAY(mapper->scratch, struct tally, contents->object_count);
    for (size_t i = 0; i < contents->object_count; i++)
        mapper->unclaimed[i] = unpack(&contents->objects[i], mapper->scratch);
    struct cursor log = contents_labels(contents), head = log;
    mapper->own_label = label_map_label(&mapper->load->map, label_log_read_head(&head));
    const struct stretch_visitor visitor = {mapper, begin_stretch, take_stretch, NULL, NULL};
    return stretches_replay(&log, &contents->dyn, contents->manifest, &visitor, mapper->scratch) ||
           fault_of_cursor(fault, &log);
}

static bool add_runs(struct mapper *mapper, struct fault *fault)
{
    const struct contents *contents = mapper->contents;
    struct label_map *map = &mapper->load->map;
    mapper->objects = (struct numbers){
        SCRATCH_ARRAY(mapper->scratch, uint32_t, contents->object_count), contents->object_count};
    for (size_t i = 0; i < contents->object_count; i++)
        mapper->objects.items[i] = label_map_object(map, &contents->objects[i]);
    mapper->module = label_map_module(map, mapper->objects);
    if (contents->manifest && !add_stretches(mapper, fault))
        return false;

    use_label(mapper, contents->row_count ? contents->rows->identity.label : "");
    struct scratch_mark mark = scratch_mark(mapper->scratch);
    for (size_t i = 0; i < contents->object_count; i++) {
        if (!contents->manifest && !contents->objects[i].packed.size)
            continue;
        struct tally tally = contents->manifest ? mapper->unclaimed[i]
                                                : unpack(&contents->objects[i], mapper->scratch);
        add_tally(mapper, i, &tally);
        scratch_rewind(mapper->scratch, mark);
    }
    return true;
}

/* A sum whose runs all had one label needs no map. */
static bool has_one_label(const struct contents *contents)
{
    for (size_t i = 1; i < contents->row_count; i++)
        if (strcmp(contents->rows[i].identity.label, contents->rows->identity.label) != 0)
            return false;
    return true;
}

static enum fate add_file(void *context, const struct walk_entry *entry,
                          const struct contents *contents, struct scratch *scratch,
                          struct fault *fault)
{
    struct mapper *mapper = context;
    struct map_load *load = mapper->load;
    bool is_sound = true;
    pthread_mutex_lock(&mapper->lock);
    mapper->contents = contents;
    mapper->scratch = scratch;
    if (contents->input.kind == INPUT_GCDA)
        load->gcda_files++;
    else if (contents->input.kind == INPUT_DPI && contents->labels.size)
        is_sound = label_map_read(&load->map, contents, scratch, fault);
    else if (has_one_label(contents))
        is_sound = add_runs(mapper, fault);
    else
        words_add(&load->sums_without_labels, entry->path);
    pthread_mutex_unlock(&mapper->lock);
    return is_sound ? FATE_DELIVERED : FATE_SKIPPED;
}

static bool wants_file(void *context, const struct walk_entry *entry)
{
    struct mapper *mapper = context;
    if (mapper->load->wants && !mapper->load->wants(mapper->load->context, entry))
        return false;
    if (!name_ends_with(entry->path, ".gcda") && !path_is_leftover(entry->path))
        return true;
    pthread_mutex_lock(&mapper->lock);
    mapper->load->gcda_files++;
    pthread_mutex_unlock(&mapper->lock);
    return false;
}

/* What ran around a selected label stays, since its test may depend on that. */
static void drop_unselected(struct label_map *map, const struct selection *selection)
{
    bool *is_kept = xcalloc(map->label_count, sizeof *is_kept);
    for (size_t i = 0; i < map->label_count; i++) {
        const struct map_label *label = &map->labels[i];
        bool is_selected = selection_has_label(selection, label->name);
        is_kept[i] |= is_selected || !*label->name;
        for (size_t n = 0; is_selected && n < label->outer.count; n++)
            is_kept[label->outer.items[n]] = true;
    }
    for (size_t i = 0; i < map->label_count; i++)
        if (!is_kept[i])
            map->labels[i].paths.count = map->labels[i].modules.count = 0;
    free(is_kept);
}

void map_load_run(struct map_load *load)
{
    load->map = label_map_start();
    struct mapper mapper = {load, PTHREAD_MUTEX_INITIALIZER, .memory = heap_scratch(),
                            .passing = heap_scratch()};
    /* Labels are chosen from the map, where those of a .dpi are apart too. */
    struct policy policy = *load->policy;
    policy.selection.labels = (struct words){0};
    struct load files = {.policy = &policy,
                         .operands = load->operands,
                         .output = load->output,
                         .is_silent = load->output != NULL,
                         .hooks = {&mapper, .wants = wants_file, .intercept = add_file}};
    load_run(&files);
    input_stats_add(&load->stats, &files.stats);
    load_free(&files);
    free(mapper.heads);
    scratch_release(&mapper.memory);
    scratch_release(&mapper.passing);
    drop_unselected(&load->map, &load->policy->selection);
    label_map_settle(&load->map);
}

void map_load_free(struct map_load *load)
{
    label_map_free(&load->map);
    input_stats_free(&load->stats);
    words_free(&load->sums_without_labels);
}
