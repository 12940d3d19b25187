/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/gcda.h"

enum {
    COUNTER_SIZE = 8,
    RECORD_HEAD_SIZE = 8,
    FUNCTION_SIZE = 12,
    SUMMARY_SIZE = 8,
    FRAME_SIZE = 80, /* Enough for the header, the summary, the closing word and the trailer. */
    KEPT_VALUES = 32,
};

/* Room for the whole file is reserved first, so these need no checks. */
struct encoder {
    uint8_t *next;
    bool big_endian;
    unsigned length_unit;
    const struct tally *tally;
};

static void store_word(const struct encoder *encoder, uint8_t *place, uint32_t word)
{
    if (encoder->big_endian != GCDA_NATIVE_BIG_ENDIAN)
        word = __builtin_bswap32(word);
    __builtin_memcpy(place, &word, sizeof word);
}

static void put_word(struct encoder *encoder, uint32_t word)
{
    store_word(encoder, encoder->next, word);
    encoder->next += sizeof word;
}

static void put_counter(struct encoder *encoder, int64_t counter)
{
    put_word(encoder, (uint32_t)counter);
    put_word(encoder, (uint32_t)((uint64_t)counter >> 32));
}

static uint32_t length_of(const struct encoder *encoder, size_t size)
{
    return (uint32_t)(encoder->length_unit == 1 ? size : size / 4);
}

static void put_words(struct encoder *encoder, uint32_t first, uint32_t count)
{
    const int64_t *words = encoder->tally->words;
    uint32_t zeros = words ? 0 : count;
    while (zeros < count && !words[first + zeros])
        zeros++;

    uint32_t length = length_of(encoder, (size_t)count * COUNTER_SIZE);
    put_word(encoder, zeros == count ? -length : length);
    if (zeros < count)
        for (uint32_t i = 0; i < count; i++)
            put_counter(encoder, words[first + i]);
}

/* Orders by count, and among equals keeps the order of values in which they come. */
static size_t choose_commonest(const struct tally_value *values, size_t count,
                               const struct tally_value *kept[KEPT_VALUES])
{
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (used == KEPT_VALUES && values[i].count <= kept[used - 1]->count)
            continue;
        size_t place = used < KEPT_VALUES ? used++ : used - 1;
        for (; place > 0 && kept[place - 1]->count < values[i].count; place--)
            kept[place] = kept[place - 1];
        kept[place] = &values[i];
    }
    return used;
}

static void put_site(struct encoder *encoder, uint32_t word)
{
    const struct tally *tally = encoder->tally;
    size_t count;
    const struct tally_value *values = tally_site(tally, word, &count), *kept[KEPT_VALUES];
    size_t used = choose_commonest(values, count, kept);

    int64_t total = tally->words ? tally->words[word + TOPN_TOTAL] : 0;
    bool dropped = used < count || (tally->words && tally->words[word + TOPN_DROPPED]);
    put_counter(encoder, dropped && total > 0 ? -total : total);
    put_counter(encoder, (int64_t)used);
    for (size_t i = 0; i < used; i++) {
        put_counter(encoder, kept[i]->value);
        put_counter(encoder, kept[i]->count);
    }
}

static void put_sites(struct encoder *encoder, uint32_t first, uint32_t count)
{
    uint8_t *length = encoder->next;
    uint8_t *body = encoder->next += sizeof(uint32_t);
    for (uint32_t word = first; word < first + count; word += TOPN_WORDS)
        put_site(encoder, word);
    store_word(encoder, length, length_of(encoder, (size_t)(encoder->next - body)));
}

static void put_function(struct encoder *encoder, const struct table_function *function,
                         uint32_t kinds)
{
    put_word(encoder, TAG_FUNCTION);
    if (function_is_left_out(function)) {
        put_word(encoder, 0);
        return;
    }
    put_word(encoder, length_of(encoder, FUNCTION_SIZE));
    put_word(encoder, function->ident);
    put_word(encoder, function->lineno_checksum);
    put_word(encoder, function->cfg_checksum);

    for (; kinds; kinds &= kinds - 1) {
        unsigned kind = (unsigned)__builtin_ctz(kinds);
        put_word(encoder, TAG_COUNTERS(kind));
        if (counter_has_values(kind))
            put_sites(encoder, function->first[kind], function->words[kind]);
        else
            put_words(encoder, function->first[kind], function->words[kind]);
    }
}

