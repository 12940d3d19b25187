/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/collect.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "counts/flow.h"
#include "portable/source_tails.h"
#include "profile/index.h"
#include "profile/outline.h"

#include <stdlib.h>
#include <string.h>

/* Where a function of the sum came from. */
struct function_origin {
    size_t unit;
    uint32_t gcc_id;
};

struct collector {
    struct portable_sum *sum;
    const struct gcno_finder *finder;
    struct function_origin *origins; /* One for each function. */
    size_t origin_count;
};

/* One function of an object. Its outline is in a scratch that lasts for the object. */
struct entry {
    const struct object *object;
    const struct outline *outline;
    const struct outline_function *function;
    struct block_hashes hashes; /* Zeros, if the outline is from a .gcno or from release 0.1.0. */
};

static struct block_hashes read_hashes(const struct outline *outline,
                                       const struct outline_function *function,
                                       struct scratch *scratch)
{
    struct block_hashes hashes;
    if (!block_hashes_read(function->notes.extras[NOTES_BLOCK_HASHES], &hashes, scratch) ||
        hashes.source >= outline->strings.count)
        return (struct block_hashes){0};
    return hashes;
}

/* Whether the .gcda is named after this source, as x.gcda, x.c.gcda and app-x.gcda are. */
static bool names_gcda(const char *source, const char *gcda_path)
{
    char *stem = xstrdup(name_base(source)), *dot = strrchr(stem, '.');
    if (dot)
        dot[1] = '\0';
    bool found = strstr(name_base(gcda_path), stem) && !(dot && strrchr(source, '.')[1] == 'h');
    free(stem);
    return found;
}

/* The source that was compiled, or null if no function has a name. Only the blocks' hashes record
 * it. Without them it is the file of some function, if possible the one that the object is named
 * after. */
static const char *find_source(const struct object *object, const struct outline *outline,
                               struct scratch *scratch)
{
    const char *guess = NULL;
    for (uint32_t i = 0; i < outline->function_count; i++) {
        const struct outline_function *function = &outline->functions[i];
        if (!function->has_notes)
            continue;
        struct block_hashes hashes = read_hashes(outline, function, scratch);
        if (hashes.signatures)
            return outline->strings.text[hashes.source];
        const char *file = outline->strings.text[function->notes.file];
        if (names_gcda(file, object->table.gcda_path))
            return file;
        if (!guess || function->notes.is_public)
            guess = file;
    }
    return guess;
}

uint64_t portable_source_hash(const struct object *object)
{
    struct scratch scratch = heap_scratch();
    struct outline outline = outline_of_table(&object->table, &scratch);
    const char *source = find_source(object, &outline, &scratch);
    uint64_t hash = index_hash_text(name_base(source ? source : object->table.gcda_path));
    scratch_release(&scratch);
    return hash;
}

static int64_t word_at(const struct object *object, uint32_t word)
{
    return object->tally.words ? object->tally.words[word] : 0;
}

/* A .gcno does not say which blocks end in a call, so any block may. */
static struct graph copy_graph(const struct graph *graph, struct scratch *scratch)
{
    struct graph copy = {.block_count = graph->block_count,
                         .arc_count = graph->arc_count,
                         .arcs = SCRATCH_ARRAY(scratch, struct graph_arc, graph->arc_count),
                         .ends_with_call = SCRATCH_ARRAY(scratch, bool, graph->block_count)};
    for (uint32_t i = 0; i < graph->arc_count; i++)
        copy.arcs[i] = graph->arcs[i];
    for (uint32_t i = 0; i < graph->block_count; i++)
        copy.ends_with_call[i] = !graph->ends_with_call || graph->ends_with_call[i];
    return copy;
}

/* GCC reads one count for a thunk. Its graph here is one arc from the entry to the exit. */
static bool is_thunk(const struct outline_function *function)
{
    return function->head.words[COUNTER_ARCS] == 1 && !function->head.cfg_checksum;
}

