/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The log that a process keeps in its .dyn once it has called arctally_label.
 *
 * The file's counts stay those of the whole run. The log only says how to share them out: each
 * "cut" lists the words of the shards that have changed since the cut before, and names the label
 * that counts from then on. What precedes the first cut belongs to the label in the file's
 * identity. docs/dyn-format.md has the bytes. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_LABEL_LOG_H
#define ARCTALLY_FORMAT_LABEL_LOG_H

#include "base/writer.h"

/* These numbers are stored. */
enum cut_cause {
    CUT_FOR_LABEL,
    CUT_FOR_FLUSH,
    CUT_FOR_RESET, /* Drops its own changes, and those of the cuts since the last flush. */
    CUT_CAUSES
};

/* In a live file the log follows its size, which is written last. */
enum { LABEL_LOG_SIZE_BYTES = 8 };

/* Writing:
 *
 *     label_log_write_head(writer, own_label);                       once
 *     size_t start = label_log_begin_cut(writer, cause, label);
 *     for each shard that has changed:
 *         label_log_begin_shard(writer, number, cell, holds_bits);
 *         for each word that has changed: label_log_write_change(writer, step, difference);
 *         label_log_end_shard(writer);
 *     segment_finish(writer, start);
 */
void label_log_write_head(struct writer *writer, const char *own_label);
size_t label_log_begin_cut(struct writer *writer, enum cut_cause cause, const char *label);

#define LABEL_LOG_NO_CELL UINT64_MAX

/* Shards are numbered from 0, in the order in which the log first names them. One is listed
 * with no changes if only its cell is new. `holds_bits` marks the shard to which cuts move bits. */
void label_log_begin_shard(struct writer *writer, uint64_t number, uint64_t cell, bool holds_bits);

/* `step` leads from the last changed word to this one. The first is word step - 1. */
static inline void label_log_write_change(struct writer *writer, uint64_t step, uint64_t difference)
{
    writer_varint(writer, step);
    writer_signed(writer, (int64_t)difference);
}

static inline void label_log_end_shard(struct writer *writer)
{
    writer_varint(writer, 0);
}

/* Reading. Errors go to the cursor. */

/* Returns the process's own label: its ARCTALLY_LABEL. */
const char *label_log_read_head(struct cursor *log);

struct label_cut {
    enum cut_cause cause;
    const char *label;
    struct cursor shards;
};

bool label_log_next_cut(struct cursor *log, struct label_cut *cut);

struct shard_changes {
    uint64_t number, cell;
    bool holds_bits;
    uint64_t word, difference; /* Set by label_log_next_change. The difference wraps. */
};

/* Read all of a shard's changes before the next shard. A word at or past `words` is an error. */
bool label_log_next_shard(struct cursor *shards, struct shard_changes *changes);
bool label_log_next_change(struct cursor *shards, uint64_t words, struct shard_changes *changes);

#endif
