/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/label_area.h"

#include "format/label_log.h"
#include "runtime/live/cells.h"
#include "store/file.h"

struct saving {
    struct live_file *live;
    struct span log;
};

static int save(int fd, void *context)
{
    const struct saving *saving = context;
    struct live_file *live = saving->live;
    struct span log = saving->log;
    struct live_area area = live->labels;
    uint64_t saved = live->labels_saved;
    int error = 0;
    /* The area's last word is where a cell has its mark. */
    if (area.size < LABEL_LOG_SIZE_BYTES + log.size + DYN_MARK_SIZE) {
        saved = 0;
        error = live_provide_first_cell(live, fd);
        if (!error)
            error = live_claim_area(live, fd, 2 * log.size, &area);
    }
    if (!error)
        error = file_write(fd, (struct span){log.bytes + saved, log.size - saved},
                           area.offset + LABEL_LOG_SIZE_BYTES + saved);

    uint8_t bytes[LABEL_LOG_SIZE_BYTES];
    struct writer size = {.bytes = bytes, .capacity = sizeof bytes};
    writer_u64(&size, log.size);
    if (!error)
        error = file_write(fd, writer_span(&size), area.offset);
    if (!error) {
        live->labels = area;
        live->labels_saved = log.size;
    }
    return error;
}

int live_save_labels(struct live_file *live, struct span log)
{
    return log.size == live->labels_saved ? 0
                                          : live_with_file(live, save, &(struct saving){live, log});
}
