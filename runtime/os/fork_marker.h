/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Finds a child that was forked by a raw system call, and so counts on in its parent's mapped
 * files.
 *
 * The marker is a private page that a process writes when it begins: at its start, and in each
 * child that our fork handler sees. Any other child goes on sharing the page with its parent, and
 * the kernel can say whether a page is shared. Async-signal-safe; the caller has blocked signals.
 */
#ifndef ARCTALLY_RUNTIME_OS_FORK_MARKER_H
#define ARCTALLY_RUNTIME_OS_FORK_MARKER_H

#include <stdbool.h>

/* As large as any page. It must start at a page's start. */
struct fork_marker {
    volatile char bytes[64 * 1024];
};

static inline void fork_marker_claim(struct fork_marker *marker)
{
    marker->bytes[0] = 1;
}

/* False if there is no such child, and if the kernel does not tell. A child that is on its way to
 * our handler looks the same, so this waits a little before it says yes. */
bool fork_marker_is_shared(const struct fork_marker *marker);

#endif
