/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Records which blocks of GCC's flow graphs end in a decision that someone wrote.
 *
 * The tests are judged early, before any optimisation changes their shape. GCC instruments later,
 * when inlining may have copied them, and they are then known by their locations. */
#ifndef ARCTALLY_PLUGIN_DECISIONS_H
#define ARCTALLY_PLUGIN_DECISIONS_H

#include "plugin/notes_file.h"

namespace arctally {

/* A function has just gone into SSA form. */
void judge_tests(function *fun);

struct decision_site {
    uint32_t block;
    uint32_t line, column, ordinal;
    std::vector<uint32_t> outcomes; /* As in struct decision. */
};

/* GCC has just instrumented the function. */
std::vector<decision_site> find_decisions(function *fun);

/* The NOTES_DECISIONS entry, which is empty for a language whose tests cannot be judged. */
std::string encode_decisions(const std::vector<decision_site> &decisions,
                             const noted_function &noted);

} // namespace arctally

#endif
