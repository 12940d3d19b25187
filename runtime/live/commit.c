/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/commit.h"

#include "format/dyn_targets.h"
#include "runtime/live/cells.h"
#include "store/file.h"

#include <errno.h>

/* So much longer the last record of a parked file may be, which must not move into cells. */
enum { ROOM_TO_PARK = 96 };

static int write_state(const struct live_file *live, int fd, uint64_t state)
{
    uint8_t bytes[DYN_HEADER_SIZE];
    struct writer header = {.bytes = bytes, .capacity = sizeof bytes};
    dyn_write_header(&header, live->id, state);
    return file_write(fd, writer_span(&header), 0);
}

int live_mark_claimed(struct live_file *live)
{
    return write_state(live, live->fd, DYN_CLAIMED);
}

struct writing {
    struct live_file *live;
    struct span record; /* Zeros follow it, enough for a journal at any alignment. */
    size_t journal_size, room;
};

static int write_record(int fd, void *context)
{
    const struct writing *writing = context;
    struct live_file *live = writing->live;
    struct live_area *area = &live->areas[live->next_area];
    int error = live_provide_first_cell(live, fd);
    if (!error && area->size < writing->room)
        error = live_claim_area(live, fd, 2 * writing->room, area);
    if (error)
        return error;

    uint64_t journal_offset = dyn_journal_offset(area->offset + writing->record.size);
    struct span bytes = writing->record;
    if (writing->journal_size)
        bytes.size = journal_offset + writing->journal_size - area->offset;
    error = file_write(fd, bytes, area->offset);
    if (!error)
        error = write_state(live, fd, area->offset);
    if (error)
        return error;
    live->journal_offset = journal_offset;
    live->next_area ^= 1;
    return 0;
}

int live_commit(struct live_file *live, struct commitment commitment, struct scratch *scratch)
{
    size_t journal_size = commitment.targets * sizeof(struct dyn_journal_entry);
    size_t padding = journal_size + sizeof(struct dyn_journal_entry);
    struct writer writer = {.scratch = scratch};
    dyn_write_record(&writer, commitment.record, &live->cells, commitment.parking);
    struct span record = writer_span(&writer);
    const void *zeros = scratch_take(scratch, padding, 1);
    if (zeros)
        writer_bytes(&writer, zeros, padding);
    if (!zeros || writer.failed)
        return ENOMEM;
    record.bytes = writer.bytes;
    size_t room = writer.size + (commitment.parking ? 0 : ROOM_TO_PARK);
    return live_with_file(live, write_record, &(struct writing){live, record, journal_size, room});
}
