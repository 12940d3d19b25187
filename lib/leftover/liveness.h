/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Whether a leftover's process has ended, by other signs than its lock. Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_LIVENESS_H
#define ARCTALLY_LEFTOVER_LIVENESS_H

#include "format/identity.h"

enum liveness { PROCESS_HAS_ENDED, PROCESS_IS_RUNNING, PROCESS_IS_OUT_OF_SIGHT };

/* A free lock is not always proof. On overlayfs and FUSE a mapping does not keep it, so a program
 * that closes all its descriptors loses it. This looks for the file among the process's mappings.
 */
enum liveness liveness_of(const struct identity *identity, const char *path,
                          struct scratch *scratch);

#endif
