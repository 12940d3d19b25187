/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The result of fitting a profile to a unit. */
#ifndef ARCTALLY_PLUGIN_USE_FIT_H
#define ARCTALLY_PLUGIN_USE_FIT_H

#include "plugin/use/lookup.h"
#include "plugin/use/transfer.h"

namespace arctally {

struct function_fit {
    transfer carried; /* With no counts, the function is left to GCC's estimates. */
    profiled_form donor =
        {}; /* The first to give it counts. Null if they are only scaled guesses. */
    int64_t first_run = 0;
    uint32_t portable_id = 0; /* By which indirect calls know it. 0 if none does. */
    /* It is new, and has a loop that would count as cold if it were inlined into its callers. */
    bool forbids_inlining = false;
    std::vector<fit_use> uses;

    bool has_counts() const { return !carried.counts.empty(); }
    bool is_exact() const { return has_counts() && carried.share == FIT_EXACT; }
};

struct unit_fit {
    std::vector<function_fit> functions;
    gcda_summary summary = {};
};

} // namespace arctally

#endif
