/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A function of the unit that is being compiled, as GCC's `profile` pass is about to see it.
 *
 * This header, and all in this folder that fits a profile to it, includes none of GCC's. */
#ifndef ARCTALLY_PLUGIN_USE_CURRENT_FUNCTION_H
#define ARCTALLY_PLUGIN_USE_CURRENT_FUNCTION_H

#include "plugin/format.h"

#include <vector>

namespace arctally {

/* What GCC guesses of a block when it has no profile. */
struct block_estimate {
    double frequency = 1;     /* For each call of the function. */
    uint32_t loop_header = 0; /* Of the innermost loop around it, or GRAPH_ENTRY. */
    uint32_t loop_depth = 0;
};

struct local_call {
    uint32_t block;
    uint32_t callee; /* Its number among the unit's functions. */
};

struct current_function {
    std::string name;
    uint32_t flags = 0; /* PORTABLE_PUBLIC, PORTABLE_SHARED and PORTABLE_INCLUDED. */
    bool is_address_taken = false, is_in_system_header = false;
    uint32_t ident = 0, lineno_checksum = 0, cfg_checksum = 0;

    std::vector<graph_arc> arcs;           /* Sorted by `from`. */
    std::vector<double> probabilities;     /* GCC's guess, for each arc. */
    std::vector<uint32_t> signatures;      /* For each block. */
    std::vector<block_estimate> estimates; /* For each block. */
    std::vector<portable_site> sites;      /* Only their kinds and blocks are set. */
    std::vector<local_call> calls;

    /* Whether it may be called other than by name from this unit. */
    bool has_unseen_callers() const
    {
        return is_address_taken || (flags & PORTABLE_PUBLIC && !(flags & PORTABLE_SHARED));
    }

    /* It points into `arcs`, and must not be written to. */
    graph shape() const
    {
        return {uint32_t(signatures.size()),
                uint32_t(arcs.size()),
                const_cast<graph_arc *>(arcs.data()),
                nullptr,
                {}};
    }
};

/* The sum of the counts that enter each block. For the entry, it is of those that leave it. */
inline std::vector<int64_t> block_counts(const graph &shape, const int64_t *arc_counts)
{
    std::vector<int64_t> counts(shape.block_count);
    for (uint32_t i = 0; i < shape.arc_count; i++) {
        const graph_arc &arc = shape.arcs[i];
        counts[arc.to] = count_add(counts[arc.to], arc_counts[i]);
        if (arc.from == GRAPH_ENTRY)
            counts[GRAPH_ENTRY] = count_add(counts[GRAPH_ENTRY], arc_counts[i]);
    }
    return counts;
}

} // namespace arctally

#endif
