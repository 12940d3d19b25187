/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of counts: a .gcda, or an object of a .dyn or .dpi. */
#include "cli/memory.h"
#include "print/lines.h"
#include "print/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNTERS_PER_LINE = 8 };

static int commonest_first(const void *a, const void *b)
{
    const int64_t *x = a, *y = b;
    int by = x[1] != y[1];
    return (x[by] < y[by]) - (x[by] > y[by]);
}

static void sort_sites(const struct record *record)
{
    for (int64_t *site = record->counters; site < record->counters + record->count;
         site += 2 + 2 * site[1])
        qsort(site + 2, (size_t)site[1], 2 * sizeof *site, commonest_first);
}

/* From GCC 13 on, gcov-dump reads a whole record before it prints any of it. */
static size_t position_of(const struct lines *lines, const struct record *record, size_t counter)
{
    size_t read = !record->counters                   ? 0
                  : lines->header.dialect.major >= 13 ? record->count
                                                      : counter;
    return record->offset + RECORD_HEAD_SIZE + read * sizeof(int64_t);
}

static void print_counters(const struct lines *lines, const struct record *record)
{
    const struct text_style *style = lines->style;
    lines_record(lines, record->tag, record->offset, record->size, "COUNTERS");
    /* GCC's own name for paths is that of their rule. */
    printf(" %s %zu counts%s",
           records_kind_name(record->kind == COUNTER_PATHS ? COUNTER_IOR : record->kind),
           record->count, record->counters ? "" : " (all zero)");
    if (!style->contents)
        return;
    if (style->stable && record->counters && counter_has_values(record->kind))
        sort_sites(record);

    for (size_t i = 0; i < record->count; i++) {
        if (style->raw && i == 0) {
            fputs(": ", stdout);
        } else if (!style->raw && i % COUNTERS_PER_LINE == 0) {
            lines_continue(lines, position_of(lines, record, i));
            printf("%2zu: ", i);
        }
        printf("%" PRId64 " ", record->counters ? record->counters[i] : 0);
    }
}

static void print_function(const struct lines *lines, const struct record *record)
{
    lines_record(lines, record->tag, record->offset, record->size, "FUNCTION");
    if (!record->size)
        fputs(" placeholder", stdout);
    else
        lines_identity(record->ident, record->lineno_checksum, record->cfg_checksum);
    if (record->name) {
        fputs(", `", stdout);
        lines_name(lines, record->name);
        fputs("' ", stdout);
        lines_name(lines, record->file);
        printf(":%" PRIu32, record->line);
    }
}

static void print_records(const char *path, struct records *records, const struct text_style *style)
{
    struct lines lines = lines_begin(path, &records->header, GCDA_MAGIC, style);
    for (struct record record; records_next(records, &record); putchar('\n')) {
        if (record.tag == TAG_SUMMARY) {
            lines_record(&lines, record.tag, record.offset, record.size, "OBJECT_SUMMARY");
            printf(" runs=%" PRId64 ", sum_max=%" PRId64, record.summary.runs,
                   record.summary.sum_max);
        } else if (record.tag == TAG_FUNCTION) {
            print_function(&lines, &record);
        } else {
            print_counters(&lines, &record);
        }
    }
    lines_end(&lines);
    records_close(records);
}

void text_gcda(const char *path, struct span file, const struct text_style *style)
{
    struct records records;
    if (records_of_gcda(&records, file))
        print_records(path, &records, style);
}

void text_object(const char *path, const struct object *object, const struct text_style *style)
{
    struct text_style escaped = *style;
    escaped.escape = true;
    struct records records;
    records_of_object(&records, object);
    char *member = xasprintf("%s(%s)", path, object->table.gcda_path);
    print_records(member, &records, &escaped);
    free(member);
}
