/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/page_sources.h"

#include "cli/memory.h"
#include "report/formats/print.h"
#include "report/model/listing.h"
#include "report/views/heat.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Source text fills a page up to this size, which leaves room for the script below 10 MB. It
     * always gets the least room, however large the tables are. */
    PAGE_BYTES = 9000 * 1000,
    LEAST_ROOM = 1000 * 1000,
    BEST_COMPRESSION = 50, /* A file that would need more than this to fit is not even read. */
    THOUSAND = 1000,
};

struct page_source {
    struct source source;
    const struct line_count *lines; /* Those with code, from the model. */
    size_t line_count;
    int64_t heat;
    const struct covered_file *covered; /* Or null. */
    char *note;
};

struct page_sources {
    struct page_source *items;
    size_t count;
};

static void add_line_counts(struct page_sources *sources, const struct line_count *lines,
                            size_t count)
{
    for (const struct line_count *line = lines; line < lines + count; line++) {
        struct page_source *source = &sources->items[line->place.source];
        source->heat = line->count > source->heat ? line->count : source->heat;
        if (!source->line_count++)
            source->lines = line;
    }
}

/* The model has paths as the compiler spelt them, and the coverage has them without links. */
static void add_coverage(struct page_sources *sources, const struct coverage *coverage)
{
    struct index by_path = {0};
    for (size_t i = 0; i < sources->count; i++) {
        char *path = path_canonical(sources->items[i].source.path);
        index_add(&by_path, index_hash_text(path), i);
        free(path);
    }
    for (size_t i = 0; i < coverage->file_count; i++) {
        const struct covered_file *file = &coverage->files[i];
        struct index_search at = index_search(&by_path, index_hash_text(file->path));
        if (!index_next(&at))
            sources->items[at.item = sources->count++].source.path = file->path;
        sources->items[at.item].covered = file;
    }
    index_free(&by_path);
}

static void put_counts(FILE *out, const struct page_source *source)
{
    fputs(",\"counts\":[", out);
    for (size_t i = 0; i < source->line_count; i++) {
        const struct line_count *line = &source->lines[i];
        print_number(out, i ? "," : "", line->place.line - (i ? line[-1].place.line : 0));
        print_number(out, ",", line->count < 0 ? 0 : (uint64_t)line->count);
        if (line->branch_count > 0)
            print_number(out, ",",
                         (uint64_t)(0.5 + THOUSAND * (double)line->likeliest_count /
                                              (double)line->branch_count));
        else
            fputs_unlocked(",-1", out);
    }
    fputc(']', out);
}

static void put_coverage(FILE *out, const struct file_counts *counts)
{
    fputs(",\"coverage\":[", out);
    for (struct file_counts at = {0}; counts_next_line(counts, &at);) {
        bool is_first = at.lines == counts->lines;
        print_number(out, is_first ? "" : ",", at.lines->line - (is_first ? 0 : at.lines[-1].line));
        print_number(out, ",", (uint64_t)at.lines->count);
        const struct scores scores = counts_score(&at);
        for (enum measure measure = MEASURE_BRANCHES; measure < MEASURES; measure++) {
            print_number(out, ",", scores.of[measure].covered);
            print_number(out, ",", scores.of[measure].total);
        }
    }
    fputc(']', out);
}

static bool put_listing(struct page_data *data, const struct page_source *source, size_t number,
                        const struct listing *listing, size_t limit)
{
    FILE *out = page_data_open(data);
    json_t *lines = json_array();
    for (size_t i = 0; i < listing->line_count; i++)
        json_array_append_new(lines, value_of_text(listing->lines[i]));
    fputs("{\"lines\":", out);
    value_print_in_page(out, lines);
    put_counts(out, source);
    if (source->covered)
        put_coverage(out, &source->covered->counts);
    fputc('}', out);
    char name[sizeof "source-18446744073709551615"];
    snprintf(name, sizeof name, "source-%zu", number);
    return page_data_close(data, name, limit);
}

/* The coverage knows a file by its checksum, which a new checkout or a comment does not change. */
static bool is_as_compiled(const struct page_source *source)
{
    const struct covered_file *file = source->covered;
    return file && !file->is_changed && (!file->has_older_counts || !source->line_count);
}

