/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program that sets the base of %gs would make the counts of its executable land in its own
 * memory. The runtime sees libc's functions for that, and this shows it the instructions. */
#ifndef ARCTALLY_PLUGIN_GS_WRITES_H
#define ARCTALLY_PLUGIN_GS_WRITES_H

#include "plugin/gcc.h"

namespace arctally {

/* Puts a call to the runtime before each wrgsbase, and each system call that an asm makes. For
 * x86-64. */
void announce_gs_writes(function *fun);

} // namespace arctally

#endif
