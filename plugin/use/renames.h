/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds renamed functions: pairs those that have no counts with those that their unit has lost. */
#ifndef ARCTALLY_PLUGIN_USE_RENAMES_H
#define ARCTALLY_PLUGIN_USE_RENAMES_H

#include "plugin/use/current_function.h"

#include <set>

namespace arctally {

struct newcomer {
    const current_function *function;
    /* The signature_of_call of what was called where it is called now. */
    std::set<uint32_t> former_callees;
};

/* For each newcomer, the number of a vanished function or -1. A pair has much the same blocks and
 * calls, or fewer of them and the same caller. The work has a fixed limit, and the hottest
 * functions are tried first. */
std::vector<int> find_renames(const std::vector<newcomer> &newcomers,
                              const std::vector<const portable_function *> &vanished);

} // namespace arctally

#endif
