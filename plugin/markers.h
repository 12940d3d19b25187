/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A marker stands where GCC updated a counter, until place.cc decides what to count.
 *
 * It is a call to an internal function of GCC's, which has a side effect but no size, and touches
 * no memory. So the optimisers keep it on the paths where it belongs, copy it with its block, and
 * otherwise work as if it were not there. */
#ifndef ARCTALLY_PLUGIN_MARKERS_H
#define ARCTALLY_PLUGIN_MARKERS_H

#include "plugin/flow.h"
#include "plugin/gcc.h"

namespace arctally {

enum class operation {
    count,
    first_run,
    /* These have a value. */
    add,
    set_bits,
    pow2,
    interval,
    topn,
    indirect,
    sampled_topn,
    sampled_indirect,
};

/* What was asked of the object that a marker came from. With -flto, objects may differ. */
enum counting_style : unsigned {
    style_fast = 1,
    style_avoids_gs = 2,
    style_coverage = 4, /* Every count must be in memory at once, in case the program crashes. */
};

struct marker {
    operation what;
    unsigned style; /* Bits of counting_style. */
    gcc_counter counter;
    tree value;
};

gimple *build_marker(const marker &marked);

bool is_marker(const gimple *statement);
marker read_marker(const gimple *statement);

/* GCC's mod/ref analysis overlooks a marker's side effect, and would let calls to the function be
 * dropped or merged. A guard is a volatile asm that prevents this. The inliner would count it, so
 * it is added only once functions have been measured. Does nothing if there is no marker. */
void add_guard(function *fun);
void remove_guards(function *fun);

} // namespace arctally

#endif
