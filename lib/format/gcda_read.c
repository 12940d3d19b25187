/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/gcda.h"

enum { COUNTER_SIZE = 8, FUNCTION_SIZE = 12, SUMMARY_SIZE = 8 };

/* What gcda_open knows part of the way through the records. */
struct survey {
    struct cursor *cursor;
    struct gcda *gcda;
    bool in_function;
    uint32_t function_kinds;
    uint64_t words;
};

/* A top-N record is, for each site: total, n, and n pairs of value and count. */
static uint64_t count_sites(struct cursor *body)
{
    uint64_t sites = 0;
    for (; cursor_left(body); sites++) {
        size_t offset = cursor_offset(body);
        gcov_read_counter(body);
        uint64_t pairs = (uint64_t)gcov_read_counter(body);
        if (pairs > cursor_left(body) / (2 * COUNTER_SIZE))
            return cursor_fail_at(body, offset, "a top-N site is longer than its record");
        cursor_span(body, (size_t)pairs * 2 * COUNTER_SIZE);
    }
    return sites;
}

static uint64_t words_of(struct gcov_record *record, unsigned kind)
{
    if (record->size % (counter_has_values(kind) ? 2 * COUNTER_SIZE : COUNTER_SIZE))
        return cursor_fail_at(&record->body, record->offset, "a record ends inside a counter");
    if (counter_has_values(kind) && !record->all_zero)
        return TOPN_WORDS * count_sites(&record->body);
    return record->size / COUNTER_SIZE;
}

static void end_function(struct survey *survey, size_t offset)
{
    if (!survey->in_function)
        return;
    if (!survey->gcda->kinds)
        survey->gcda->kinds = survey->function_kinds;
    if (!survey->function_kinds || survey->function_kinds != survey->gcda->kinds)
        cursor_fail_at(survey->cursor, offset, "a function lacks some of its counters");
}

static bool survey_record(struct survey *survey, struct gcov_record *record)
{
    struct cursor *cursor = survey->cursor;
    if (record->tag == TAG_FUNCTION) {
        end_function(survey, record->offset);
        survey->in_function = record->size != 0;
        survey->function_kinds = 0;
        survey->gcda->function_count++;
        return record->size == 0 || record->size == FUNCTION_SIZE ||
               cursor_fail_at(cursor, record->offset, "a function's record has the wrong length");
    }

    uint32_t kind = gcov_tag_kind(record->tag);
    if (kind >= survey->gcda->header.dialect.kinds)
        return cursor_fail_at(cursor, record->offset, "a record has an unknown tag");
    if (!survey->in_function || survey->function_kinds >> kind)
        return cursor_fail_at(cursor, record->offset, "a record of counters is out of place");
    survey->function_kinds |= 1U << kind;
    survey->words += words_of(record, kind);
    if (survey->words > TALLY_WORD_LIMIT)
        return cursor_fail_at(cursor, record->offset,
                              "an object has more than the limit of 268,435,456 counters");
    return cursor_join(cursor, &record->body);
}

/* Files from __gcov_info_to_gcda have none. */
static void read_summary(struct cursor *cursor, struct gcda *gcda)
{
    struct cursor ahead = *cursor;
    struct gcov_record record;
    if (!gcov_read_record(&ahead, &gcda->header.dialect, &record) || record.tag != TAG_SUMMARY)
        return;
    *cursor = ahead;
    if (record.size != SUMMARY_SIZE)
        cursor_fail_at(cursor, record.offset, "the summary has the wrong length");
    gcda->summary_offset = cursor_offset(&record.body);
    gcda->summary.runs = cursor_u32(&record.body);
    gcda->summary.sum_max = cursor_u32(&record.body);
}

static bool read_head(struct cursor *cursor, struct gcda *gcda)
{
    *gcda = (struct gcda){0};
    if (cursor_left(cursor) > UINT32_MAX)
        return cursor_fail(cursor, "the file is larger than the limit of 4 GiB");
    if (!gcov_read_header(cursor, GCDA_MAGIC, &gcda->header))
        return false;
    read_summary(cursor, gcda);
    gcda->records = *cursor;
    return true;
}

/* `size` is that of GCC's part. */
static bool read_trailer(struct cursor *cursor, struct span file, size_t size, struct gcda *gcda)
{
    struct trailer_subject subject = {
        .header = gcda->header,
        .runs = (uint32_t)gcda->summary.runs,
        .sum_max = (uint32_t)gcda->summary.sum_max,
        .records_offset = cursor_offset(&gcda->records),
        .size = size,
    };
    return !cursor->error && trailer_read(cursor, file, &subject, &gcda->trailer);
}

