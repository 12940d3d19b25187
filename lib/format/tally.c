/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "format/tally.h"

#include <string.h>

int64_t *tally_words(struct tally *tally, struct scratch *scratch)
{
    if (!tally->words)
        tally->words = SCRATCH_ARRAY(scratch, int64_t, tally_size(tally));
    return tally->words;
}

static bool reserve_values(struct tally *tally, size_t more, struct scratch *scratch)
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
    if (!reserve_values(tally, 1, scratch))
        return false;
    tally->values[tally->value_count++] = value;
    return true;
}

static bool precedes(const struct tally_value *a, const struct tally_value *b)
{
    return a->word != b->word ? a->word < b->word : a->value < b->value;
}

static void sift_down(struct tally_value *heap, size_t count, size_t hole, struct tally_value value)
{
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        if (child + 1 < count && precedes(&heap[child], &heap[child + 1]))
            child++;
        if (!precedes(&value, &heap[child]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = value;
}

/* A heapsort, because qsort may call malloc. */
void tally_sort_values(struct tally_value *values, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && !precedes(&values[sorted], &values[sorted - 1]))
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
        for (; i < tally->value_count && !precedes(&sum, &tally->values[i]); i++)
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

static int64_t negated(int64_t count)
{
    return count == INT64_MIN ? INT64_MAX : -count;
}

/* Merges from the back, so that it needs no second array. */
static bool merge_values(struct tally *into, const struct tally *from, bool negate,
                         struct scratch *scratch)
{
    if (!from->value_count)
        return true;
    if (!reserve_values(into, from->value_count, scratch))
        return false;

    size_t mine = into->value_count;
    into->value_count += from->value_count;
    for (size_t theirs = from->value_count; theirs > 0;) {
        struct tally_value *slot = &into->values[mine + theirs - 1];
        if (mine > 0 && precedes(&from->values[theirs - 1], &into->values[mine - 1])) {
            *slot = into->values[--mine];
        } else {
            *slot = from->values[--theirs];
            slot->count = negate ? negated(slot->count) : slot->count;
        }
    }
    squeeze(into);
    return true;
}

bool tally_add(struct tally *into, const struct tally *from, struct scratch *scratch)
{
    if (from->words) {
        int64_t *words = tally_words(into, scratch);
        if (!words)
            return false;
        const uint32_t *start = into->shape.start;
        for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
            for (uint32_t i = start[kind]; i < start[kind + 1]; i++)
                if (from->words[i]) /* Leaves the pages of code that never ran untouched. */
                    words[i] = count_combine(kind, words[i], from->words[i]);
    }
    return merge_values(into, from, false, scratch);
}

static bool are_equal(const struct tally *a, const struct tally *b)
{
    if (!a->words || !b->words)
        return tally_is_empty(a) && tally_is_empty(b);
    if (a->value_count != b->value_count)
        return false;
    for (size_t i = 0; i < a->value_count; i++) {
        const struct tally_value *x = &a->values[i], *y = &b->values[i];
        if (x->word != y->word || x->value != y->value || x->count != y->count)
            return false;
    }
    return memcmp(a->words, b->words, tally_size(a) * sizeof *a->words) == 0;
}

bool tally_subtract(struct tally *difference, const struct tally *now, const struct tally *before,
                    struct scratch *scratch)
{
    *difference = (struct tally){.shape = now->shape};
    if (are_equal(now, before))
        return true;
    if (!tally_words(difference, scratch) || !tally_add(difference, now, scratch))
        return false;
    if (before->words)
        for (uint32_t i = 0; i < now->shape.start[COUNTER_AVERAGE + 1]; i++)
            if (before->words[i])
                difference->words[i] = count_add(difference->words[i], negated(before->words[i]));
    return merge_values(difference, before, true, scratch);
}

bool tally_is_empty(const struct tally *tally)
{
    if (tally->words)
        for (uint32_t i = 0; i < tally_size(tally); i++)
            if (tally->words[i])
                return false;
    return tally->value_count == 0;
}

int64_t tally_largest_arc(const struct tally *tally)
{
    int64_t largest = 0;
    if (tally->words)
        for (uint32_t i = 0; i < tally->shape.start[COUNTER_ARCS + 1]; i++)
            if (tally->words[i] > largest)
                largest = tally->words[i];
    return largest;
}
