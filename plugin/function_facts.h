/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the .gcno leaves out of a function: its calls, and which block each value site is in. */
#ifndef ARCTALLY_PLUGIN_FUNCTION_FACTS_H
#define ARCTALLY_PLUGIN_FUNCTION_FACTS_H

#include "plugin/decisions.h"

namespace arctally {

/* GCC gives each top-N site three words. */
const uint32_t gcc_site_words = 3;

struct call_site {
    uint32_t block;
    const char *file; /* May be null. */
    uint32_t line;
    notes_call_kind kind;
    std::string callee;
    uint32_t site;
};

struct function_facts {
    std::vector<call_site> calls;
    std::vector<uint32_t> blocks_ending_with_call;
    std::vector<uint32_t> site_blocks[COUNTER_KINDS]; /* By the number of the site. */
    std::vector<decision_site> decisions;
    uint32_t profile_id = 0; /* 0 if no indirect call is to record the function. */
    bool is_public = false;
};

/* Before the `profile` pass. */
void start_collecting_facts();

/* The facts of the function that has this array of arc counters, or null. */
const function_facts *find_facts(tree arcs);

/* Whether the inliner must see GCC's own counters, and so decide as it does for libgcov. Its
 * choices steer branches on __builtin_constant_p. They also decide which object counts a call to an
 * inline function, which shows in a coverage report on one object. */
bool must_inline_as_libgcov();

} // namespace arctally

#endif
