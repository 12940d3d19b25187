/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/scale.h"

#include "counts/repair.h"

static int64_t scaled(int64_t count, struct ratio ratio)
{
    __int128 product = (__int128)count * ratio.numerator;
    product += (count < 0 ? -ratio.denominator : ratio.denominator) / 2;
    if (ratio.denominator > 1)
        product /= ratio.denominator;
    return product > INT64_MAX ? INT64_MAX : product < INT64_MIN ? INT64_MIN : (int64_t)product;
}

static void scale_counts(struct object *object, struct ratio ratio)
{
    struct tally *tally = &object->tally;
    const uint32_t *start = tally->shape.start;
    for (unsigned kind = 0; tally->words && counter_is_sum(kind); kind++) {
        /* That values were dropped stays true, however small the ratio. */
        uint32_t step = counter_has_values(kind) ? TOPN_WORDS : 1;
        for (uint32_t i = start[kind]; i < start[kind + 1]; i += step)
            if (tally->words[i])
                tally->words[i] = scaled(tally->words[i], ratio);
    }
    for (size_t i = 0; i < tally->value_count; i++)
        tally->values[i].count = scaled(tally->values[i].count, ratio);
    tally_normalise(tally);
    object->summary.sum_max = scaled(object->summary.sum_max, ratio);
}

void scale_by_weight(struct object *object, int64_t weight)
{
    struct ratio ratio = {weight, 1};
    scale_counts(object, ratio);
    object->summary.runs = scaled(object->summary.runs, ratio);
}

void scale_by_ratio(struct object *object, struct ratio ratio, struct scratch *scratch)
{
    scale_counts(object, ratio);
    if (object->has_graphs && ratio.numerator % ratio.denominator)
        repair_complete(&object->table, &object->tally, scratch);
}
