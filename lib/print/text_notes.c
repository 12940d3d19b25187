/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of a .gcno. */
#include "format/gcno.h"
#include "print/lines.h"

#include <inttypes.h>
#include <stdio.h>

/* Before this version, gcov-dump gives the end of a condition for its position, and has no name for
 * the record of paths. */
enum { MENDED_GCC = 16, ARCS_PER_LINE = 4 };

static void start(const struct lines *lines, const struct gcno_record *record, const char *title)
{
    lines_record(lines, record->raw.tag, record->raw.offset, record->raw.size, title);
}

static void start_block(const struct lines *lines, size_t offset, uint32_t block)
{
    lines_continue(lines, offset);
    printf("block %" PRIu32 ":", block);
}

static void print_function(const struct lines *lines, const struct gcno_record *record)
{
    const struct gcno_function *function = &record->function;
    start(lines, record, "FUNCTION");
    lines_identity(function->ident, function->lineno_checksum, function->cfg_checksum);
    fputs(", `", stdout);
    lines_name(lines, function->name);
    fputs("' ", stdout);
    lines_name(lines, function->file);
    printf(":%" PRIu32 ":%" PRIu32 "-%" PRIu32 ":%" PRIu32 "%s", function->line, function->column,
           function->end_line, function->end_column, function->artificial ? ", artificial" : "");
}

/* gcov-dump has no word for the later flags, and then closes a bracket that it never opened. */
static void print_flags(uint32_t flags)
{
    static const char *const names[] = {"tree", "fake", "fall"};
    char separator = '(';
    for (unsigned bit = 0; bit < sizeof names / sizeof *names; bit++) {
        if (flags >> bit & 1) {
            printf("%c%s", separator, names[bit]);
            separator = ',';
        }
    }
    if (flags)
        putchar(')');
}

static void print_arcs(const struct lines *lines, struct gcno_record *record)
{
    start(lines, record, "ARCS");
    printf(" %" PRIu32 " arcs", record->count);
    for (uint32_t i = 0; lines->style->contents && i < record->count; i++) {
        if (i % ARCS_PER_LINE == 0)
            start_block(lines, cursor_offset(&record->raw.body), record->block);
        struct gcno_arc arc;
        gcno_next_arc(record, &arc);
        printf(" %" PRIu32 ":%04" PRIx32, arc.to, arc.flags);
        print_flags(arc.flags);
    }
}

static void print_lines(const struct lines *lines, const struct gcno *gcno,
                        struct gcno_record *record)
{
    start(lines, record, "LINES");
    const char *separator = NULL;
    size_t offset = cursor_offset(&record->raw.body);
    for (struct gcno_line line = {0}; lines->style->contents && gcno_next_line(gcno, record, &line);
         offset = cursor_offset(&record->raw.body)) {
        if (!line.line || !separator)
            start_block(lines, offset, record->block);
        if (line.line) {
            printf("%s%" PRIu32, separator ? separator : "", line.line);
        } else {
            putchar('`');
            lines_name(lines, line.file);
            putchar('\'');
        }
        separator = line.line ? ", " : ":";
    }
}

static void print_conditions(const struct lines *lines, struct gcno_record *record)
{
    start(lines, record, "CONDITIONS");
    printf(" %" PRIu32 " conditions", record->count);
    size_t offset = cursor_offset(&record->raw.body);
    for (struct gcno_condition item; lines->style->contents && gcno_next_condition(record, &item);
         offset = cursor_offset(&record->raw.body)) {
        bool tells_end = lines->header.dialect.major < MENDED_GCC;
        start_block(lines, tells_end ? cursor_offset(&record->raw.body) : offset, item.block);
        printf(" %" PRIu32, item.terms);
    }
}

static void print_record(const struct lines *lines, const struct gcno *gcno,
                         struct gcno_record *record)
{
    uint32_t tag = record->raw.tag;
    if (tag == TAG_FUNCTION) {
        print_function(lines, record);
    } else if (tag == TAG_ARCS) {
        print_arcs(lines, record);
    } else if (tag == TAG_LINES) {
        print_lines(lines, gcno, record);
    } else if (tag == TAG_CONDITIONS) {
        print_conditions(lines, record);
    } else if (tag == TAG_PATHS && lines->header.dialect.major < MENDED_GCC) {
        start(lines, record, "UNKNOWN");
    } else {
        start(lines, record, tag == TAG_BLOCKS ? "BLOCKS" : "PATHS");
        printf(" %" PRIu32 " %s", record->count, tag == TAG_BLOCKS ? "blocks" : "paths");
    }
    putchar('\n');
}

void text_gcno(const char *path, struct span file, const struct text_style *style)
{
    struct gcno gcno;
    if (!gcno_open(&gcno, file))
        return;
    struct lines lines = lines_begin(path, &gcno.header, GCNO_MAGIC, style);
    printf("%s:cwd: ", lines.path);
    lines_name(&lines, gcno.directory);
    putchar('\n');
    if (!gcno.has_unexecuted_blocks)
        printf("%s: has_unexecuted_block is not supported\n", lines.path);
    for (struct gcno_record record; gcno_next(&gcno, &record);)
        print_record(&lines, &gcno, &record);
    lines_end(&lines);
}
