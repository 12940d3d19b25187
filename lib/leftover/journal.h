/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Notes in a leftover how far its counts have reached each .gcda, so that they arrive exactly once
 * wherever the deliverer is killed.
 *
 * An entry is written before the step that it announces, and says how to tell afterwards whether
 * the step happened (format/dyn_targets.h). The evidence lies in the leftover or in its own
 * temporary file, so other processes may go on adding to the .gcda meanwhile. Only the leftover's
 * process, or whoever has taken it, may write. Functions return 0 or an errno value.
 * Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_JOURNAL_H
#define ARCTALLY_LEFTOVER_JOURNAL_H

#include "format/dyn_targets.h"
#include "store/replace.h"

/* The caller fills in the first group, and zeroes the rest. */
struct journal {
    int fd; /* The leftover. */
    uint64_t file_id, offset;
    size_t count;
    const char *const *paths; /* Of the .gcda files. */
    struct scratch *scratch;

    struct dyn_journal_entry *entries; /* After journal_read, each `stage` is the truth. */
    /* Once a copy has needed them: the entries in the file, and a file in memory to copy from. */
    uint8_t *mapping;
    size_t mapping_size;
    int source_fd;
};

/* Reads the entries, and finds out which of the announced steps happened. With `will_write`, it
 * withdraws the others, whose evidence the next steps would destroy. */
int journal_read(struct journal *journal, bool will_write);

/* The descriptor stays open. */
void journal_close(struct journal *journal);

/* The temporary file of this leftover in the folder of a .gcda. Null when memory has run out. */
const char *journal_temporary(uint64_t file_id, const char *gcda_path, struct scratch *scratch);

/* One target on its way to a stage. */
struct journal_task {
    struct journal *journal;
    size_t target;
    enum delivery_stage stage;
};

/* For struct replacement, with a journal_task for its observer. */
int journal_observe(void *task, enum replace_step step, struct span contents);

/* Writes at most one page at the start of a locked .gcda that was just opened. After a failure, it
 * is as if nothing had been written. */
int journal_write_start(const struct journal_task *task, int fd, struct span bytes);

#endif
