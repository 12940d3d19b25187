/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps an outdated value profile from causing a warning, and so with -Werror a failed build.
 *
 * GCC copies a call of memcpy or its kin for the size that it usually had. If the buffer has shrunk
 * since, it would warn of that copy, which nobody wrote and which never runs. */
#ifndef ARCTALLY_PLUGIN_USE_SIZE_WARNINGS_H
#define ARCTALLY_PLUGIN_USE_SIZE_WARNINGS_H

#include "plugin/gcc.h"

namespace arctally {

/* After GCC's `profile` pass. */
void silence_specialised_calls(function *fun);

} // namespace arctally

#endif