static bool read_flow(const struct entry *entry, struct portable_function *made,
                      struct scratch *scratch)
{
    const struct table_function *head = &entry->function->head;
    uint32_t first = head->first[COUNTER_ARCS], count = head->words[COUNTER_ARCS];
    int64_t *counters = SCRATCH_ARRAY(scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        if ((counters[i] = word_at(entry->object, first + i)))
            made->flags |= PORTABLE_RAN;
    if (is_thunk(entry->function)) {
        struct graph_arc arc = {.from = GRAPH_ENTRY, .to = GRAPH_EXIT};
        made->graph = copy_graph(&(struct graph){2, 1, &arc, (bool[2]){0}, {0}}, scratch);
        made->counts = counters;
        return true;
    }
    if (!entry->function->has_graph)
        return false;
    made->graph = copy_graph(&entry->function->graph, scratch);
    struct flow flow = {0};
    bool solved = flow_solve(&made->graph, counters, &flow, scratch);
    made->counts = flow.arcs;
    return solved;
}

static void read_signatures(const struct entry *entry, struct portable_function *made,
                            struct scratch *scratch)
{
    const struct notes *notes = &entry->function->notes;
    uint32_t block_count = made->graph.block_count;
    made->signatures = SCRATCH_ARRAY(scratch, uint32_t, block_count);
    if (is_thunk(entry->function))
        return;
    if (entry->hashes.block_count == block_count) {
        memcpy(made->signatures, entry->hashes.signatures, block_count * sizeof(uint32_t));
    } else if (entry->outline->has_calls) {
        for (const struct notes_call *call = notes->calls; call < notes->calls + notes->call_count;
             call++)
            made->signatures[call->block] = signature_of_call(
                call->kind == CALL_DIRECT ? entry->outline->strings.text[call->callee] : "");
        portable_coarsen(&made->graph, made->signatures, made->signatures);
        made->flags |= PORTABLE_COARSE;
    } else {
        made->flags |= PORTABLE_SHAPE_ONLY;
    }
}

static uint32_t block_of_site(const struct entry *entry, unsigned kind, uint32_t number)
{
    const struct graph *graph = &entry->function->graph;
    if (graph->site_blocks[kind])
        return graph->site_blocks[kind][number];
    bool is_known =
        entry->hashes.block_count == graph->block_count && number < entry->hashes.string_site_count;
    return is_known ? entry->hashes.string_sites[number] : GRAPH_ENTRY;
}

static void read_site(const struct object *object, uint32_t word, struct portable_site *site,
                      struct scratch *scratch)
{
    for (uint32_t i = 0; i < portable_site_words(site->kind); i++)
        site->words[i] = word_at(object, word + i);
    if (!counter_has_values(site->kind))
        return;
    size_t count;
    const struct tally_value *values = tally_site(&object->tally, word, &count);
    site->values = SCRATCH_ARRAY(scratch, struct tally_value, count);
    for (size_t i = 0; i < count; i++)
        site->values[site->value_count++] =
            (struct tally_value){0, values[i].value, values[i].count};
}

static void read_sites(const struct entry *entry, struct portable_function *made,
                       struct scratch *scratch)
{
    const struct table_function *function = &entry->function->head;
    size_t total = 0;
    for (unsigned kind = COUNTER_INTERVAL; kind <= COUNTER_IOR; kind++)
        total += function->words[kind] / portable_site_words(kind);
    made->sites = SCRATCH_ARRAY(scratch, struct portable_site, total);
    for (unsigned kind = COUNTER_INTERVAL; kind <= COUNTER_IOR; kind++) {
        uint32_t words = portable_site_words(kind);
        for (uint32_t i = 0; i < function->words[kind] / words; i++) {
            struct portable_site *site = &made->sites[made->site_count++];
            site->kind = kind;
            site->block = block_of_site(entry, kind, i);
            read_site(entry->object, function->first[kind] + i * words, site, scratch);
        }
    }
    if (function->words[COUNTER_FIRST_RUN])
        made->first_run = word_at(entry->object, function->first[COUNTER_FIRST_RUN]);
}

static void name_function(const struct entry *entry, const char *source,
                          struct portable_function *made, struct scratch *scratch)
{
    const struct notes *notes = &entry->function->notes;
    const char *const *text = entry->outline->strings.text;
    const char *file = name_base(text[notes->file]);
    bool is_public = notes->is_public && entry->outline->has_calls; /* A .gcno does not say. */
    bool is_included = strcmp(file, name_base(source)) != 0;
    bool is_shared = entry->hashes.signatures ? entry->hashes.is_shared : is_public && is_included;
    made->name = scratch_text(scratch, text[notes->name]);
    made->source = is_shared ? scratch_text(scratch, file) : NULL;
    made->flags |= portable_linkage_flags(is_public, is_shared, is_included);
}

static void collect_function(struct collector *collector, const struct entry *entry,
                             const char *source)
{
    struct portable_sum *sum = collector->sum;
    const struct outline_function *function = entry->function;
    struct portable_function made = {0};
    if (!read_flow(entry, &made, &sum->scratch))
        return;
    name_function(entry, source, &made, &sum->scratch);
    read_signatures(entry, &made, &sum->scratch);
    made.digest = portable_digest(&made.graph, made.signatures);
    if (!is_thunk(function) && made.flags & PORTABLE_RAN)
        read_sites(entry, &made, &sum->scratch);
    portable_sum_add_function(sum, &made);
    uint32_t gcc_id =
        function->notes.profile_id ? function->notes.profile_id : function->head.ident;
    *APPEND(collector->origins, collector->origin_count) =
        (struct function_origin){sum->unit_count, gcc_id};
}

/* From the table or else from the .gcno, which must describe every function that has counters. */
static struct outline find_outline(const struct object *object, const struct gcno_finder *finder,
                                   struct scratch *scratch)
{
    struct outline own = outline_of_table(&object->table, scratch), noted;
    if (own.named || !finder)
        return own;
    struct fault fault = {0};
    bool is_read =
        outline_of_gcno(&noted, finder->find(object, finder->context, scratch), scratch, &fault);
    fault_clear(&fault);
    if (!is_read)
        return own;
    noted = outline_for_table(&noted, &object->table, scratch);
    return noted.named >= outline_functions_present(&noted) ? noted : own;
}

/* False if the object has counters, and no names for them. */
static bool collect_object(struct collector *collector, struct object *object,
                           struct scratch *temporary)
{
    struct portable_sum *sum = collector->sum;
    struct outline outline = find_outline(object, collector->finder, temporary);
    const char *source = find_source(object, &outline, temporary);
    if (!source)
        return !outline_functions_present(&outline);
    object_unpack(object, &sum->scratch);
    for (uint32_t i = 0; i < outline.function_count; i++) {
        const struct outline_function *function = &outline.functions[i];
        struct entry entry = {object, &outline, function,
                              read_hashes(&outline, function, temporary)};
        if (function->has_notes)
            collect_function(collector, &entry, source);
    }
    char *path = *source == '/' ? xstrdup(source) : name_join(outline.directory, source);
    name_resolve(path);
    portable_sum_add_unit(
        sum, (struct portable_unit){scratch_text(&sum->scratch, path), object->summary});
    free(path);
    return true;
}

static void shorten_sources(const struct collector *collector)
{
    struct portable_sum *sum = collector->sum;
    const char **tails = xcalloc(sum->unit_count, sizeof *tails);
    for (size_t i = 0; i < sum->unit_count; i++)
        tails[i] = sum->units[i].source;
    source_tails(tails, sum->unit_count);
    for (size_t i = 0; i < sum->unit_count; i++)
        sum->units[i].source = tails[i];
    for (size_t i = 0; i < collector->origin_count; i++)
        if (!sum->functions[i].source)
            sum->functions[i].source = tails[collector->origins[i].unit];
    free(tails);
}

/* Replaces GCC's ids, which depend on paths, by portable ones. An unknown target is dropped. */
static void translate_site(const struct collector *collector, const struct index *by_gcc_id,
                           struct portable_site *site)
{
    struct tally targets = {.values = site->values, .value_capacity = site->value_count};
    for (uint32_t i = 0; i < site->value_count; i++) {
        struct index_search search = index_search(by_gcc_id, (uint64_t)site->values[i].value);
        if (index_next(&search))
            targets.values[targets.value_count++] = (struct tally_value){
                0, portable_id(&collector->sum->functions[search.item]), site->values[i].count};
    }
    tally_normalise(&targets);
    site->value_count = (uint32_t)targets.value_count;
}

static void translate_targets(const struct collector *collector)
{
    const struct portable_sum *sum = collector->sum;
    struct index by_gcc_id = {0};
    for (size_t i = 0; i < collector->origin_count; i++) {
        struct index_search search = index_search(&by_gcc_id, collector->origins[i].gcc_id);
        if (!index_next(&search))
            index_add(&by_gcc_id, collector->origins[i].gcc_id, i);
    }
    for (size_t i = 0; i < sum->function_count; i++)
        for (uint32_t site = 0; site < sum->functions[i].site_count; site++)
            if (sum->functions[i].sites[site].kind == COUNTER_INDIRECT)
                translate_site(collector, &by_gcc_id, &sum->functions[i].sites[site]);
    index_free(&by_gcc_id);
}

static void mark_alternatives(struct portable_sum *sum)
{
    for (size_t i = 1; i < sum->function_count; i++) {
        struct portable_function *a = &sum->functions[i - 1], *b = &sum->functions[i];
        if (!(a->flags & PORTABLE_SHARED) && portable_same_function(a, b)) {
            a->flags |= PORTABLE_ALTERNATIVE;
            b->flags |= PORTABLE_ALTERNATIVE;
        }
    }
}

size_t portable_collect(struct portable_sum *sum, struct object *objects, size_t count,
                        const struct gcno_finder *finder, const struct object **nameless)
{
    struct collector collector = {.sum = sum, .finder = finder};
    struct scratch temporary = heap_scratch();
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        if (!collect_object(&collector, &objects[i], &temporary) && !left_out++)
            *nameless = &objects[i];
        scratch_rewind(&temporary, (struct scratch_mark){0});
    }
    scratch_release(&temporary);
    shorten_sources(&collector);
    translate_targets(&collector);
    free(collector.origins);
    portable_sum_settle(sum);
    mark_alternatives(sum);
    return left_out;
}