bool gcda_open(struct cursor *cursor, struct gcda *gcda)
{
    struct span file = {cursor->next, cursor_left(cursor)};
    if (!read_head(cursor, gcda))
        return false;
    struct survey survey = {.cursor = cursor, .gcda = gcda};
    struct gcov_record record;
    while (gcov_read_record(cursor, &gcda->header.dialect, &record))
        survey_record(&survey, &record);
    end_function(&survey, record.offset);
    return read_trailer(cursor, file, cursor_offset(cursor), gcda);
}

bool gcda_glance(struct span file, const struct table *table, struct gcda *gcda)
{
    struct cursor cursor = cursor_over(file);
    size_t size = trailer_subject_size(file);
    if (!read_head(&cursor, gcda) || size < cursor_offset(&cursor))
        return false;
    /* The header tells builds apart, but for their kinds of counter, which one function shows. */
    struct survey survey = {.cursor = &cursor, .gcda = gcda};
    struct gcov_record record;
    while (!gcda->kinds && gcov_read_record(&cursor, &gcda->header.dialect, &record))
        survey_record(&survey, &record);
    if (!gcda->kinds)
        end_function(&survey, cursor_offset(&cursor));
    gcda->function_count = table->function_count;
    return read_trailer(&cursor, file, size, gcda) && gcda->trailer.state == TRAILER_SEALED;
}

static bool read_words(struct gcov_record *record, uint32_t first, struct tally *tally,
                       struct scratch *scratch)
{
    struct span body = cursor_span(&record->body, cursor_left(&record->body));
    if (body.size && !tally_words(tally, scratch))
        return false;
    for (size_t i = 0; i < body.size / COUNTER_SIZE; i++)
        tally->words[first + i] =
            gcov_counter_at(body.bytes + i * COUNTER_SIZE, record->body.big_endian);
    return true;
}

static bool read_sites(struct cursor *body, uint32_t word, struct tally *tally,
                       struct scratch *scratch)
{
    for (; cursor_left(body); word += TOPN_WORDS) {
        int64_t total = gcov_read_counter(body);
        int64_t pairs = gcov_read_counter(body);
        if (!total && !pairs)
            continue;
        if (!tally_words(tally, scratch))
            return false;
        tally->words[word + TOPN_TOTAL] = total == INT64_MIN ? INT64_MAX
                                          : total < 0        ? -total
                                                             : total;
        tally->words[word + TOPN_DROPPED] = total < 0;
        while (pairs-- > 0) {
            struct tally_value value = {.word = word, .value = gcov_read_counter(body)};
            value.count = gcov_read_counter(body);
            if (!tally_append(tally, value, scratch))
                return false;
        }
    }
    return true;
}

static enum gcda_result read_function(const struct gcda *gcda, struct cursor *records,
                                      const struct table_function *function, struct tally *tally,
                                      struct scratch *scratch)
{
    struct gcov_record record;
    if (!gcov_read_record(records, &gcda->header.dialect, &record))
        return GCDA_OTHER_BUILD;
    if (!record.size)
        return GCDA_READ;
    if (cursor_u32(&record.body) != function->ident ||
        cursor_u32(&record.body) != function->lineno_checksum ||
        cursor_u32(&record.body) != function->cfg_checksum)
        return GCDA_OTHER_BUILD;

    for (uint32_t kinds = gcda->kinds; kinds; kinds &= kinds - 1) {
        unsigned kind = (unsigned)__builtin_ctz(kinds);
        if (!gcov_read_record(records, &gcda->header.dialect, &record))
            return GCDA_OTHER_BUILD;
        struct cursor body = record.body;
        if (words_of(&record, kind) != function->words[kind])
            return GCDA_OTHER_BUILD;
        record.body = body;
        uint32_t first = function->first[kind];
        if (counter_has_values(kind) ? !read_sites(&record.body, first, tally, scratch)
                                     : !read_words(&record, first, tally, scratch))
            return GCDA_NO_MEMORY;
    }
    return GCDA_READ;
}

/* The entry says nothing once libgcov has written to the file, perhaps for another build. */
static uint64_t source_checksum_of(const struct gcda *gcda)
{
    const struct trailer *trailer = &gcda->trailer;
    return trailer->state == TRAILER_STALE ? 0 : trailer_number(trailer->entries, TRAILER_SOURCES);
}

/* As libgcov judges it: by the checksum if there is one, so that an unchanged source may be
 * compiled again. We also see the edits that change no flow graph. */
