/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/outline.h"

#include "cli/memory.h"
#include "format/gcno.h"
#include "profile/index.h"

#include <stdlib.h>
#include <string.h>

struct outline outline_of_table(const struct table *table, struct scratch *scratch)
{
    struct outline outline = {
        .directory = table->directory,
        .functions = SCRATCH_ARRAY(scratch, struct outline_function, table->function_count),
    };
    struct notebook notebook;
    outline.has_calls = notebook_read(table, &notebook, scratch);
    outline.strings = notebook.strings;
    for (struct table_walk walk = table_walk(table); table_next(&walk);) {
        struct outline_function *function = &outline.functions[outline.function_count++];
        function->head = walk.function;
        function->has_graph = graph_read(&walk.function, &function->graph, scratch);
        uint32_t blocks = function->has_graph ? function->graph.block_count : INT32_MAX;
        function->has_notes =
            notes_read(&notebook, &walk.function, blocks, &function->notes, scratch);
        outline.named += function->has_notes;
    }
    return outline;
}

struct reading {
    struct outline outline;
    struct scratch *scratch;
    struct index by_ident, by_text;
    const char **texts;
    size_t text_count;

    /* The function being read, or null if the table has no such one. Its arrays are malloc'ed. */
    struct outline_function *function;
};

static uint32_t number_of(struct reading *reading, const char *text)
{
    text += *text == '*'; /* GCC's mark of a name that the assembler is to take as it is. */
    uint64_t hash = index_hash_text(text);
    for (struct index_search at = index_search(&reading->by_text, hash); index_next(&at);)
        if (at.item < reading->text_count && strcmp(reading->texts[at.item], text) == 0)
            return (uint32_t)at.item;
    index_add(&reading->by_text, hash, reading->text_count);
    *APPEND(reading->texts, reading->text_count) = text;
    return (uint32_t)reading->text_count - 1;
}

static void *move_to_scratch(struct scratch *scratch, void *items, size_t count, size_t size)
{
    void *copy = scratch_take(scratch, count, size);
    if (count)
        memcpy(copy, items, count * size);
    free(items);
    return copy;
}

static void end_function(struct reading *reading)
{
    struct outline_function *function = reading->function;
    if (!function)
        return;
    struct graph *graph = &function->graph;
    struct notes *notes = &function->notes;
    graph->arcs =
        move_to_scratch(reading->scratch, graph->arcs, graph->arc_count, sizeof *graph->arcs);
    notes->lines =
        move_to_scratch(reading->scratch, notes->lines, notes->line_count, sizeof *notes->lines);

    uint32_t counted = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        counted += graph->arcs[i].counted;
        is_sorted &= i == 0 || graph->arcs[i - 1].from <= graph->arcs[i].from;
    }
    /* All blocks are connected, which bounds the memory that a damaged count can ask for. */
    function->has_graph = is_sorted && counted == function->head.words[COUNTER_ARCS] &&
                          graph->arc_count > 1 && graph->block_count > GRAPH_EXIT &&
                          graph->block_count <= graph->arc_count + 2;
    reading->function = NULL;
}

static void start_function(struct reading *reading, const struct gcno_function *noted)
{
    end_function(reading);
    for (struct index_search at = index_search(&reading->by_ident, noted->ident);
         index_next(&at);) {
        struct outline_function *function = &reading->outline.functions[at.item];
        if (function->has_notes || function->head.lineno_checksum != noted->lineno_checksum ||
            function->head.cfg_checksum != noted->cfg_checksum)
            continue;
        function->has_notes = true;
        function->notes = (struct notes){
            .name = number_of(reading, noted->name),
            .file = number_of(reading, noted->file),
            .line = noted->line,
            .end_line = noted->end_line,
            .artificial = noted->artificial,
            .is_public = true, /* For all that the file says. */
        };
        reading->outline.named++;
        reading->function = function;
        return;
    }
}

static void read_record(struct reading *reading, const struct gcno *gcno,
                        struct gcno_record *record)
{
    struct graph *graph = &reading->function->graph;
    struct notes *notes = &reading->function->notes;
    if (record->raw.tag == TAG_BLOCKS && record->count > graph->block_count) {
        graph->block_count = record->count;
    } else if (record->raw.tag == TAG_ARCS) {
        for (struct gcno_arc arc; gcno_next_arc(record, &arc);)
            *APPEND(graph->arcs, graph->arc_count) = (struct graph_arc){
                record->block, arc.to, !(arc.flags & GCNO_ON_TREE), arc.flags & GCNO_FAKE};
    } else if (record->raw.tag == TAG_LINES) {
        uint32_t file = notes->file;
        for (struct gcno_line line = {0}; gcno_next_line(gcno, record, &line);) {
            if (line.line)
                *APPEND(notes->lines, notes->line_count) =
                    (struct notes_line){record->block, file, line.line};
            else
                file = number_of(reading, line.file);
        }
    }
}

bool outline_read_gcno(struct outline *outline, struct span file, struct scratch *scratch,
                       struct fault *fault)
{
    struct reading reading = {.scratch = scratch};
    struct outline *read = &reading.outline;
    read->function_count = outline->function_count;
    read->functions = SCRATCH_ARRAY(scratch, struct outline_function, read->function_count);
    for (uint32_t i = 0; i < read->function_count; i++) {
        read->functions[i].head = outline->functions[i].head;
        index_add(&reading.by_ident, read->functions[i].head.ident, i);
    }

    struct gcno gcno;
    gcno_open(&gcno, file);
    for (struct gcno_record record; gcno_next(&gcno, &record);) {
        if (record.raw.tag == TAG_FUNCTION)
            start_function(&reading, &record.function);
        else if (reading.function)
            read_record(&reading, &gcno, &record);
    }
    end_function(&reading);
    index_free(&reading.by_ident);
    index_free(&reading.by_text);

    read->directory = gcno.directory ? gcno.directory : "";
    read->strings.count = (uint32_t)reading.text_count;
    read->strings.text =
        move_to_scratch(scratch, reading.texts, reading.text_count, sizeof *reading.texts);
    if (gcno.cursor.error)
        return fault_of_cursor(fault, &gcno.cursor);
    *outline = *read;
    return true;
}