static enum listing_state list_source(struct page_data *data, struct page_source *source,
                                      size_t number, size_t limit, struct scratch *scratch)
{
    bool is_forced = limit == SIZE_MAX;
    size_t room = data->size < limit ? limit - data->size : 0;
    const struct listing_request request = {
        .source = &source->source,
        .last_line = source->line_count ? source->lines[source->line_count - 1].place.line : 0,
        .most_bytes = is_forced ? SIZE_MAX : room * BEST_COMPRESSION,
        .is_trusted = is_forced || is_as_compiled(source),
    };
    struct listing listing = listing_read(&request, scratch);
    source->note = listing.note;
    if (listing.note || put_listing(data, source, number, &listing, limit))
        return listing.state;
    source->note = xasprintf(LISTING_TOO_LARGE_NOTE, source->source.path);
    return LISTING_TOO_LARGE;
}

static void note_listings(struct words *notes, const size_t *counts)
{
    static const char *const causes[] = {
        [LISTING_MISSING] = "cannot be read; if the sources have moved, give --remap=OLD=NEW",
        [LISTING_CHANGED] = "changed after compilation; --sources=all shows such files",
        [LISTING_TOO_LARGE] = "did not fit in a page of 10 MB; --sources=all lifts that limit",
    };
    for (enum listing_state state = LISTING_MISSING; state <= LISTING_TOO_LARGE; state++)
        if (counts[state])
            *APPEND(notes->items, notes->count) = xasprintf("%zu source file%s %s", counts[state],
                                                            plural(counts[state]), causes[state]);
}

/* The hottest files come first, or for coverage those with the most missed lines. */
static void list_sources(struct page_data *data, const struct page_sources *sources,
                         bool is_for_coverage, size_t limit, struct words *notes)
{
    struct scratch scratch = heap_scratch();
    struct heat_list order = heat_start(sources->count, &scratch);
    for (size_t i = 0; i < sources->count; i++) {
        const struct covered_file *file = sources->items[i].covered;
        const struct score *lines = file ? &file->scores.of[MEASURE_LINES] : NULL;
        order.items[i].heat = !is_for_coverage ? sources->items[i].heat
                              : lines          ? (int64_t)(lines->total - lines->covered + 1)
                                               : 0;
    }
    heat_sort(&order);
    size_t states[LISTING_TOO_LARGE + 1] = {0};
    struct scratch_mark mark = scratch_mark(&scratch);
    for (const struct hot *at = order.items; at < order.items + order.count; at++) {
        states[list_source(data, &sources->items[at->item], at->item, limit, &scratch)]++;
        scratch_rewind(&scratch, mark);
    }
    note_listings(notes, states);
    scratch_release(&scratch);
}

static json_t *value_of_source(const struct page_source *source)
{
    json_t *object = json_pack("{s:o,s:I}", "path", value_of_text(source->source.path), "heat",
                               (json_int_t)source->heat);
    if (source->note)
        json_object_set_new(object, "note", value_of_text(source->note));
    if (!source->covered)
        return object;
    json_t *scores = json_array();
    for (const struct score *score = source->covered->scores.of;
         score < source->covered->scores.of + MEASURES; score++)
        json_array_append_new(
            scores, json_pack("[I,I]", (json_int_t)score->covered, (json_int_t)score->total));
    json_object_set_new(object, "name", value_of_text(source->covered->name));
    json_object_set_new(object, "scores", scores);
    return object;
}

void page_put_sources(struct page_data *data, const struct model *model,
                      const struct coverage *coverage, enum listed_sources listed,
                      struct words *notes)
{
    struct page_sources sources = {
        xcalloc(model->source_count + coverage->file_count, sizeof *sources.items),
        model->source_count};
    for (size_t i = 0; i < model->source_count; i++)
        sources.items[i].source = model->sources[i];
    size_t line_count;
    struct line_count *lines = listing_counts(model, &line_count);
    add_line_counts(&sources, lines, line_count);
    add_coverage(&sources, coverage);

    size_t limit = data->size + LEAST_ROOM > PAGE_BYTES ? data->size + LEAST_ROOM : PAGE_BYTES;
    if (listed != SOURCES_NONE)
        list_sources(data, &sources, model_is_for_coverage(model),
                     listed == SOURCES_ALL ? SIZE_MAX : limit, notes);
    json_t *values = json_array();
    for (size_t i = 0; i < sources.count; i++) {
        json_array_append_new(values, value_of_source(&sources.items[i]));
        free(sources.items[i].note);
    }
    page_data_put(data, "sources", values);
    page_data_put(data, "coverage", json_pack("{s:o}", "notes", value_of_words(&coverage->notes)));
    free(sources.items);
    free(lines);
}
