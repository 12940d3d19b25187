/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/sum.h"

#include "cli/memory.h"
#include "counts/packed.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_TAIL = 64 };

static bool precedes(const struct tally_value *a, const struct tally_value *b)
{
    return a->word != b->word ? a->word < b->word : a->value < b->value;
}

static int value_order(const void *a, const void *b)
{
    return precedes(b, a) - precedes(a, b);
}

void sum_settle(struct object *sum)
{
    struct tally *tally = &sum->tally;
    struct tally tail = {.value_count = tally->value_count - sum->sorted_values};
    if (tail.value_count) {
        tail.values = xreallocarray(NULL, tail.value_count, sizeof *tail.values);
        memcpy(tail.values, tally->values + sum->sorted_values,
               tail.value_count * sizeof *tail.values);
        qsort(tail.values, tail.value_count, sizeof *tail.values, value_order);
        tally->value_count = sum->sorted_values;
        tally_add(tally, &tail, NULL); /* The room is there. */
        free(tail.values);
    }
    tally_normalise(tally);
    sum->sorted_values = tally->value_count;
}

/* The first of `count` sorted values that does not precede `value`. Inputs are sorted too, and
 * mostly have the same values, so the guess is usually right. */
static size_t place_of(const struct tally_value *values, size_t count, size_t guess,
                       const struct tally_value *value)
{
    if (guess < count && !precedes(&values[guess], value) && !precedes(value, &values[guess]))
        return guess;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (precedes(&values[middle], value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_values(struct object *sum, const struct tally *from)
{
    struct tally *tally = &sum->tally;
    for (size_t i = 0, at = 0; i < from->value_count; i++) {
        const struct tally_value *value = &from->values[i];
        at = place_of(tally->values, sum->sorted_values, at, value);
        if (at < sum->sorted_values && !precedes(value, &tally->values[at])) {
            tally->values[at].count = count_add(tally->values[at].count, value->count);
            at++;
            continue;
        }
        if (tally->value_count == tally->value_capacity) {
            tally->value_capacity += tally->value_capacity / 4 + 8;
            tally->values = xreallocarray(tally->values, tally->value_capacity, sizeof *value);
        }
        tally->values[tally->value_count++] = *value;
    }
    if (tally->value_count - sum->sorted_values > sum->sorted_values / 4 + SHORT_TAIL ||
        (tally->value_count && !sum->sorted_values))
        sum_settle(sum);
}

/* The codecs add the words straight to the sum's, and leave the values to add_values. */
static void add_counts(struct object *sum, const struct object *from, struct sum_memory *memory)
{
    if (!from->tally.words && !from->tally.value_count && !from->packed.size)
        return;
    struct tally view = {sum->tally.shape, .words = tally_words(&sum->tally, &memory->lasting)};
    struct tally words = {from->tally.shape, .words = from->tally.words};
    tally_add(&view, &words, NULL);
    add_values(sum, &from->tally);
    if (!from->packed.size)
        return;
    struct cursor packed = cursor_over(from->packed);
    packed_add(&packed, &view, &memory->passing);
    add_values(sum, &view);
}

static struct object copy_of(const struct object *object, struct sum_memory *memory)
{
    struct object sum = *object;
    sum.table.gcda_path = scratch_text(&memory->lasting, object->table.gcda_path);
    sum.table.directory = scratch_text(&memory->lasting, object->table.directory);
    sum.table.functions = scratch_copy(&memory->lasting, object->table.functions);
    sum.table.notebook = scratch_copy(&memory->lasting, object->table.notebook);
    sum.origin = scratch_text(&memory->lasting, object->origin);
    sum.tally = (struct tally){.shape = object->table.shape};
    sum.packed = (struct span){0};
    sum.sorted_values = 0;
    add_counts(&sum, object, memory);
    return sum;
}

struct object sum_start(const struct object *object, struct sum_memory *memory)
{
    struct object sum = copy_of(object, memory);
    scratch_rewind(&memory->passing, (struct scratch_mark){0});
    return sum;
}

static void move_values(struct tally *to, const struct tally *from, uint32_t word, uint32_t target,
                        struct scratch *scratch)
{
    size_t count;
    const struct tally_value *values = tally_site(from, word, &count);
    for (size_t i = 0; i < count; i++)
        tally_append(to, (struct tally_value){target, values[i].value, values[i].count}, scratch);
}

/* The object's counts, laid out for a table that leaves out no more functions than its own. */
static struct tally reshaped(const struct object *object, const struct table *table,
                             struct scratch *scratch)
{
    struct object from = *object;
    from.tally = (struct tally){from.table.shape, .words = object->tally.words};
    for (size_t i = 0; i < object->tally.value_count; i++)
        tally_append(&from.tally, object->tally.values[i], scratch);
    tally_normalise(&from.tally);
    object_unpack(&from, scratch);

    struct tally tally = {.shape = table->shape};
    for (struct table_walk i = table_walk(&from.table), j = table_walk(table);
         from.tally.words && table_next(&i) && table_next(&j);) {
        for (unsigned kind = 0; kind < COUNTER_KINDS && !function_is_left_out(&i.function);
             kind++) {
            uint32_t old = i.function.first[kind], new = j.function.first[kind];
            memcpy(tally_words(&tally, scratch) + new, from.tally.words + old,
                   i.function.words[kind] * sizeof *tally.words);
            for (uint32_t site = 0; counter_has_values(kind) && site < i.function.words[kind];
                 site += TOPN_WORDS)
                move_values(&tally, &from.tally, old + site, new + site, scratch);
        }
    }
    return tally;
}

static bool has_better_table(const struct object *a, const struct object *b)
{
    if (a->has_graphs != b->has_graphs)
        return a->has_graphs;
    if (a->table_compiled != b->table_compiled)
        return a->table_compiled > b->table_compiled;
    return a->table_hash > b->table_hash;
}

/* Two tables that differ, but are the same build: one has graphs and the other has none, the source
 * was compiled again, or different functions are left out. */
static void add_across_tables(struct object *sum, const struct object *from,
                              struct sum_memory *memory)
{
    struct object both = has_better_table(from, sum) ? object_of_both(from, sum, &memory->passing)
                                                     : object_of_both(sum, from, &memory->passing);
    if (!object_same_table(&both, sum)) {
        object_set_path(&both, sum->table.gcda_path);
        both.origin = sum->origin;
        both.table.stamp = sum->table.stamp;
        both.compiled = sum->compiled;
        both.summary = sum->summary;
        both.tally = reshaped(sum, &both.table, &memory->passing);
        sum_free(sum);
        *sum = copy_of(&both, memory);
    }
    both.tally = reshaped(from, &both.table, &memory->passing);
    add_counts(sum, &both, memory);
}

void sum_add(struct object *sum, const struct object *from, struct sum_memory *memory)
{
    int64_t table_compiled = (has_better_table(from, sum) ? from : sum)->table_compiled;
    if (object_same_table(sum, from))
        add_counts(sum, from, memory);
    else
        add_across_tables(sum, from, memory);
    scratch_rewind(&memory->passing, (struct scratch_mark){0});

    sum->table_compiled = table_compiled;
    sum->summary.runs = count_add(sum->summary.runs, from->summary.runs);
    sum->summary.sum_max = count_add(sum->summary.sum_max, from->summary.sum_max);
    if (object_is_newer(from, sum)) {
        sum->compiled = from->compiled;
        sum->table.stamp = from->table.stamp;
    }
}

void sum_free(struct object *sum)
{
    free(sum->tally.values);
    sum->tally = (struct tally){.shape = sum->table.shape};
}
