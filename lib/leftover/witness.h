/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Tells whether a folder's .gcda files have been deleted since a run began.
 *
 * The run notes the epoch of one .gcda in each folder, its witness. If there is none, it makes a
 * placeholder: a profile of no runs, which its own counts fill at the end. Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_WITNESS_H
#define ARCTALLY_LEFTOVER_WITNESS_H

#include "format/table.h"

/* Gets the epoch of a .gcda, which is 0 if it has none. Returns 0 or an errno value. */
int witness_read(const char *path, uint64_t *epoch, struct scratch *scratch);

/* 0 if the file whose epoch this was is still there, as far as can be told. Otherwise a time, in
 * nanoseconds since 1970, by which it had been deleted. */
int64_t witness_deleted_by(const char *path, uint64_t epoch, struct scratch *scratch);

/* Makes a placeholder, and any folders above it. EEXIST if another process made the file first. */
int placeholder_make(const char *path, const struct table *table, unsigned timeout_ms,
                     struct scratch *scratch);

/* Opens and locks a placeholder that still holds no run, and passes it to `use`. False if the file
 * is no such thing. */
bool placeholder_use(const char *path, void (*use)(const char *path, int fd, void *argument),
                     void *argument, struct scratch *scratch);

#endif
