/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces the chosen chords, and the markers that have values, by the code that counts. */
#ifndef ARCTALLY_PLUGIN_LOWER_H
#define ARCTALLY_PLUGIN_LOWER_H

#include "plugin/gcc.h"

namespace arctally {

struct chord_update {
    uint32_t word;
    uint32_t first_runs; /* How many functions its first count starts. Not 0 if it is stamped. */
    tree amount;
};

/* By the placeholder statement that stands where each is to go. */
using chord_updates = std::unordered_map<gimple *, chord_update>;

/* Leaves SSA form to be updated. */
void lower_function(function *fun, const chord_updates &chords, bool avoid_gs);

} // namespace arctally

#endif
