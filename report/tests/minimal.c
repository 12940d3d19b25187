/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/minimal.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

struct candidate {
    uint32_t label;
    struct numbers gain; /* Its items, less those that were covered when it was last looked at. */
};

struct chooser {
    struct reach *reach;
    uint32_t *takers; /* For each item: how many of the tests in question cover it. */
    struct numbers items;
};

static void count_in(struct chooser *chooser, uint32_t label, int change)
{
    reach_items_of(chooser->reach, label, &chooser->items);
    for (size_t i = 0; i < chooser->items.count; i++)
        chooser->takers[chooser->items.items[i]] += (uint32_t)change;
}

static bool covers_alone(struct chooser *chooser, uint32_t label)
{
    reach_items_of(chooser->reach, label, &chooser->items);
    for (size_t i = 0; i < chooser->items.count; i++)
        if (chooser->takers[chooser->items.items[i]] == 1)
            return true;
    return false;
}

static void drop_covered(const struct chooser *chooser, struct numbers *items)
{
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        items->items[kept] = items->items[i];
        kept += !chooser->takers[items->items[i]];
    }
    items->count = kept;
}

static bool is_better(const struct candidate *a, const struct candidate *b)
{
    return a->gain.count != b->gain.count ? a->gain.count > b->gain.count : a->label < b->label;
}

static void sink(struct candidate *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_better(&heap[child + 1], &heap[child]);
        if (!is_better(&heap[child], &heap[at]))
            return;
        struct candidate moved = heap[at];
        heap[at] = heap[child];
        heap[child] = moved;
    }
}

/* A gain only shrinks, so the best one that is up to date is the best of all. */
static void take_greedily(struct chooser *chooser, struct numbers labels, struct numbers *chosen)
{
    struct scratch scratch = heap_scratch();
    struct candidate *heap = SCRATCH_ARRAY(&scratch, struct candidate, labels.count);
    for (size_t i = 0; i < labels.count; i++) {
        reach_items_of(chooser->reach, labels.items[i], &chooser->items);
        drop_covered(chooser, &chooser->items);
        size_t count = chooser->items.count;
        heap[i] =
            (struct candidate){labels.items[i], {SCRATCH_ARRAY(&scratch, uint32_t, count), count}};
        memcpy(heap[i].gain.items, chooser->items.items, count * sizeof(uint32_t));
    }
    for (size_t i = labels.count; i-- > 0;)
        sink(heap, labels.count, i);
    for (size_t count = labels.count; count && heap->gain.count; sink(heap, count, 0)) {
        size_t before = heap->gain.count;
        drop_covered(chooser, &heap->gain);
        if (heap->gain.count < before)
            continue;
        count_in(chooser, heap->label, 1);
        *APPEND(chosen->items, chosen->count) = heap->label;
        *heap = heap[--count];
    }
    scratch_release(&scratch);
}

static void forget_takers(struct chooser *chooser)
{
    memset(chooser->takers, 0, chooser->reach->item_count * sizeof *chooser->takers);
}

struct numbers choose_minimal(struct reach *reach)
{
    struct chooser chooser = {reach,
                              xcalloc(reach->item_count, sizeof(uint32_t)),
                              {xcalloc(reach->item_count, sizeof(uint32_t)), 0}};
    struct numbers chosen = {0}, others = {0}, ordered = {0};
    for (uint32_t label = 0; label < reach->map->label_count; label++)
        if (reach_is_test(reach, label))
            count_in(&chooser, label, 1);
    for (uint32_t label = 0; label < reach->map->label_count; label++)
        if (reach_is_test(reach, label))
            numbers_add(covers_alone(&chooser, label) ? &chosen : &others, label);

    forget_takers(&chooser);
    size_t essential = chosen.count;
    for (size_t i = 0; i < essential; i++)
        count_in(&chooser, chosen.items[i], 1);
    take_greedily(&chooser, others, &chosen);
    for (size_t i = chosen.count; i-- > essential;) {
        if (covers_alone(&chooser, chosen.items[i]))
            continue;
        count_in(&chooser, chosen.items[i], -1);
        chosen.items[i] = chosen.items[--chosen.count];
    }

    forget_takers(&chooser);
    take_greedily(&chooser, chosen, &ordered);
    free(chosen.items);
    free(others.items);
    free(chooser.takers);
    free(chooser.items.items);
    return ordered;
}
