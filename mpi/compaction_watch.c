/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/compaction_watch.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "merging/compacted_folder.h"
#include "profile/index.h"
#include "store/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The low bit of a state. The rest is a hash of the locks' names and times. */
enum { IS_LOCKED = 1 };

static uint64_t add_lock(uint64_t state, const char *path)
{
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return state;
    struct stat status = {0};
    struct flock lock = {.l_type = F_RDLCK};
    file_status(fd, &status);
    bool is_locked = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    state += (index_hash_text(path) + (uint64_t)file_time_written(&status)) << 1;
    return is_locked ? state | IS_LOCKED : state;
}

static uint64_t state_of_locks(const struct operands *operands, const struct share *shares)
{
    static const char *const suffixes[] = {COMPACTION_LOCK_NAME, NULL};
    struct operands own = {0};
    for (size_t i = 0; i < operands->count; i++)
        if (operands->items[i].is_folder && shares[i].ranks && !shares[i].place)
            operands_add_path(&own, operands->items[i].path, 1);
    uint64_t state = 0;
    struct walk *walk = walk_open(&own, suffixes, NULL);
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path))
        if (name_ends_with(entry.path, "/" COMPACTED_FOLDER "/" COMPACTION_LOCK_NAME))
            state = add_lock(state, entry.path);
    walk_close(walk);
    operands_free(&own);
    return state;
}

uint64_t compaction_watch_begin(const struct operands *operands, const struct share *shares)
{
    uint64_t state = state_of_locks(operands, shares);
    world_wait_for_all();
    return state;
}

bool compaction_watch_end(struct world world, const struct operands *operands,
                          const struct share *shares, uint64_t before)
{
    world_wait_for_all();
    bool is_disturbed =
        world_largest(before & IS_LOCKED || state_of_locks(operands, shares) != before);
    if (is_disturbed && !world.rank)
        diag_error("a spool was being compacted while the ranks read it, so nothing was written; "
                   "merge again when the compaction has ended");
    return !is_disturbed;
}
