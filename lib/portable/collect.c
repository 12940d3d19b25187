/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/collect.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "counts/flow.h"
#include "notes/notes.h"
#include "portable/source_tails.h"
#include "profile/index.h"

#include <stdlib.h>
#include <string.h>

/* Where a function of the sum came from. */
struct origin {
    size_t unit;
    uint32_t gcc_id;
};

struct collector {
    struct portable_sum *sum;
    struct origin *origins; /* One for each function. */
    size_t origin_count;
};

/* One function of a table. Its notes are in a scratch that lasts for the object. */
struct entry {
    const struct object *object;
    const struct notebook *notebook;
    const struct table_function *function;
    struct notes notes;
    struct block_hashes hashes; /* Zeros, if the first release made the table. */
};

static bool read_notes(struct entry *entry, uint32_t block_count, struct scratch *scratch)
{
    if (!notes_read(entry->notebook, entry->function, block_count, &entry->notes, scratch))
        return false;
    if (!block_hashes_read(entry->notes.extras[NOTES_BLOCK_HASHES], &entry->hashes, scratch) ||
        entry->hashes.source >= entry->notebook->strings.count)
        entry->hashes = (struct block_hashes){0};
    return true;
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

/* The source that was compiled. The first release did not note it, so then it is the file of some
 * function, if possible the one that the object is named after. */
static const char *find_source(const struct object *object, const struct notebook *notebook,
                               struct scratch *scratch)
{
    const char *guess = NULL;
    for (struct table_walk walk = table_walk(&object->table); table_next(&walk);) {
        struct entry entry = {object, notebook, &walk.function, {0}, {0}};
        if (!read_notes(&entry, UINT32_MAX, scratch))
            continue;
        if (entry.hashes.signatures)
            return notebook->strings.text[entry.hashes.source];
        const char *file = notebook->strings.text[entry.notes.file];
        if (names_gcda(file, object->table.gcda_path))
            return file;
        if (!guess || entry.notes.is_public)
            guess = file;
    }
    return guess;
}

uint64_t portable_source_hash(const struct object *object)
{
    struct scratch scratch = heap_scratch();
    struct notebook notebook;
    const char *source = notebook_read(&object->table, &notebook, &scratch)
                             ? find_source(object, &notebook, &scratch)
                             : NULL;
    uint64_t hash = index_hash_text(name_base(source ? source : object->table.gcda_path));
    scratch_release(&scratch);
    return hash;
}

static int64_t word_at(const struct object *object, uint32_t word)
{
    return object->tally.words ? object->tally.words[word] : 0;
}

/* A thunk has one counter and no graph. It is given an arc from its entry to its exit. */
static bool read_flow(const struct entry *entry, bool has_graph, struct portable_function *made,
                      struct scratch *scratch)
{
    const struct table_function *function = entry->function;
    uint32_t first = function->first[COUNTER_ARCS], count = function->words[COUNTER_ARCS];
    int64_t *counters = SCRATCH_ARRAY(scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        if ((counters[i] = word_at(entry->object, first + i)))
            made->flags |= PORTABLE_RAN;
    if (has_graph) {
        struct flow flow = {0};
        bool solved = flow_solve(&made->graph, counters, &flow, scratch);
        made->counts = flow.arcs;
        return solved;
    }
    made->graph = (struct graph){.block_count = 2,
                                 .arc_count = 1,
                                 .arcs = SCRATCH_ARRAY(scratch, struct graph_arc, 1),
                                 .ends_with_call = SCRATCH_ARRAY(scratch, bool, 2)};
    made->graph.arcs->to = GRAPH_EXIT;
    made->counts = counters;
    return count == 1 && !function->cfg_checksum;
}

static void read_signatures(const struct entry *entry, bool has_graph,
                            struct portable_function *made, struct scratch *scratch)
{
    uint32_t block_count = made->graph.block_count;
    made->signatures = SCRATCH_ARRAY(scratch, uint32_t, block_count);
    if (!has_graph)
        return;
    if (entry->hashes.block_count == block_count) {
        memcpy(made->signatures, entry->hashes.signatures, block_count * sizeof(uint32_t));
        return;
    }
    for (uint32_t i = 0; i < entry->notes.call_count; i++) {
        const struct notes_call *call = &entry->notes.calls[i];
        made->signatures[call->block] = signature_of_call(
            call->kind == CALL_DIRECT ? entry->notebook->strings.text[call->callee] : "");
    }
    portable_coarsen(&made->graph, made->signatures, made->signatures);
    made->flags |= PORTABLE_COARSE;
}

static uint32_t block_of_site(const struct entry *entry, const struct graph *graph, unsigned kind,
                              uint32_t number)
{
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
    const struct table_function *function = entry->function;
    size_t total = 0;
    for (unsigned kind = COUNTER_INTERVAL; kind <= COUNTER_IOR; kind++)
        total += function->words[kind] / portable_site_words(kind);
    made->sites = SCRATCH_ARRAY(scratch, struct portable_site, total);
    for (unsigned kind = COUNTER_INTERVAL; kind <= COUNTER_IOR; kind++) {
        uint32_t words = portable_site_words(kind);
        for (uint32_t i = 0; i < function->words[kind] / words; i++) {
            struct portable_site *site = &made->sites[made->site_count++];
            site->kind = kind;
            site->block = block_of_site(entry, &made->graph, kind, i);
            read_site(entry->object, function->first[kind] + i * words, site, scratch);
        }
    }
    if (function->words[COUNTER_FIRST_RUN])
        made->first_run = word_at(entry->object, function->first[COUNTER_FIRST_RUN]);
}

static void name_function(const struct entry *entry, const char *source,
                          struct portable_function *made, struct scratch *scratch)
{
    const char *const *text = entry->notebook->strings.text;
    const char *file = name_base(text[entry->notes.file]);
    bool is_included = strcmp(file, name_base(source)) != 0;
    bool is_shared =
        entry->hashes.signatures ? entry->hashes.is_shared : entry->notes.is_public && is_included;
    made->name = scratch_text(scratch, text[entry->notes.name]);
    made->source = is_shared ? scratch_text(scratch, file) : NULL;
    made->flags |=
        (entry->notes.is_public ? PORTABLE_PUBLIC : 0U) | (is_shared     ? PORTABLE_SHARED
                                                           : is_included ? PORTABLE_INCLUDED
                                                                         : 0U);
}

static void collect_function(struct collector *collector, struct entry *entry, const char *source,
                             struct scratch *temporary)
{
    struct portable_sum *sum = collector->sum;
    struct portable_function made = {0};
    bool has_graph = graph_read(entry->function, &made.graph, &sum->scratch);
    if (!read_notes(entry, has_graph ? made.graph.block_count : UINT32_MAX, temporary) ||
        !read_flow(entry, has_graph, &made, &sum->scratch))
        return;
    name_function(entry, source, &made, &sum->scratch);
    read_signatures(entry, has_graph, &made, &sum->scratch);
    made.digest = portable_digest(&made.graph, made.signatures);
    if (has_graph && made.flags & PORTABLE_RAN)
        read_sites(entry, &made, &sum->scratch);
    portable_sum_add_function(sum, &made);
    *APPEND(collector->origins, collector->origin_count) =
        (struct origin){sum->unit_count,
                        entry->notes.profile_id ? entry->notes.profile_id : entry->function->ident};
}

static bool collect_object(struct collector *collector, struct object *object,
                           struct scratch *temporary)
{
    struct portable_sum *sum = collector->sum;
    struct notebook notebook;
    if (!notebook_read(&object->table, &notebook, temporary))
        return false;
    const char *source = find_source(object, &notebook, temporary);
    if (!source)
        return false;
    object_unpack(object, &sum->scratch);
    for (struct table_walk walk = table_walk(&object->table); table_next(&walk);) {
        struct entry entry = {object, &notebook, &walk.function, {0}, {0}};
        collect_function(collector, &entry, source, temporary);
    }
    char *path = *source == '/' ? xstrdup(source) : name_join(object->table.directory, source);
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
                        const struct object **nameless)
{
    struct collector collector = {.sum = sum};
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
