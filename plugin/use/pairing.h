/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the blocks of a function as it was profiled with its blocks as they are now.
 *
 * Blocks that are unique by their contents are paired first. From each pair the pairing spreads
 * along the arcs, and then along the order of the source. That is done with the strict hashes, then
 * with the loose ones, and last for edited blocks that stand where an old one stood. */
#ifndef ARCTALLY_PLUGIN_USE_PAIRING_H
#define ARCTALLY_PLUGIN_USE_PAIRING_H

#include "plugin/use/current_function.h"

namespace arctally {

const uint32_t unpaired = UINT32_MAX;
/* The partner of an old block that was found again in another function. */
const uint32_t paired_elsewhere = UINT32_MAX - 1;

/* One form of a function. Empty blocks come and go with the layout of the source, so they are never
 * paired, and a way out of a block leads past them. */
struct linked_graph {
    struct way {
        uint32_t arc, to;
    };

    struct block {
        uint32_t signature = 0;
        std::vector<way> ways;         /* For its real arcs. */
        std::vector<uint32_t> sources; /* The blocks that have a way to it. */
        uint32_t fake_entry = unpaired, fake_exit = unpaired; /* Arcs. */
        uint32_t partner = unpaired;
    };

    linked_graph(const graph &shape, const uint32_t *signatures);

    bool is_empty(uint32_t number) const
    {
        return number > GRAPH_EXIT && !blocks[number].signature && blocks[number].ways.size() == 1;
    }

    std::vector<block> blocks;
};

struct pairing {
    linked_graph then, now;
    double similarity; /* From 0 to 1. A pair by place alone counts half. */

    /* Whether the block and its partner make the same two-way test, or opposite ones. */
    bool tests_alike(uint32_t block_now) const;

    /* For such a block: the partner's way that is taken for the same values as this one. */
    size_t way_then(uint32_t block_now, size_t way_now) const;
};

pairing pair_blocks(linked_graph then, linked_graph now);

/* For a function that may be made of some of the blocks of `then`. The entries are not paired, and
 * the similarity is the share of `now` that was found. */
pairing pair_extracted_blocks(linked_graph then, linked_graph now);

} // namespace arctally

#endif
