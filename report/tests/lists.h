/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Many lists of numbers, end to end in one array. */
#ifndef ARCTALLY_REPORT_TESTS_LISTS_H
#define ARCTALLY_REPORT_TESTS_LISTS_H

#include "labels/map.h"

struct lists {
    size_t *starts; /* Where each list starts, and where the last ends. */
    uint32_t *items;
};

static inline struct numbers list_at(const struct lists *lists, size_t i)
{
    size_t count = lists->starts[i + 1] - lists->starts[i];
    return (struct numbers){count ? lists->items + lists->starts[i] : NULL, count};
}

/* Turns "for each of `count` owners, its numbers" into "for each number below `bound`, its owners",
 * which are in order. It asks for each list twice. */
struct lists lists_invert(struct numbers (*list_of)(void *context, size_t owner), void *context,
                          size_t count, size_t bound);

void lists_free(struct lists *lists);

#endif
