/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A call that stays costs a counter of its own, and in a library a lookup of the shard. So inlining
 * pays more than in a plain build. */
#ifndef ARCTALLY_PLUGIN_INLINING_H
#define ARCTALLY_PLUGIN_INLINING_H

namespace arctally {

/* Only after early inlining, on which the .gcda's shape depends. A build that uses a profile
 * keeps its limits. */
void raise_inlining_limits();

} // namespace arctally

#endif