static size_t largest_size(const struct table *table, const struct tally *tally)
{
    size_t function = RECORD_HEAD_SIZE * (1 + COUNTER_KINDS) + FUNCTION_SIZE;
    return FRAME_SIZE + table->function_count * function +
           (table->shape.start[COUNTER_KINDS] + 2 * tally->value_count) * COUNTER_SIZE;
}

static uint32_t saturated(int64_t count)
{
    return count < 0 ? 0 : count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

static void copy_entries_except(struct writer *made, struct span entries, enum trailer_tag unwanted)
{
    struct cursor cursor = cursor_over(entries);
    uint64_t tag;
    for (struct span body; trailer_next_entry(&cursor, &tag, &body);) {
        if (tag != unwanted) {
            writer_varint(made, tag);
            writer_blob(made, body);
        }
    }
}

static struct span with_source_checksum(struct span entries, const struct table *table,
                                        struct writer *made)
{
    if (trailer_number(entries, TRAILER_SOURCES) == table->source_checksum)
        return entries;
    copy_entries_except(made, entries, TRAILER_SOURCES);
    if (table->source_checksum)
        trailer_add_number(made, TRAILER_SOURCES, table->source_checksum);
    return made->failed ? entries : writer_span(made);
}

/* Only a build for PGO pays for the larger file: coverage has its .gcno. */
static struct span with_table(struct span entries, const struct table *table, struct writer *made)
{
    if (!table->notebook.size || !(table->kinds >> COUNTER_FIRST_RUN & 1))
        return entries;
    struct writer head = {.scratch = made->scratch};
    writer_string(&head, table->directory);
    writer_varint(&head, table->functions.size);
    size_t size = head.size + table->functions.size + table->notebook.size;
    writer_reserve(made, entries.size + size + FRAME_SIZE);

    copy_entries_except(made, entries, TRAILER_TABLE);
    writer_varint(made, TRAILER_TABLE);
    writer_varint(made, size);
    writer_bytes(made, head.bytes, head.size);
    writer_bytes(made, table->functions.bytes, table->functions.size);
    writer_bytes(made, table->notebook.bytes, table->notebook.size);
    return made->failed || head.failed ? entries : writer_span(made);
}

void gcda_write(struct writer *writer, const struct table *table, const struct tally *tally,
                struct gcda_summary summary, struct span trailer_entries)
{
    struct trailer_subject subject = {
        .header = {.version = table->gcov_version, .stamp = table->stamp},
        .runs = saturated(summary.runs),
        .sum_max = saturated(summary.sum_max),
    };
    struct gcov_header *header = &subject.header;
    dialect_of(header->version, &header->dialect);
    struct writer entries[] = {{.scratch = writer->scratch}, {.scratch = writer->scratch}};
    trailer_entries = with_source_checksum(trailer_entries, table, &entries[0]);
    trailer_entries = with_table(trailer_entries, table, &entries[1]);
    writer->size = 0;
    if (!writer_reserve(writer, largest_size(table, tally) + trailer_entries.size))
        return;

    struct encoder encoder = {writer->bytes, writer->big_endian, header->dialect.length_unit,
                              tally};
    put_word(&encoder, GCDA_MAGIC);
    put_word(&encoder, header->version);
    put_word(&encoder, header->stamp);
    if (header->dialect.has_checksum)
        put_word(&encoder, header->checksum = table->checksum);
    put_word(&encoder, TAG_SUMMARY);
    put_word(&encoder, length_of(&encoder, SUMMARY_SIZE));
    put_word(&encoder, subject.runs);
    put_word(&encoder, subject.sum_max);

    subject.records_offset = (size_t)(encoder.next - writer->bytes);
    for (struct table_walk walk = table_walk(table); table_next(&walk);)
        put_function(&encoder, &walk.function, table->kinds);
    put_word(&encoder, 0);
    subject.size = writer->size = (size_t)(encoder.next - writer->bytes);
    trailer_write(writer, &subject, trailer_entries);
}
