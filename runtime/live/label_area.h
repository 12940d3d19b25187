/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The copy of the log of labels in the live file, by which labels survive a kill.
 *
 * It lies in cells that hold no shard, and moves to twice the room when it has outgrown them.
 * Async-signal-safe; it needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_LIVE_LABEL_AREA_H
#define ARCTALLY_RUNTIME_LIVE_LABEL_AREA_H

#include "runtime/live/file.h"

/* Writes what the file lacks of `log`, which only ever grows. If that changes live->labels.offset,
 * a new record must say so. Returns 0 or an errno value. */
int live_save_labels(struct live_file *live, struct span log);

#endif
