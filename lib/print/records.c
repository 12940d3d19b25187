/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "print/records.h"

#include "cli/memory.h"

enum { COUNTER_SIZE = 8, HEAD_SIZE = 8, SUMMARY_SIZE = 8, FUNCTION_SIZE = 12 };

const char *records_kind_name(unsigned kind)
{
    static const char *const names[COUNTER_KINDS] = {
        "arcs",    "interval", "pow2",          "topn",       "indirect_call",
        "average", "ior",      "time_profiler", "conditions", "paths",
    };
    return names[kind];
}

bool records_of_gcda(struct records *records, struct span file)
{
    *records = (struct records){.scratch = heap_scratch(), .cursor = cursor_over(file)};
    return gcov_read_header(&records->cursor, GCDA_MAGIC, &records->header);
}

static bool has_whole_sites(const struct record *record)
{
    size_t at = 0;
    while (record->count - at >= 2 &&
           (uint64_t)record->counters[at + 1] <= (record->count - at - 2) / 2)
        at += 2 + 2 * (size_t)record->counters[at + 1];
    return at == record->count;
}

static bool read_counters(struct records *records, struct gcov_record *raw, struct record *record)
{
    record->kind = gcov_tag_kind(raw->tag);
    record->count = raw->size / COUNTER_SIZE;
    if (record->kind >= records->header.dialect.kinds || raw->size % COUNTER_SIZE ||
        record->count > TALLY_WORD_LIMIT)
        return false;
    if (raw->all_zero)
        return !counter_has_values(record->kind) || record->count % TOPN_WORDS == 0;
    record->counters = SCRATCH_ARRAY(&records->scratch, int64_t, record->count);
    for (size_t i = 0; i < record->count; i++)
        record->counters[i] = gcov_read_counter(&raw->body);
    return !counter_has_values(record->kind) || has_whole_sites(record);
}

static bool next_in_gcda(struct records *records, struct record *record)
{
    struct gcov_record raw;
    if (!gcov_read_record(&records->cursor, &records->header.dialect, &raw))
        return false;
    *record = (struct record){.tag = raw.tag, .offset = raw.offset, .size = raw.size};
    if (raw.tag == TAG_SUMMARY) {
        record->summary.runs = cursor_u32(&raw.body);
        record->summary.sum_max = cursor_u32(&raw.body);
        return raw.size == SUMMARY_SIZE;
    }
    if (raw.tag != TAG_FUNCTION)
        return read_counters(records, &raw, record);
    record->ident = cursor_u32(&raw.body);
    record->lineno_checksum = cursor_u32(&raw.body);
    record->cfg_checksum = cursor_u32(&raw.body);
    return raw.size == 0 || raw.size == FUNCTION_SIZE;
}

void records_of_object(struct records *records, const struct object *object)
{
    const struct table *table = &object->table;
    *records = (struct records){
        .header = {table->gcov_version, table->stamp, .checksum = table->checksum,
                   .big_endian = GCDA_NATIVE_BIG_ENDIAN},
        .scratch = heap_scratch(),
        .object = *object,
        .walk = table_walk(table),
    };
    dialect_of(table->gcov_version, &records->header.dialect);
    object_unpack(&records->object, &records->scratch);
    notebook_read(table, &records->notebook, &records->scratch);
    records->kept = scratch_mark(&records->scratch);
}

static void describe_function(struct records *records, struct record *record)
{
    const struct table_function *function = &records->walk.function;
    record->tag = TAG_FUNCTION;
    if (function_is_left_out(function))
        return;
    record->size = FUNCTION_SIZE;
    record->ident = function->ident;
    record->lineno_checksum = function->lineno_checksum;
    record->cfg_checksum = function->cfg_checksum;
    records->kinds_left = records->object.table.kinds;

    struct notes notes;
    if (notes_read(&records->notebook, function, UINT32_MAX, &notes, &records->scratch)) {
        record->name = records->notebook.strings.text[notes.name];
        record->file = records->notebook.strings.text[notes.file];
        record->line = notes.line;
    }
}

static void gather_words(struct records *records, uint32_t first, struct record *record)
{
    const int64_t *words = records->object.tally.words;
    for (size_t i = 0; words && i < record->count; i++) {
        if (words[first + i] && !record->counters)
            record->counters = SCRATCH_ARRAY(&records->scratch, int64_t, record->count);
        if (words[first + i])
            record->counters[i] = words[first + i];
    }
}

static void gather_sites(struct records *records, uint32_t first, struct record *record)
{
    const struct tally *tally = &records->object.tally;
    uint32_t end = first + (uint32_t)record->count;
    size_t count;
    for (uint32_t word = first; word < end; word += TOPN_WORDS) {
        tally_site(tally, word, &count);
        record->count += 2 * count;
    }
    int64_t *next = record->counters = SCRATCH_ARRAY(&records->scratch, int64_t, record->count);
    for (uint32_t word = first; tally->words && word < end; word += TOPN_WORDS) {
        const struct tally_value *values = tally_site(tally, word, &count);
        int64_t total = tally->words[word + TOPN_TOTAL];
        *next++ = tally->words[word + TOPN_DROPPED] && total > 0 ? -total : total;
        *next++ = (int64_t)count;
        for (size_t i = 0; i < count; i++) {
            *next++ = values[i].value;
            *next++ = values[i].count;
        }
    }
}

static void describe_counters(struct records *records, struct record *record)
{
    const struct table_function *function = &records->walk.function;
    record->kind = (unsigned)__builtin_ctz(records->kinds_left);
    records->kinds_left &= records->kinds_left - 1;
    record->tag = TAG_COUNTERS(record->kind);
    record->count = function->words[record->kind];
    if (counter_has_values(record->kind) || !record->count)
        gather_sites(records, function->first[record->kind], record);
    else
        gather_words(records, function->first[record->kind], record);
    record->size = record->count * COUNTER_SIZE;
}

static bool next_in_object(struct records *records, struct record *record)
{
    *record = (struct record){0};
    if (!records->offset) {
        records->offset = (records->header.dialect.has_checksum ? 4 : 3) * sizeof(uint32_t);
        record->tag = TAG_SUMMARY;
        record->size = SUMMARY_SIZE;
        record->summary = records->object.summary;
    } else if (records->kinds_left) {
        describe_counters(records, record);
    } else if (table_next(&records->walk)) {
        describe_function(records, record);
    } else {
        return false;
    }
    record->offset = records->offset;
    records->offset += HEAD_SIZE + (record->count && !record->counters ? 0 : record->size);
    return true;
}

bool records_next(struct records *records, struct record *record)
{
    scratch_rewind(&records->scratch, records->kept);
    return records->object.table.gcda_path ? next_in_object(records, record)
                                           : next_in_gcda(records, record);
}

void records_close(struct records *records)
{
    scratch_release(&records->scratch);
}
