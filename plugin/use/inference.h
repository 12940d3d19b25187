/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives every arc of a changed function a count, from the blocks that were paired.
 *
 * An arc that has a counterpart wants that one's count. Any other wants its share, by GCC's guess,
 * of what reaches its block. circulation.h then settles what these wishes disagree on. */
#ifndef ARCTALLY_PLUGIN_USE_INFERENCE_H
#define ARCTALLY_PLUGIN_USE_INFERENCE_H

#include "plugin/use/pairing.h"

namespace arctally {

/* What counts mean to GCC, in this profile. */
struct count_scale {
    int64_t least = 1; /* With less, a block is taken for one that never runs. */
    int64_t hot = 1;   /* With as much, it is optimised for speed. */
};

/* The counts balance, and none is negative. Empty if that would have taken too long. `calls`
 * is read only if the entries are not paired. */
std::vector<int64_t> infer_counts(const current_function &function, const pairing &pairs,
                                  const portable_function &profiled, count_scale scale,
                                  int64_t calls);

} // namespace arctally

#endif
