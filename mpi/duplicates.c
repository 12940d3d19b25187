/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/duplicates.h"

#include "cli/memory.h"

#include <stdlib.h>

void duplicates_list_file(struct writer *claims, unsigned rank, const struct contents *contents)
{
    if (!contents->id)
        return;
    writer_varint(claims, rank);
    writer_varint(claims, contents->input.kind);
    writer_u64(claims, contents->id);
    writer_string(claims, contents->input.path);
    writer_varint(claims, contents->row_count);
    for (const struct row *row = contents->rows; row < contents->rows + contents->row_count;
         row++) {
        writer_u64(claims, row->id);
        writer_varint(claims, row->sealed);
        writer_varint(claims, row->is_share);
        writer_signed(claims, row->runs);
        writer_signed(claims, row->work);
        writer_signed(claims, row->identity.written);
        writer_signed(claims, row->identity.pid);
        writer_blob(claims, row->members);
        run_write(claims, &row->tree);
    }
}

/* Fills in as much as seen_runs_claim looks at, and returns the rank. */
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
        row->is_share = cursor_varint(cursor) != 0;
        row->runs = cursor_signed(cursor);
        row->work = cursor_signed(cursor);
        row->identity.written = cursor_signed(cursor);
        row->identity.pid = cursor_signed(cursor);
        row->members = cursor_blob(cursor);
        row->tree = run_read(cursor);
    }
    return rank;
}

/* Claims every file as a local merge would, and lists in `copies` those that are refused. */
static void replay(struct span claims, struct seen_runs *seen, struct writer *copies)
{
    struct scratch scratch = heap_scratch();
    seen_runs_restart(seen);
    copies->size = 0;
    for (struct cursor cursor = cursor_over(claims); cursor_left(&cursor);) {
        struct contents contents = {0};
        scratch_rewind(&scratch, (struct scratch_mark){0});
        uint64_t rank = read_claim(&cursor, &contents, &scratch);
        if (!seen_runs_claim(seen, &contents, false)) {
            writer_varint(copies, rank);
            writer_u64(copies, contents.id);
        }
    }
    scratch_release(&scratch);
}

void duplicates_find(struct span claims, struct writer *copies, struct input_stats *stats)
{
    struct seen_runs seen = seen_runs_start();
    char *conflict = NULL;
    replay(claims, &seen, copies);
    if (seen_runs_choose(&seen, &conflict)) {
        replay(claims, &seen, copies);
        seen_runs_choose(&seen, &conflict);
    }
    seen_runs_free(&seen);
    if (conflict) {
        copies->size = 0;
        free(stats->conflict);
        stats->conflict = conflict;
    }
}

void duplicates_list_runs(struct span claims, struct seen_runs *seen)
{
    struct scratch scratch = heap_scratch();
    replay(claims, seen, &(struct writer){.scratch = &scratch});
    scratch_release(&scratch);
}

void duplicates_of_rank(struct span copies, unsigned rank, struct index *left_out)
{
    for (struct cursor cursor = cursor_over(copies); cursor_left(&cursor);) {
        uint64_t owner = cursor_varint(&cursor), id = cursor_u64(&cursor);
        if (owner == rank)
            index_add(left_out, id, 0);
    }
}
