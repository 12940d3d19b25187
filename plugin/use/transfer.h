/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Carries the counts and value profiles of one profiled function over to a current one. */
#ifndef ARCTALLY_PLUGIN_USE_TRANSFER_H
#define ARCTALLY_PLUGIN_USE_TRANSFER_H

#include "plugin/use/inference.h"

namespace arctally {

/* A changed function with more blocks, then or now, is left to GCC's estimates. */
const uint32_t matching_block_limit = 20000;

struct transfer {
    /* For each current arc. They balance. Empty if nothing could be carried over. */
    std::vector<int64_t> counts;
    std::vector<portable_site> sites; /* For each current site. */
    uint32_t share = 0;               /* As in a fit_use. */
    double similarity = 0;
    /* For each current block, the signature of its partner or 0. Empty if the fit is exact. */
    std::vector<uint32_t> old_signatures;
    /* For each old block, whether it was found again. Empty if the fit is exact. */
    std::vector<bool> was_found;
};

/* Whether the function is the one that was profiled, in every block. */
bool is_unchanged(const current_function &function, const portable_function &profiled);

/* The sites' values are taken from the scratch. */
transfer transfer_counts(const current_function &function, const portable_function &profiled,
                         count_scale scale, scratch &memory);

/* For a new function that is called `calls` times, and may be made of blocks that its caller has
 * lost. `of_caller` is what the caller got from `profiled`. */
transfer transfer_extracted(const current_function &function, int64_t calls,
                            const portable_function &profiled, const transfer &of_caller,
                            count_scale scale, scratch &memory);

/* GCC's guesses for a new function, as the counts of `calls` calls. */
transfer transfer_guesses(const current_function &function, int64_t calls, count_scale scale,
                          scratch &memory);

/* Adds the counts of another form of the function. */
void add_transfer(transfer &sum, const transfer &more, scratch &memory);

} // namespace arctally

#endif
