/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/duplicates.h"

#include "cli/memory.h"
#include "profile/seen_runs.h"

#include <stdlib.h>

void duplicates_list_file(struct writer *claims, unsigned rank, const struct contents *contents)
{
    if (!contents->id)
        return;
    writer_varint(claims, rank);
    writer_varint(claims, contents->input.kind);
    writer_u64(claims, contents->id);
    writer_string(claims, contents->input.kind == INPUT_DPI ? contents->input.path : "");
    writer_varint(claims, contents->row_count);
    for (const struct row *row = contents->rows; row < contents->rows + contents->row_count;
         row++) {
        writer_u64(claims, row->id);
        writer_varint(claims, row->sealed);
        writer_signed(claims, row->runs);
        writer_signed(claims, row->work);
    }
}

/* Fills in as much as a seen looks at, and returns the rank. */
static uint64_t read_claim(struct cursor *cursor, struct contents *contents,
                           struct scratch *scratch)
{
    uint64_t rank = cursor_varint(cursor);
    contents->input.kind = (enum input_kind)cursor_varint(cursor);
    contents->id = cursor_u64(cursor);
    contents->input.path = cursor_string(cursor);
    contents->row_count = cursor_count(cursor);
    contents->rows = SCRATCH_ARRAY(scratch, struct row, contents->row_count);
    for (struct row *row = contents->rows; row < contents->rows + contents->row_count; row++) {
        row->id = cursor_u64(cursor);
        row->sealed = cursor_varint(cursor) != 0;
        row->runs = cursor_signed(cursor);
        row->work = cursor_signed(cursor);
    }
    return rank;
}

/* With no `copies`, the seen only learns which copy of each file is the fullest. */
static void replay(struct span claims, enum input_kind kind, struct seen_runs *seen,
                   struct writer *copies, struct input_stats *stats)
{
    struct scratch scratch = heap_scratch();
    for (struct cursor cursor = cursor_over(claims); cursor_left(&cursor);) {
        struct contents contents = {0};
        scratch_rewind(&scratch, (struct scratch_mark){0});
        uint64_t rank = read_claim(&cursor, &contents, &scratch);
        if (contents.input.kind != kind)
            continue;
        enum claim claim = seen_runs_claim(seen, &contents, false);
        if (claim == CLAIM_COPY && copies) {
            writer_varint(copies, rank);
            writer_u64(copies, contents.id);
        }
        if (claim == CLAIM_OVERLAP && !stats->overlap)
            stats->overlap = xstrdup(contents.input.path);
    }
    scratch_release(&scratch);
}

void duplicates_find(struct span claims, struct writer *copies, struct input_stats *stats)
{
    struct seen_runs seen = {.lock = PTHREAD_MUTEX_INITIALIZER};
    replay(claims, INPUT_DYN, &seen, NULL, stats);
    seen_runs_restart(&seen);
    replay(claims, INPUT_DYN, &seen, copies, stats);
    replay(claims, INPUT_DPI, &seen, copies, stats);
    seen_runs_free(&seen);
}

void duplicates_of_rank(struct span copies, unsigned rank, struct index *left_out)
{
    for (struct cursor cursor = cursor_over(copies); cursor_left(&cursor);) {
        uint64_t owner = cursor_varint(&cursor), id = cursor_u64(&cursor);
        if (owner == rank)
            index_add(left_out, id, 0);
    }
}
