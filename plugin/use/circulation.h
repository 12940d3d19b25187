/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes counts balance at the least cost: as much must enter each node as leaves it.
 *
 * Each arc has a count that it would like, and a price for each unit that it gets more or less.
 * This is a minimum-cost flow with convex costs, solved by successive shortest paths. */
#ifndef ARCTALLY_PLUGIN_USE_CIRCULATION_H
#define ARCTALLY_PLUGIN_USE_CIRCULATION_H

#include <cstdint>
#include <vector>

namespace arctally {

/* How dear it is to change a count, from the cheapest. */
enum class trust {
    follows,   /* It only passes on what comes. */
    estimated, /* GCC's guess, for new code. */
    /* From the profile. It gives way by an eighth, to leave room for new code, and no further
     * unless other measured counts contradict it. */
    measured,
    escape, /* A call that does not return. It would swallow any contradiction, so it is dearest. */
};

struct wanted_arc {
    uint32_t from, to;
    int64_t count; /* Not negative. */
    trust level;
};

/* Changes the counts. An arc that wants some count keeps at least `least` of it, at any price.
 * False if they cannot balance, or if that would take more than `work_limit` steps. */
bool circulate(std::vector<wanted_arc> &arcs, uint32_t node_count, int64_t least,
               uint64_t work_limit);

} // namespace arctally

#endif
