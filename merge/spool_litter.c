/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/spool_litter.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/walk.h"
#include "format/dyn.h"
#include "merge/spool_listing.h"
#include "store/file.h"

#include <stdlib.h>
#include <time.h>

static bool is_old(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && time(NULL) - status.st_mtime > DYN_TEMPORARY_SECONDS;
}

size_t spool_remove_litter(const char *spool, const struct index *had_runs)
{
    struct spool_listing listing = {.memory = heap_scratch()};
    struct index needed = {0};
    spool_listing_read(&listing, spool, false, NULL);
    for (size_t i = 0; i < listing.count; i++)
        if (!index_has(&needed, listing.files[i].build))
            index_add(&needed, listing.files[i].build, 0);

    static const char *const suffixes[] = {MANIFEST_SUFFIX, DYN_TEMPORARY_SUFFIX, ".tmp", NULL};
    struct operands operands = {0};
    operands_add_path(&operands, spool, 1);
    struct walk *walk = walk_open(&operands, suffixes, NULL);
    size_t manifests = 0;
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path)) {
        const char *manifest = name_below(entry.name, MANIFEST_FOLDER);
        uint64_t id = manifest ? strtoull(manifest, NULL, 16) : 0;
        if (name_ends_with(entry.name, DYN_TEMPORARY_SUFFIX)
                ? is_old(entry.path)
                : !!name_below(entry.name, COMPACTED_FOLDER))
            file_remove(entry.path);
        else if (id && name_ends_with(manifest, MANIFEST_SUFFIX) && listing.knows_all_builds &&
                 !index_has(&needed, id) && (index_has(had_runs, id) || is_old(entry.path)))
            manifests += !file_remove(entry.path);
    }
    walk_close(walk);
    operands_free(&operands);
    index_free(&needed);
    spool_listing_free(&listing);
    return manifests;
}
