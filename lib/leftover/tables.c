/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/tables.h"

#include "format/dyn_tables.h"
#include "leftover/names.h"
#include "store/file.h"
#include "store/path.h"

#include <errno.h>
#include <fcntl.h>

static int read_block(const char *program, struct dyn_tables_place place, struct span *block,
                      struct scratch *scratch)
{
    int fd = program ? file_open(program, O_RDONLY) : -ENOMEM;
    if (fd < 0)
        return fd == -EMFILE || fd == -ENOMEM ? -fd : ENOPKG;
    struct stat status = {0};
    int error = file_status(fd, &status) ? ENOPKG : 0;
    uint64_t size = (uint64_t)status.st_size;
    if (!error && (place.offset > size || place.size > size - place.offset))
        error = ENOEXEC;
    uint8_t *bytes = error ? NULL : scratch_take(scratch, place.size, 1);
    if (!error)
        error = !bytes ? ENOMEM : file_read_at(fd, bytes, place.size, place.offset) ? ENOPKG : 0;
    file_close(fd);
    *block = (struct span){bytes, place.size};
    return error;
}

/* Each table has its checksum in the index, so another build of the program does not pass. */
int leftover_read_tables(struct cursor *cursor, const struct dyn *dyn, const char *path,
                         struct manifest *manifest, struct scratch *scratch)
{
    struct dyn_tables_place place;
    if (!dyn_tables_find(cursor, dyn, &place))
        return EBADMSG;
    struct span block = {dyn->file.bytes + dyn->finished_end, place.size};
    struct cursor apart = *cursor;
    if (place.path) {
        const char *folder = *place.path == '/' ? "" : leftover_folder(path, scratch);
        int error = read_block(PATH_JOIN(scratch, folder, place.path), place, &block, scratch);
        if (error)
            return error;
    }
    if (dyn_tables_read(place.path ? &apart : cursor, dyn, block, manifest, scratch))
        return 0;
    return scratch->exhausted ? ENOMEM : place.path ? ENOEXEC : EBADMSG;
}
