/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "dump/schema.h"

#include "format/gcno.h"
#include "print/records.h"

static void put_header(struct json *json, const struct gcov_header *header)
{
    char version[VERSION_TEXT_SIZE];
    json_put_text(json, "version", gcov_version_text(header->version, version));
    json_put_number(json, "gcc", header->dialect.major);
    json_put_number(json, "stamp", header->stamp);
    json_put_number(json, "checksum", header->checksum);
    json_put_flag(json, "big_endian", header->big_endian);
}

static void put_identity(struct json *json, uint32_t ident, uint32_t lineno_checksum,
                         uint32_t cfg_checksum)
{
    json_put_number(json, "ident", ident);
    json_put_number(json, "lineno_checksum", lineno_checksum);
    json_put_number(json, "cfg_checksum", cfg_checksum);
}

/* Returns how many counters the site took. */
static size_t put_site(struct json *json, const int64_t *site)
{
    json_open_object(json, NULL);
    json_put_number(json, "total", site[0] >= 0 ? site[0] : count_add(-(site[0] + 1), 1));
    json_put_flag(json, "dropped", site[0] < 0);
    json_open_array(json, "values");
    for (int64_t i = 1; i <= site[1]; i++) {
        json_open_array(json, NULL);
        json_put_number(json, NULL, site[2 * i]);
        json_put_number(json, NULL, site[2 * i + 1]);
        json_close(json);
    }
    json_close(json);
    json_close(json);
    return 2 + 2 * (size_t)site[1];
}

static void put_counters(struct json *json, const struct record *record)
{
    static const int64_t zeros[TOPN_WORDS];
    json_open_array(json, records_kind_name(record->kind));
    for (size_t i = 0; i < record->count;) {
        const int64_t *next = record->counters ? record->counters + i : zeros;
        if (counter_has_values(record->kind)) {
            i += put_site(json, next);
        } else {
            json_put_number(json, NULL, *next);
            i++;
        }
    }
    json_close(json);
}

/* Leaves its counters open. */
static void open_function(struct json *json, const struct record *record)
{
    json_open_object(json, NULL);
    if (record->size)
        put_identity(json, record->ident, record->lineno_checksum, record->cfg_checksum);
    else
        json_put_flag(json, "placeholder", true);
    if (record->name) {
        json_put_text(json, "name", record->name);
        json_put_text(json, "file", record->file);
        json_put_number(json, "line", record->line);
    }
    json_open_object(json, "counters");
}

static void put_object(struct json *json, const char *path, struct records *records,
                       const char *trailer)
{
    unsigned outside = json->depth;
    json_open_object(json, NULL);
    json_put_text(json, "path", path);
    put_header(json, &records->header);
    if (trailer)
        json_put_text(json, "trailer", trailer);

    struct record record;
    bool more = records_next(records, &record);
    if (more && record.tag == TAG_SUMMARY) {
        json_put_number(json, "runs", record.summary.runs);
        json_put_number(json, "sum_max", record.summary.sum_max);
        more = records_next(records, &record);
    }
    json_open_array(json, "functions");
    unsigned functions = json->depth;
    for (; more; more = records_next(records, &record)) {
        if (record.tag == TAG_FUNCTION) {
            json_close_to(json, functions);
            open_function(json, &record);
        } else if (record.tag != TAG_SUMMARY && json->depth > functions) {
            put_counters(json, &record);
        }
    }
    json_close_to(json, outside);
    records_close(records);
}

void schema_gcda(struct json *json, const char *path, struct span file, const char *trailer)
{
    struct records records;
    json_open_array(json, "objects");
    if (records_of_gcda(&records, file))
        put_object(json, path, &records, trailer);
    json_close(json);
}

void schema_counts(struct json *json, const struct row *rows, size_t row_count,
                   const struct object *objects, size_t object_count)
{
    json_open_array(json, "inputs");
    for (size_t i = 0; i < row_count; i++)
        row_put_json(json, &rows[i]);
    json_close(json);

    json_open_array(json, "objects");
    for (size_t i = 0; i < object_count; i++) {
        struct records records;
        records_of_object(&records, &objects[i]);
        put_object(json, objects[i].table.gcda_path, &records, NULL);
    }
    json_close(json);
}

/* Leaves its records open. */
static void open_noted_function(struct json *json, const struct gcno_function *function)
{
    json_open_object(json, NULL);
    put_identity(json, function->ident, function->lineno_checksum, function->cfg_checksum);
    json_put_text(json, "name", function->name);
    json_put_text(json, "file", function->file);
    json_put_number(json, "line", function->line);
    json_put_number(json, "column", function->column);
    json_put_number(json, "end_line", function->end_line);
    json_put_number(json, "end_column", function->end_column);
    json_put_flag(json, "artificial", function->artificial);
    json_open_array(json, "records");
}

static void put_pair(struct json *json, uint32_t first, uint32_t second)
{
    json_open_array(json, NULL);
    json_put_number(json, NULL, first);
    json_put_number(json, NULL, second);
    json_close(json);
}

static void put_lines(struct json *json, const struct gcno *gcno, struct gcno_record *record)
{
    json_open_array(json, "lines");
    for (struct gcno_line line = {0}; gcno_next_line(gcno, record, &line);) {
        if (line.line)
            json_put_number(json, NULL, line.line);
        else
            json_put_text(json, NULL, line.file);
    }
}

static void put_note(struct json *json, const struct gcno *gcno, struct gcno_record *record)
{
    uint32_t tag = record->raw.tag;
    unsigned outside = json->depth;
    json_open_object(json, NULL);
    if (tag == TAG_ARCS || tag == TAG_LINES)
        json_put_number(json, "block", record->block);

    if (tag == TAG_ARCS) {
        json_open_array(json, "arcs");
        for (struct gcno_arc arc; gcno_next_arc(record, &arc);)
            put_pair(json, arc.to, arc.flags);
    } else if (tag == TAG_CONDITIONS) {
        json_open_array(json, "conditions");
        for (struct gcno_condition condition; gcno_next_condition(record, &condition);)
            put_pair(json, condition.block, condition.terms);
    } else if (tag == TAG_LINES) {
        put_lines(json, gcno, record);
    } else {
        json_put_number(json, tag == TAG_BLOCKS ? "blocks" : "paths", record->count);
    }
    json_close_to(json, outside);
}

void schema_gcno(struct json *json, struct span file)
{
    struct gcno gcno;
    if (!gcno_open(&gcno, file))
        return;
    put_header(json, &gcno.header);
    json_put_text(json, "directory", gcno.directory);
    json_open_array(json, "functions");
    unsigned functions = json->depth;
    for (struct gcno_record record; gcno_next(&gcno, &record);) {
        if (record.raw.tag == TAG_FUNCTION) {
            json_close_to(json, functions);
            open_noted_function(json, &record.function);
        } else {
            put_note(json, &gcno, &record);
        }
    }
    json_close_to(json, functions - 1);
}
