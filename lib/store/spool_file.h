/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The files of a spool: their names, and how a process takes one and gives it back without a lock.
 *
 *   builds/ID.build    a module's manifest
 *   xx/KEY.dyn         idle. KEY stands for all that a process must share to use it, xx for KEY.
 *   xx/KEY/TOKEN.dyn   idle too, when processes of one key have run at the same time
 *   xx/KEY-TOKEN.dyn   held by the process that drew this random token, or by one that was killed
 *
 * An idle file that is parked has KEY.parked for KEY, since only a new process can use it.
 *
 * Of several processes that rename an idle file, only one can succeed. Functions return 0 or an
 * errno value. Async-signal-safe. */
#ifndef ARCTALLY_STORE_SPOOL_FILE_H
#define ARCTALLY_STORE_SPOOL_FILE_H

#include "base/cursor.h"
#include "base/scratch.h"

/* Where idle files of one kind lie. */
struct spool_shelf {
    const char *first, *folder; /* The folder's name ends in a slash. */
    const char *own;            /* Our name in the folder. */
};

struct spool_names {
    const char *held;
    struct spool_shelf compact, parked;
};

/* False when memory has run out. */
bool spool_name_files(struct spool_names *names, const char *spool, uint64_t key, uint64_t token,
                      struct scratch *scratch);

const char *spool_manifest_path(struct scratch *scratch, const char *spool, uint64_t build);

/* Renames an idle file to names->held. ENOENT if there is none. `*parked` says whether a parked
 * one will do, and then whether it was one. */
int spool_claim(const struct spool_names *names, bool *parked, struct scratch *scratch);

/* Makes the file at names->held idle. */
int spool_release(const struct spool_names *names, bool parked);

/* Gives a .dyn name that is ours alone these contents, all at once, whether it exists or not. */
int spool_publish(const char *path, struct span contents, struct scratch *scratch);

/* The same for a name under which others may be publishing the same contents. The first
 * one's file stays, unless `replaces` is set. */
int spool_publish_shared(const char *path, uint64_t token, struct span contents, bool replaces,
                         struct scratch *scratch);

#endif
