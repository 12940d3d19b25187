/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A barrier is a statement that control may enter and not leave, or leave and not have entered:
 * a call that may exit, throw, fork or longjmp. No count can be derived across one. */
#ifndef ARCTALLY_PLUGIN_BARRIERS_H
#define ARCTALLY_PLUGIN_BARRIERS_H

#include "plugin/gcc.h"

namespace arctally {

bool is_barrier(function *fun, gimple *statement);

/* Blocks where a thread may circle for ever: one in each cycle that has no way out. */
std::vector<basic_block> endless_blocks(function *fun);

bool has_loops(function *fun);

/* Finds the functions of this object that always return, so that calls to them are no barriers.
 * A coverage build leaves out those that loop or recurse, since a test may be killed in one. */
void find_returning_functions();

/* The same for one function, which after optimisation may have lost the barriers it had. */
void note_always_returns(function *fun);

} // namespace arctally

#endif
