/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/parked.h"

#include "runtime/count/module.h"
#include "runtime/output/live.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int list_words(int fd, const struct dyn_cells *cells, uint64_t pool_used,
                      struct writer *list)
{
    enum { USUAL_LIST_SIZE = 64 * 1024 };
    size_t count = dyn_sealed_pages(cells, pool_used);
    bool *holes = SCRATCH_ARRAY(list->scratch, bool, count);
    if (!holes || !writer_reserve(list, USUAL_LIST_SIZE))
        return ENOMEM;
    file_find_holes(fd, cells->offset, DYN_PAGE_SIZE, holes, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t page[DYN_PAGE_WORDS];
        if (holes[i])
            continue;
        int error = file_read_at(fd, page, sizeof page, cells->offset + i * sizeof page);
        if (error)
            return error;
        dyn_list_page(list, i, page);
    }
    return list->failed ? ENOMEM : 0;
}

int parked_seal(int fd, const struct dyn_cells *cells, struct dyn_parking *parking,
                struct scratch *scratch)
{
    struct writer list = {.scratch = scratch};
    int error = list_words(fd, cells, parking->pool_used, &list);
    parking->seal = dyn_seal(&list);
    return error;
}

static int read_records(int fd, struct dyn *dyn, struct scratch *scratch)
{
    struct stat status;
    int error = file_status(fd, &status);
    uint64_t size = error ? 0 : (uint64_t)status.st_size, stride = live_cells(0).stride;
    struct span records = {0};
    if (size > stride)
        error = file_read(fd, size - stride, scratch, &records);
    if (error)
        return error;

    struct cursor cursor = cursor_over(records);
    if (!dyn_open_records(&cursor, size, dyn, scratch))
        return scratch->exhausted ? ENOMEM : EBADMSG;
    struct dyn_cells expected = live_cells(dyn->finished_end);
    bool fits = dyn->parking.seal && memcmp(&dyn->cells, &expected, sizeof expected) == 0 &&
                expected.pool_offset + dyn->parking.pool_used <= shard_geometry().size;
    return fits ? 0 : EBADMSG;
}

static int check_cell(int fd, const struct dyn *dyn, struct span *inheritance,
                      struct scratch *scratch)
{
    uint8_t mark[DYN_MARK_SIZE], right_mark[DYN_MARK_SIZE];
    struct writer list = {.scratch = scratch};
    int error = file_read_at(fd, mark, sizeof mark, dyn->file_size - sizeof mark);
    if (!error)
        error = list_words(fd, &dyn->cells, dyn->parking.pool_used, &list);
    if (error)
        return error;
    dyn_shard_mark(dyn->id, dyn->cells.offset, right_mark);
    *inheritance = writer_span(&list);
    bool is_whole = dyn_seal(&list) == dyn->parking.seal && !memcmp(mark, right_mark, sizeof mark);
    return is_whole ? 0 : EBADMSG;
}

int parked_open(const char *path, struct dyn *dyn, struct span *inheritance,
                struct scratch *scratch)
{
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return -fd;
    /* Pages that are read ahead would pass for data from then on. */
    posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
    int error = read_records(fd, dyn, scratch);
    if (!error)
        error = check_cell(fd, dyn, inheritance, scratch);
    close(fd);
    return error;
}

const struct tally *parked_tallies(struct span inheritance, struct scratch *scratch)
{
    uint64_t *copy = scratch_take(scratch, shard_geometry().size, 1);
    if (!copy)
        return NULL;
    const struct dyn_word *words = (const void *)inheritance.bytes;
    for (size_t i = 0; i < inheritance.size / sizeof *words; i++)
        copy[words[i].index] = words[i].value;
    return module_read_copy(copy, scratch);
}
