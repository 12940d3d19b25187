/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fits a profile to the functions of one unit: decides whose counts each of them gets.
 *
 * A function is looked for by its name in its own unit, then by its name in the others, then among
 * the functions of its unit that have vanished, and last by its contents in the others. */
#ifndef ARCTALLY_PLUGIN_USE_FITTING_H
#define ARCTALLY_PLUGIN_USE_FITTING_H

#include "plugin/use/lookup.h"
#include "plugin/use/transfer.h"

namespace arctally {

struct function_fit {
    transfer carried; /* With no counts, the function is left to GCC's estimates. */
    int64_t first_run = 0;
    uint32_t portable_id = 0; /* By which indirect calls know it. 0 if none does. */
    /* It is new, and has a loop that would count as cold if it were inlined into its callers. */
    bool must_stay_apart = false;
    std::vector<fit_use> uses;

    bool has_counts() const { return !carried.counts.empty(); }
    bool is_exact() const { return has_counts() && carried.share == FIT_EXACT; }
};

struct unit_fit {
    std::vector<function_fit> functions;
    gcda_summary summary = {};
};

/* `source` is the absolute path of the file that is compiled. */
unit_fit fit_unit(const std::vector<current_function> &functions, const std::string &source,
                  profile_lookup &profile, scratch &memory);

} // namespace arctally

#endif
