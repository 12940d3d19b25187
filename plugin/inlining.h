/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Markers make a function look larger to the inliner than it is, and a call that stays costs a
 * counter of its own. */
#ifndef ARCTALLY_PLUGIN_INLINING_H
#define ARCTALLY_PLUGIN_INLINING_H

namespace arctally {

/* Only after early inlining, on which the .gcda's shape depends. */
void raise_inlining_limits();

} // namespace arctally

#endif
