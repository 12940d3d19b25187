/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/tally.h"

#include <string.h>

int64_t *tally_words(struct tally *tally, struct scratch *scratch)
{
    if (!tally->words)
        tally->words = SCRATCH_ARRAY(scratch, int64_t, tally_size(tally));
    return tally->words;
}

bool tally_reserve_values(struct tally *tally, size_t more, struct scratch *scratch)
{
    if (tally->value_capacity - tally->value_count >= more)
        return true;
    size_t capacity = 2 * tally->value_count + more;
    struct tally_value *values = SCRATCH_ARRAY(scratch, struct tally_value, capacity);
    if (!values)
        return false;
    if (tally->value_count)
        memcpy(values, tally->values, tally->value_count * sizeof *values);
    tally->values = values;
    tally->value_capacity = capacity;
    return true;
}

bool tally_append(struct tally *tally, struct tally_value value, struct scratch *scratch)
{
    if (!tally_reserve_values(tally, 1, scratch))
        return false;
    tally->values[tally->value_count++] = value;
    return true;
}

static void sift_down(struct tally_value *heap, size_t count, size_t hole, struct tally_value value)
{
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        if (child + 1 < count && tally_value_precedes(&heap[child], &heap[child + 1]))
            child++;
        if (!tally_value_precedes(&value, &heap[child]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = value;
}

/* A heapsort, because qsort may call malloc. */
void tally_sort_values(struct tally_value *values, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && !tally_value_precedes(&values[sorted], &values[sorted - 1]))
        sorted++;
    if (sorted >= count)
        return;

    for (size_t i = count / 2; i-- > 0;)
        sift_down(values, count, i, values[i]);
    while (count-- > 1) {
        struct tally_value last = values[count];
        values[count] = values[0];
        sift_down(values, count, 0, last);
    }
}

/* Sums the repeats in sorted values, and leaves out those that come to nothing. */
static void squeeze(struct tally *tally)
{
    size_t kept = 0;
    for (size_t i = 0; i < tally->value_count;) {
        struct tally_value sum = tally->values[i++];
        for (; i < tally->value_count && !tally_value_precedes(&sum, &tally->values[i]); i++)
            sum.count = count_add(sum.count, tally->values[i].count);
        if (sum.count)
            tally->values[kept++] = sum;
    }
    tally->value_count = kept;
}

void tally_normalise(struct tally *tally)
{
    tally_sort_values(tally->values, tally->value_count);
    squeeze(tally);
}

struct tally_value *tally_site(const struct tally *tally, uint32_t word, size_t *count)
{
    size_t low = 0;
    for (size_t high = tally->value_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (tally->values[middle].word < word)
            low = middle + 1;
        else
            high = middle;
    }
    size_t end = low;
    while (end < tally->value_count && tally->values[end].word == word)
        end++;
    *count = end - low;
    return *count ? &tally->values[low] : NULL;
}

bool tally_is_empty(const struct tally *tally)
{
    if (tally->words)
        for (uint32_t i = 0; i < tally_size(tally); i++)
            if (tally->words[i])
                return false;
    return tally->value_count == 0;
}