static bool is_same_build(const struct gcda *gcda, const struct table *table)
{
    const struct gcov_header *header = &gcda->header;
    return header->version == table->gcov_version &&
           (header->dialect.has_checksum ? header->checksum == table->checksum
                                         : header->stamp == table->stamp) &&
           gcda->function_count == table->function_count &&
           !source_checksums_differ(source_checksum_of(gcda), table->source_checksum) &&
           (!gcda->kinds || gcda->kinds == table->kinds);
}

enum gcda_result gcda_read_counts(const struct gcda *gcda, const struct table *table,
                                  struct tally *tally, struct scratch *scratch)
{
    *tally = (struct tally){.shape = table->shape};
    enum gcda_result result = is_same_build(gcda, table) ? GCDA_READ : GCDA_OTHER_BUILD;
    struct cursor records = gcda->records;
    for (struct table_walk walk = table_walk(table); result == GCDA_READ && table_next(&walk);)
        result = read_function(gcda, &records, &walk.function, tally, scratch);
    if (result == GCDA_READ)
        tally_normalise(tally);
    else
        *tally = (struct tally){.shape = table->shape};
    return result;
}

void gcda_write_table(struct writer *writer, const struct gcda *gcda, const char *gcda_path)
{
    struct table_function *functions =
        SCRATCH_ARRAY(writer->scratch, struct table_function, gcda->function_count);
    if (!functions) {
        writer->failed = true;
        return;
    }

    struct table table = {
        .gcov_version = gcda->header.version,
        .stamp = gcda->header.stamp,
        .checksum = gcda->header.checksum,
        .kinds = gcda->kinds,
        .gcda_path = gcda_path,
        .source_checksum = source_checksum_of(gcda),
    };
    struct cursor records = gcda->records;
    for (struct gcov_record record; gcov_read_record(&records, &gcda->header.dialect, &record);) {
        table.function_count += record.tag == TAG_FUNCTION;
        struct table_function *function = &functions[table.function_count - 1];
        if (record.tag == TAG_FUNCTION) {
            function->ident = cursor_u32(&record.body);
            function->lineno_checksum = cursor_u32(&record.body);
            function->cfg_checksum = cursor_u32(&record.body);
        } else {
            unsigned kind = gcov_tag_kind(record.tag);
            function->words[kind] = (uint32_t)words_of(&record, kind);
        }
    }
    table_write(writer, &table, functions);
}

bool gcda_adopt_notes(const struct gcda *gcda, struct table *table)
{
    struct cursor entries = cursor_over(gcda->trailer.entries);
    uint64_t tag;
    for (struct span entry; trailer_next_entry(&entries, &tag, &entry);) {
        if (tag != TRAILER_TABLE)
            continue;
        struct cursor body = cursor_over(entry);
        struct table fuller = *table;
        fuller.directory = cursor_string(&body);
        fuller.functions = cursor_blob(&body);
        fuller.notebook = cursor_span(&body, cursor_left(&body));
        if (body.error || !table_check(&body, &fuller))
            return false;
        *table = fuller;
        return true;
    }
    return false;
}

static bool fits_after(int64_t now, int64_t more)
{
    return more > 0 && more <= UINT32_MAX - now;
}

static struct gcda_patch patch_of(size_t offset, struct gcda_summary summary, bool big_endian)
{
    struct gcda_patch patch = {.offset = offset};
    struct writer writer = {
        .bytes = patch.bytes, .capacity = sizeof patch.bytes, .big_endian = big_endian};
    writer_u32(&writer, (uint32_t)summary.runs);
    writer_u32(&writer, (uint32_t)summary.sum_max);
    return patch;
}

bool gcda_bump(const struct gcda *gcda, const struct table *table, struct gcda_summary more,
               struct gcda_patch patches[2])
{
    /* Both numbers must change, or the file would look damaged between the writes. */
    if (gcda->trailer.state != TRAILER_SEALED || !gcda->summary_offset ||
        !is_same_build(gcda, table) || gcda->header.stamp != table->stamp ||
        !fits_after(gcda->summary.runs, more.runs) ||
        !fits_after(gcda->summary.sum_max, more.sum_max))
        return false;
    struct gcda_summary sum = {gcda->summary.runs + more.runs,
                               gcda->summary.sum_max + more.sum_max};
    patches[0] = patch_of(gcda->summary_offset, sum, gcda->header.big_endian);
    patches[1] = patch_of(gcda->trailer.summary_offset, sum, false);
    return true;
}
