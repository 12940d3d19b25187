/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Words are pairs of a step, at least 1, and a count; a step of 0 ends them. Values fill the rest,
 * as triples of a step to the site's word, the value and its count. */
#include "counts/packed.h"

/* The place of the word after the one at `place`, counting from 1, or 0 at the end. */
static uint32_t next_place(struct cursor *cursor, const struct tally_shape *shape, uint32_t place)
{
    uint64_t step = cursor_varint(cursor);
    if (step > shape->start[COUNTER_KINDS] - place)
        return cursor_fail(cursor, "a count lies outside its object");
    return step ? place + (uint32_t)step : 0;
}

/* With `words` null it only checks. */
static void read_words(struct cursor *cursor, const struct tally_shape *shape, int64_t *words)
{
    unsigned kind = 0;
    for (uint32_t place = 0; (place = next_place(cursor, shape, place));) {
        int64_t count = cursor_signed(cursor);
        while (place > shape->start[kind + 1])
            kind++;
        if (words)
            words[place - 1] = count_combine(kind, words[place - 1], count);
    }
}

/* `value` holds the one before, and starts with a count of 0. */
static bool next_value(struct cursor *cursor, const struct tally_shape *shape,
                       struct tally_value *value)
{
    if (!cursor_left(cursor))
        return false;
    struct tally_value before = *value;
    uint32_t first = shape->start[COUNTER_TOPN], end = shape->start[COUNTER_INDIRECT + 1];
    value->word += cursor_below(cursor, end - before.word);
    value->value = cursor_signed(cursor);
    value->count = cursor_signed(cursor);
    if (value->word < first || (value->word - first) % TOPN_WORDS || !value->count ||
        (before.count && before.word == value->word && before.value >= value->value))
        cursor_fail(cursor, "a top-N value is out of place");
    return !cursor->error;
}

static void write_words(struct writer *writer, struct cursor *packed, const struct tally *tally)
{
    const struct tally_shape *shape = &tally->shape;
    uint32_t stored = cursor_left(packed) ? next_place(packed, shape, 0) : 0, written = 0;
    for (unsigned kind = 0; kind < COUNTER_KINDS && (stored || tally->words); kind++) {
        for (uint32_t i = shape->start[kind], end = shape->start[kind + 1]; i < end; i++) {
            int64_t count = tally->words ? tally->words[i] : 0;
            if (i + 1 == stored) {
                count = count_combine(kind, cursor_signed(packed), count);
                stored = next_place(packed, shape, stored);
            }
            if (!count)
                continue;
            writer_varint(writer, i + 1 - written);
            writer_signed(writer, count);
            written = i + 1;
        }
    }
    if (written || cursor_left(packed) || tally->value_count)
        writer_varint(writer, 0);
}

static int compare_values(const struct tally_value *a, const struct tally_value *b)
{
    if (a->word != b->word)
        return a->word < b->word ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static void write_values(struct writer *writer, struct cursor *packed, const struct tally *tally)
{
    struct tally_value stored = {0};
    bool has_stored = next_value(packed, &tally->shape, &stored);
    uint32_t word = 0;
    for (size_t i = 0; has_stored || i < tally->value_count;) {
        int order = !has_stored               ? 1
                    : i == tally->value_count ? -1
                                              : compare_values(&stored, &tally->values[i]);
        struct tally_value value = order < 0 ? stored : tally->values[i++];
        if (order == 0)
            value.count = count_add(value.count, stored.count);
        if (order <= 0)
            has_stored = next_value(packed, &tally->shape, &stored);
        if (!value.count)
            continue;
        writer_varint(writer, value.word - word);
        writer_signed(writer, value.value);
        writer_signed(writer, value.count);
        word = value.word;
    }
}

bool packed_write_sum(struct writer *writer, struct span packed, const struct tally *tally)
{
    struct cursor cursor = cursor_over(packed);
    write_words(writer, &cursor, tally);
    write_values(writer, &cursor, tally);
    return !cursor.error && !writer->failed;
}

void packed_write(struct writer *writer, const struct tally *tally)
{
    packed_write_sum(writer, (struct span){0}, tally);
}

bool packed_check(struct cursor *cursor, const struct tally_shape *shape)
{
    if (cursor_left(cursor))
        read_words(cursor, shape, NULL);
    for (struct tally_value value = {0}; next_value(cursor, shape, &value);)
        continue;
    return !cursor->error;
}

/* A sum of many runs soon holds nearly every value, and then takes no more memory. */
static bool add_to_known(struct tally *into, size_t *next, const struct tally_value *value)
{
    for (; *next < into->value_count; ++*next) {
        struct tally_value *known = &into->values[*next];
        if (known->word < value->word ||
            (known->word == value->word && known->value < value->value))
            continue;
        int64_t sum = count_add(known->count, value->count);
        if (known->word != value->word || known->value != value->value || !sum)
            return false;
        known->count = sum;
        return true;
    }
    return false;
}

bool packed_add(struct cursor *cursor, struct tally *into, struct scratch *scratch)
{
    if (!cursor_left(cursor))
        return !cursor->error;
    if (!tally_words(into, scratch))
        return cursor_fail(cursor, "out of memory");
    read_words(cursor, &into->shape, into->words);

    struct tally others = {.shape = into->shape};
    size_t next = 0;
    for (struct tally_value value = {0}; next_value(cursor, &into->shape, &value);)
        if (!add_to_known(into, &next, &value) && !tally_append(&others, value, scratch))
            return cursor_fail(cursor, "out of memory");
    if (!into->value_count && others.value_count) {
        others.words = into->words;
        *into = others;
    } else if (!tally_add(into, &others, scratch)) {
        return cursor_fail(cursor, "out of memory");
    }
    return !cursor->error;
}

int64_t packed_sum_arcs(struct span packed, const struct tally_shape *shape)
{
    if (!packed.size)
        return 0;
    struct cursor cursor = cursor_over(packed);
    int64_t sum = 0;
    uint64_t left = shape->start[COUNTER_ARCS + 1];
    for (uint64_t step; (step = cursor_varint(&cursor)) && step <= left; left -= step)
        sum = count_add(sum, cursor_signed(&cursor));
    return sum;
}
