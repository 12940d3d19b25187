/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts a function's profile id just before its first instruction (ABI_TAG). An indirect call site
 * can then tell what it calls, and no function needs GCC's test in its prologue. */
#ifndef ARCTALLY_PLUGIN_TAG_H
#define ARCTALLY_PLUGIN_TAG_H

#include "plugin/gcc.h"

namespace arctally {

void request_tag(tree function, uint32_t profile_id);

/* Has GCC print the tag, if one was requested. Call it just before the function is written out. */
void prepare_tag(function *fun);

} // namespace arctally

#endif
