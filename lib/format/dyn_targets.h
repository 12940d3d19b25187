/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What a leftover's live record says of the .gcda files: which they are, what they have had of this
 * run, and how far a delivery has come. docs/dyn-format.md has the bytes. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_DYN_TARGETS_H
#define ARCTALLY_FORMAT_DYN_TARGETS_H

#include "format/dyn.h"

/* How much of the run's counts a .gcda holds. These numbers are stored. */
enum delivery_stage {
    STAGE_RECORDED, /* What earlier flushes gave it, if anything. */
    STAGE_FLUSHED,  /* Also what the flush that wrote this record gave it. */
    STAGE_COMPLETE, /* Everything. */
};

struct dyn_delivered {
    struct gcda_summary summary;
    struct span packed;
};

#define DYN_NO_WITNESS SIZE_MAX

/* One object's .gcda. One file in each folder is the folder's witness: it existed while the run
 * did, so if it is gone, or has another epoch, someone has deleted the folder's profile. */
struct dyn_target {
    const char *path; /* Absolute, or from the folder that the leftover belongs to. */
    size_t witness;   /* The number of that target, or DYN_NO_WITNESS. */
    uint64_t epoch;   /* Of a witness: 0 if its file had none. */
    struct dyn_delivered at_stage[STAGE_COMPLETE];
};

struct dyn_targets {
    bool is_locked;     /* The process holds a lock on the leftover for as long as it lives. */
    const char *module; /* The absolute path of the executable or library. */
    size_t count;       /* The manifest's objects, then the extras. */
    struct dyn_target *each;
};

void dyn_targets_write(struct writer *writer, const struct dyn_targets *targets);

/* Errors go to the cursor that opened the file. The tallies are not checked. */
bool dyn_targets_read(struct cursor *cursor, const struct dyn *dyn, struct dyn_targets *targets,
                      struct scratch *scratch);

/* The step that takes a .gcda to its next stage. Each leaves evidence of whether it happened. */
enum delivery_step {
    STEP_NONE,
    STEP_RENAME,    /* It has happened unless the temporary file has this checksum. */
    STEP_OVERWRITE, /* It has happened if the .gcda has this checksum. */
};

/* The journal follows the live record: one of these for each target, in the machine's byte order.
 * None crosses a page, so a kill cannot tear the write of one. All zeros is STAGE_RECORDED. */
struct dyn_journal_entry {
    uint8_t stage, next_stage, step, unused[5];
    uint64_t checksum;
    /* For STAGE_FLUSHED and STAGE_COMPLETE: not 0 once a write in place has led to that stage. */
    uint64_t bytes_copied[2];
};

/* Where the journal starts, after a live record that ends at this offset. */
static inline uint64_t dyn_journal_offset(uint64_t live_end)
{
    return live_end + -live_end % sizeof(struct dyn_journal_entry);
}

#endif
