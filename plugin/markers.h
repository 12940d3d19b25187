/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A marker stands where GCC updated a counter, until place.cc decides what to count.
 *
 * It is a volatile asm that touches no memory. So the optimisers keep it on the paths where it
 * belongs, copy it with its block, and otherwise work as if it were not there. */
#ifndef ARCTALLY_PLUGIN_MARKERS_H
#define ARCTALLY_PLUGIN_MARKERS_H

#include "plugin/flow.h"
#include "plugin/gcc.h"

namespace arctally {

/* Each is the letter that stands for it in the asm. */
enum class operation : char {
    count = 'c',
    first_run = 'f',
    /* These have a value. */
    add = 'a',
    set_bits = 'b',
    pow2 = 'p',
    interval = 'v',
    topn = 't',
    indirect = 'i',
    sampled_topn = 'T',
    sampled_indirect = 'I',
};

struct marker {
    operation what;
    bool avoid_gs;
    gcc_counter counter;
    tree value;
};

gasm *build_marker(const marker &marked);

bool is_marker(const gimple *statement);
marker read_marker(const gimple *statement);

} // namespace arctally

#endif
