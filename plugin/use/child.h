/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The forked copy of the compiler that rehearses the `profile` pass and fits the profile. */
#ifndef ARCTALLY_PLUGIN_USE_CHILD_H
#define ARCTALLY_PLUGIN_USE_CHILD_H

#include "plugin/gcc.h"

namespace arctally {

/* What the parent is to do to one function. A node has the same address in both processes. */
struct node_change {
    cgraph_node *node;
    uint32_t portable_id;
    bool forbids_inlining;
};

/* What the child sends back. A failure is a cause with its remedy, and then the rest is empty. */
struct child_report {
    std::string failure, gcda, fit_record;
    std::vector<node_change> changes;
};

/* Waits for the child, which overwrites the file `temporary`. */
child_report fit_in_child(opt_pass *profile_pass, portable_file &profile, scratch &memory,
                          const std::string &temporary);

/* The failure of a write to that file. */
std::string describe_unwritable(const std::string &temporary);

} // namespace arctally

#endif
