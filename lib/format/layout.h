/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The layout of a block of counters: what each word counts, in GCC's terms.
 *
 * The plugin writes layouts and derive.h reads them. All numbers are varints but the ids.
 *
 *     layout    LAYOUT_FORMAT, number of objects, the u64 id of each, records to the end
 *     record    either: words << 1 | LAYOUT_SLOT, target
 *               or:     words << 1, blob of a routine
 *     routine   number of nodes, number of chords, the chords,
 *               a tree arc for each node from the last to node 1
 *     chord     from << 2 | flags, to, [targets]
 *     tree arc  distance to the parent node << 1 | LAYOUT_TO_PARENT, targets
 *     target    signed distance from the last target's word << 2 | flags, [object]
 *
 * Records take the block's words in order. A slot's words are GCC's own, from the target on, or one
 * abi_site. A routine is a function after inlining, as a flow graph in which only the chords have
 * words; the count of each arc is added to its targets. Each record starts at word 0 of object 0.
 */
#ifndef ARCTALLY_FORMAT_LAYOUT_H
#define ARCTALLY_FORMAT_LAYOUT_H

#include "base/cursor.h"

/* A block of counters that the linker keeps together, with its layout. */
struct counter_unit {
    uint32_t first_word, words; /* Its place among a shard's counters. */
    struct span layout;
};

enum { LAYOUT_FORMAT = 1 };

enum { LAYOUT_SLOT = 1 };

enum {
    LAYOUT_HAS_TARGETS = 1,
    /* Its word counts down from 0, and the word after holds the time of the first count. */
    LAYOUT_STAMPED = 2,
};

enum { LAYOUT_TO_PARENT = 1 };

enum {
    LAYOUT_NEW_OBJECT = 1,
    LAYOUT_MORE_TARGETS = 2, /* In a routine. */
    LAYOUT_HOLDS_BITS = 2,   /* In a slot: its words combine by `or`. */
};

#endif
