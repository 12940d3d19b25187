/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The .dyn files of one spool, and which of them a compaction may take. */
#ifndef ARCTALLY_MERGE_SPOOL_LISTING_H
#define ARCTALLY_MERGE_SPOOL_LISTING_H

#include "merge/current_builds.h"
#include "merging/compacted_folder.h"

enum file_use {
    FILE_IS_FREE, /* Its process has ended, and no other will take it over. */
    FILE_IS_IDLE, /* The next process may take it over, unless it is renamed first. */
    FILE_MAY_BE_IN_USE,
};

struct listed_file {
    const char *path;
    enum file_use use;
    uint64_t build;
    struct row row;
};

/* Start with {.memory = heap_scratch()}. */
struct spool_listing {
    struct listed_file *files;
    size_t count;
    size_t unreadable;
    bool knows_all_builds; /* False if a file is too damaged to say which manifest it needs. */
    struct scratch memory;
};

/* Reads every file. With `all_ended`, only a process that can be seen here keeps its file. Each
 * object goes to `builds`, unless that is null. */
void spool_listing_read(struct spool_listing *listing, const char *spool, bool all_ended,
                        struct current_builds *builds);

void spool_listing_free(struct spool_listing *listing);

#endif
