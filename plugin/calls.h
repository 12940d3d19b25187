/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What can be known of a call from the bodies in this object. */
#ifndef ARCTALLY_PLUGIN_CALLS_H
#define ARCTALLY_PLUGIN_CALLS_H

#include "plugin/gcc.h"

namespace arctally {

/* The function whose body will run, or one that the language says is the same; else null. */
cgraph_node *known_callee(function *fun, const gimple *statement);

/* Says whether a function has some property provided that certain callees do, and lists those. */
using property_test = bool (*)(cgraph_node *node, std::vector<cgraph_node *> &callees);

/* The functions of this object that have it. */
std::vector<cgraph_node *> functions_with_property(property_test test, bool allow_recursion);

} // namespace arctally

#endif
