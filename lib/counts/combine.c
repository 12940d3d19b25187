/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/combine.h"

#include <string.h>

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
    if (!tally_reserve_values(into, from->value_count, scratch))
        return false;

    size_t mine = into->value_count;
    into->value_count += from->value_count;
    for (size_t theirs = from->value_count; theirs > 0;) {
        struct tally_value *slot = &into->values[mine + theirs - 1];
        if (mine > 0 && tally_value_precedes(&from->values[theirs - 1], &into->values[mine - 1])) {
            *slot = into->values[--mine];
        } else {
            *slot = from->values[--theirs];
            slot->count = negate ? negated(slot->count) : slot->count;
        }
    }
    tally_normalise(into);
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

int64_t tally_largest_arc(const struct tally *tally)
{
    int64_t largest = 0;
    if (tally->words)
        for (uint32_t i = 0; i < tally->shape.start[COUNTER_ARCS + 1]; i++)
            if (tally->words[i] > largest)
                largest = tally->words[i];
    return largest;
}
