/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The .dyn that a module's shards are mapped from, so that no ending can lose their counts.
 *
 *     live_hold(...);        a file that has its header and its finished record
 *     live_map_shards(...);  cells.h
 *     live_commit(...);      commit.h: now, and whenever the record changes
 *     live_stow(...);
 *     ...
 *     live_release(...);
 *
 * Functions return 0 or an errno value. They are async-signal-safe, and need the registry's lock.
 */
#ifndef ARCTALLY_RUNTIME_LIVE_FILE_H
#define ARCTALLY_RUNTIME_LIVE_FILE_H

#include "format/dyn.h"
#include "runtime/count/shard.h"
#include "runtime/live/state.h"

#include <limits.h>
#include <sys/stat.h>

/* Room for a live record. Two take turns, so that the one in force is never written to. */
struct live_area {
    uint64_t offset, size;
};

struct live_file {
    struct shard_backing backing; /* For the shards. It leads back here. */
    struct shards *shards;
    /* A failure to give a thread a cell is worth a warning only to those who asked for a spool. */
    bool warns;
    enum live_state state;

    uint64_t id;
    struct stat status; /* When it was taken on. */
    int fd; /* Or negative. The program may have closed it, and used the number again. */
    struct dyn_cells cells;
    struct dyn_shared *shared; /* Mapped from the file, while it has shards. */
    uint64_t cells_claimed;    /* By this process. */
    uint64_t bytes_reserved;
    bool has_guest_run; /* For a guest: the file counts this process as a run. */
    /* Cells that are mapped already, where the next shards will lie. */
    struct {
        uint8_t *memory;
        size_t size;
        uint64_t cell;
    } ahead;

    struct live_area areas[2];
    unsigned next_area;
    uint64_t journal_offset; /* Of the record in force. */
    struct live_area labels; /* For label_area.h, as is the next. */
    uint64_t labels_saved;
    char path[PATH_MAX];
};

/* The least room for each record, which is enough unless the run has been flushed or reset. */
enum { LIVE_USUAL_RECORD_SIZE = 1024 };

void live_advance(struct live_file *live, enum live_event event);

/* Where the cells go in a file whose records may begin at `head_size`. */
struct dyn_cells live_cells(struct shards *shards, uint64_t head_size, size_t record_size);

/* Takes on a file that is open for writing. Even after a failure, `fd` is no longer the caller's.
 */
int live_hold(struct live_file *live, int fd, const char *path, uint64_t id, uint64_t head_size,
              size_t record_size);

/* Moves the descriptor out of the program's way, or else closes it; or opens it again if the
 * program has closed it. With it, threads get cells after the program has given up the right to
 * open files.
 */
void live_stow(struct live_file *live);

/* Calls `work` with a descriptor of the file, as run_despite_limits does. ESTALE if there is none,
 * and another file has its name. */
int live_with_file(struct live_file *live, int (*work)(int fd, void *context), void *context);

/* Whether the file's shared words can be written now. They cannot if it was cut short. */
bool live_can_share(const struct live_file *live);

/* Whether the path leads to this file. */
bool live_has_name(const struct live_file *live);

/* Whether live_with_file would find a descriptor. */
bool live_is_in_reach(struct live_file *live);

/* Whether it is known that nobody will find this file. */
bool live_is_removed(struct live_file *live);

/* Lets go of the file. Shards that are in it count on unseen, and are this process's to deliver. */
void live_release(struct live_file *live);

/* Puts private memory in place of the cells that no shard has yet. */
void live_drop_cells_ahead(struct live_file *live);

/* Only closes it, for a copy of the structure that has no shards. */
void live_close(struct live_file *live);

#endif
