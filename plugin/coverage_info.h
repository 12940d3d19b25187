/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What GCC built for libgcov: a gcov_info, and a constructor and destructor that hand it over. */
#ifndef ARCTALLY_PLUGIN_COVERAGE_INFO_H
#define ARCTALLY_PLUGIN_COVERAGE_INFO_H

#include "plugin/gcc.h"

namespace arctally {

struct covered_function {
    table_function head;          /* With no graph or notes yet. */
    tree counters[COUNTER_KINDS]; /* GCC's arrays, or null. */
};

struct coverage_info {
    table head; /* With no strings yet. */
    std::vector<covered_function> functions;
};

/* Reads the gcov_info and takes it out of the program. False if no function has counters. */
bool take_coverage_info(coverage_info &info);

/* Removes the constructor and destructor that would hand it to libgcov. */
void remove_registration();

/* In place of that, for an object that must inline as libgcov's does: the two stay, since their
 * size counts in the inliner's budget. They call a function that does not exist until
 * finish_registration empties them. */
void defer_registration();
void finish_registration(function *fun);

} // namespace arctally

#endif
