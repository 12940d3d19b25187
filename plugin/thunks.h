/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A thunk adjusts `this` for a second base class, and has one counter, at its entry. When GCC both
 * uses a profile and instruments, it gives the thunk's blocks no count, and then calls the profile
 * corrupt. */
#ifndef ARCTALLY_PLUGIN_THUNKS_H
#define ARCTALLY_PLUGIN_THUNKS_H

namespace arctally {

/* For such a build: has GCC accept its thunks, and gives their blocks the entry's count. */
void start_repairing_thunks();

} // namespace arctally

#endif
