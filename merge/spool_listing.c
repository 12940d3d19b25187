/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/spool_listing.h"

#include "cli/memory.h"
#include "cli/walk.h"
#include "leftover/liveness.h"
#include "profile/reader.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The names are those of store/spool_file.h. */
#define HEX "+([0-9a-f])"
#define HELD_NAME "[0-9a-f][0-9a-f]/" HEX "-" HEX DYN_SUFFIX
#define IDLE_NAME "[0-9a-f][0-9a-f]/" HEX "?(.parked)?(/" HEX ")" DYN_SUFFIX

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_PATHNAME) == 0;
}

/* The kernel refuses a read lease while any process can write to the file. That shows forked
 * children and other containers, which the process id does not. A writer that comes meanwhile sends
 * SIGIO. */
static bool has_writer(const char *path)
{
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return true;
    signal(SIGIO, SIG_IGN);
    bool is_refused = fcntl(fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(fd);
    return is_refused;
}

/* Only a live record names the process that holds the file now. */
static bool has_ended(const struct contents *contents, bool all_ended, struct scratch *scratch)
{
    const struct dyn *dyn = &contents->dyn;
    enum liveness liveness = liveness_of(&dyn->identity, contents->input.path, scratch);
    if (all_ended)
        return liveness != PROCESS_IS_RUNNING;
    return dyn->cells.stride && !dyn->sealed && liveness == PROCESS_HAS_ENDED &&
           !has_writer(contents->input.path);
}

static enum file_use use_of(const struct walk_entry *entry, const struct contents *contents,
                            bool all_ended, struct scratch *scratch)
{
    /* No process takes over a file with a log of labels. */
    if (matches(COMPACTED_FOLDER "/*", entry->name) ||
        (contents->labels.size && contents->dyn.sealed))
        return FILE_IS_FREE;
    if (matches(IDLE_NAME, entry->name))
        return FILE_IS_IDLE;
    return matches(HELD_NAME, entry->name) && has_ended(contents, all_ended, scratch)
               ? FILE_IS_FREE
               : FILE_MAY_BE_IN_USE;
}

void spool_listing_read(struct spool_listing *listing, const char *spool, bool all_ended,
                        struct current_builds *builds)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    struct operands operands = {0};
    operands_add_path(&operands, spool, 1);
    struct walk *walk = walk_open(&operands, suffixes, NULL);
    struct reader reader = {0};
    listing->knows_all_builds = true;
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path)) {
        struct contents contents = {0};
        struct fault fault = {0};
        if (entry.error ||
            !reader_read(&reader, entry.path, entry.name, (struct span){0}, &contents, &fault) ||
            contents.input.kind != INPUT_DYN) {
            listing->unreadable += !contents.input.is_missing;
            listing->knows_all_builds = false;
            fault_clear(&fault);
            continue;
        }
        *APPEND(listing->files, listing->count) = (struct listed_file){
            .path = scratch_text(&listing->memory, entry.path),
            .use = use_of(&entry, &contents, all_ended, &reader.scratch),
            .build = contents.dyn.build,
            .row = row_copy(contents.rows, NULL, &listing->memory),
        };
        for (size_t i = 0; builds && i < contents.object_count; i++)
            current_builds_add(builds, &contents.objects[i], &reader.scratch);
    }
    reader_free(&reader);
    walk_close(walk);
    operands_free(&operands);
}

void spool_listing_free(struct spool_listing *listing)
{
    free(listing->files);
    scratch_release(&listing->memory);
}
