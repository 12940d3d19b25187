/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a .gcno, with the plugin's appendix if it has one, into an outline. */
#include "cli/memory.h"
#include "format/gcno.h"
#include "profile/index.h"
#include "profile/outline.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    struct scratch *scratch;
    struct outline_function *functions;
    const char **texts;
    size_t function_count, text_count;
    struct index files_by_name;

    /* The parts of the last function so far. */
    struct writer arcs, lines, conditions;
};

static uint32_t add_text(struct reading *reading, const char *text)
{
    *APPEND(reading->texts, reading->text_count) = text;
    return (uint32_t)reading->text_count - 1;
}

static uint32_t file_number(struct reading *reading, const char *name)
{
    uint64_t hash = index_hash_text(name);
    for (struct index_search at = index_search(&reading->files_by_name, hash); index_next(&at);)
        if (at.item < reading->text_count && strcmp(reading->texts[at.item], name) == 0)
            return (uint32_t)at.item;
    index_add(&reading->files_by_name, hash, reading->text_count);
    return add_text(reading, name);
}

static void *copy_of(struct scratch *scratch, const void *bytes, size_t size)
{
    void *copy = scratch_take(scratch, size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* Copies what was written, and empties the writer for the next function. */
static void *take_written(struct writer *writer)
{
    size_t size = writer->size;
    writer->size = 0;
    return copy_of(writer->scratch, writer->bytes, size);
}

static bool is_well_formed(const struct graph *graph, const struct notes *notes)
{
    /* All blocks are connected, which bounds the memory that a damaged count can ask for. */
    bool is_good = graph->arc_count > 1 && graph->block_count > GRAPH_EXIT &&
                   graph->block_count <= graph->arc_count + 2;
    for (uint32_t i = 1; i < graph->arc_count; i++)
        is_good &= graph->arcs[i - 1].from <= graph->arcs[i].from;
    for (uint32_t i = 1; i < notes->line_count; i++)
        is_good &= notes->lines[i - 1].block <= notes->lines[i].block;
    return is_good;
}

static void end_function(struct reading *reading)
{
    if (!reading->function_count)
        return;
    struct outline_function *function = &reading->functions[reading->function_count - 1];
    struct graph *graph = &function->graph;
    struct notes *notes = &function->notes;
    graph->arc_count = (uint32_t)(reading->arcs.size / sizeof *graph->arcs);
    graph->arcs = take_written(&reading->arcs);
    notes->line_count = (uint32_t)(reading->lines.size / sizeof *notes->lines);
    notes->lines = take_written(&reading->lines);
    notes->extras[NOTES_CONDITIONS].size = reading->conditions.size;
    notes->extras[NOTES_CONDITIONS].bytes = take_written(&reading->conditions);
    for (uint32_t i = 0; i < graph->arc_count; i++)
        function->head.words[COUNTER_ARCS] += graph->arcs[i].counted;
    function->has_graph = is_well_formed(graph, notes);
}

static void start_function(struct reading *reading, const struct gcno_function *noted)
{
    end_function(reading);
    /* A star is GCC's mark of a name that the assembler is to take as it is. */
    uint32_t name = add_text(reading, noted->name + (*noted->name == '*'));
    *APPEND(reading->functions, reading->function_count) = (struct outline_function){
        .head = {.ident = noted->ident,
                 .lineno_checksum = noted->lineno_checksum,
                 .cfg_checksum = noted->cfg_checksum},
        .has_notes = true,
        .notes = {.name = name,
                  .file = file_number(reading, noted->file),
                  .line = noted->line,
                  .end_line = noted->end_line,
                  .artificial = noted->artificial,
                  /* The file says neither of these. */
                  .is_public = true,
                  .is_for_coverage = true},
    };
}

static void read_lines(struct reading *reading, const struct gcno *gcno, struct gcno_record *record,
                       uint32_t own_file)
{
    struct notes_line line = {record->block, own_file, 0};
    const char *name = NULL;
    for (struct gcno_line item = {0}; gcno_next_place(gcno, record, &item); name = item.file) {
        if (item.file != name && strcmp(item.file, reading->texts[line.file]) != 0)
            line.file = file_number(reading, item.file);
        line.line = item.line;
        writer_bytes(&reading->lines, &line, sizeof line);
    }
}

static void read_record(struct reading *reading, const struct gcno *gcno,
                        struct gcno_record *record)
{
    struct outline_function *function = &reading->functions[reading->function_count - 1];
    if (record->raw.tag == TAG_BLOCKS && record->count > function->graph.block_count) {
        function->graph.block_count = record->count;
    } else if (record->raw.tag == TAG_ARCS) {
        for (struct gcno_arc item; gcno_next_arc(record, &item);) {
            struct graph_arc arc = {record->block, item.to, !(item.flags & GCNO_ON_TREE),
                                    item.flags & GCNO_FAKE};
            writer_bytes(&reading->arcs, &arc, sizeof arc);
        }
    } else if (record->raw.tag == TAG_LINES) {
        read_lines(reading, gcno, record, function->notes.file);
    } else if (record->raw.tag == TAG_CONDITIONS) {
        for (struct gcno_condition item; gcno_next_condition(record, &item);) {
            writer_varint(&reading->conditions, item.block);
            writer_varint(&reading->conditions, item.terms);
        }
    }
}

static void read_appendix(struct outline *outline, struct span appendix)
{
    struct cursor cursor = cursor_over(appendix);
    outline->sources = cursor_blob(&cursor);
    for (uint32_t i = 0; i < outline->function_count && cursor_left(&cursor); i++)
        outline->functions[i].notes.extras[NOTES_DECISIONS] = cursor_blob(&cursor);
}

bool outline_of_gcno(struct outline *outline, struct span file, struct scratch *scratch,
                     struct fault *fault)
{
    struct reading reading = {scratch, .arcs = {scratch}, .lines = {scratch},
                              .conditions = {scratch}};
    struct gcno gcno;
    gcno_open(&gcno, file);
    for (struct gcno_record record; gcno_next(&gcno, &record);) {
        if (record.raw.tag == TAG_FUNCTION)
            start_function(&reading, &record.function);
        else if (reading.function_count)
            read_record(&reading, &gcno, &record);
    }
    end_function(&reading);

    *outline = (struct outline){
        .directory = gcno.directory ? gcno.directory : "",
        .strings = {(uint32_t)reading.text_count,
                    copy_of(scratch, reading.texts, reading.text_count * sizeof *reading.texts)},
        .functions =
            copy_of(scratch, reading.functions, reading.function_count * sizeof *reading.functions),
        .function_count = (uint32_t)reading.function_count,
        .named = (uint32_t)reading.function_count,
        .stamp = gcno.header.stamp,
    };
    read_appendix(outline, gcno.appendix);
    index_free(&reading.files_by_name);
    free(reading.texts);
    free(reading.functions);
    return !gcno.cursor.error || fault_of_cursor(fault, &gcno.cursor);
}
