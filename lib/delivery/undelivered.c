/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/undelivered.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/delivery.h"

#include <stdlib.h>
#include <unistd.h>

/* Every run counts in all the objects of its program, so the first few of each input will do. And
 * runs that wait for a merge are the latest. */
enum { SAMPLED_OBJECTS = 4, SAMPLED_FILES = 16 };

/* A spool from another machine is merged with --remap, to places that cannot be guessed. */
static bool folder_exists(const char *path)
{
    char *folder = name_folder(path);
    bool exists = access(folder, F_OK) == 0;
    free(folder);
    return exists;
}

struct dated_file {
    int64_t changed;
    char *path;
};

static int latest_first(const void *left, const void *right)
{
    const struct dated_file *a = left, *b = right;
    return (a->changed < b->changed) - (a->changed > b->changed);
}

static struct operands latest_files(const char *spool)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    struct operands folder = {0}, latest = {0};
    operands_add_path(&folder, spool, 1);
    struct walk *walk = walk_open(&folder, suffixes, NULL);
    struct dated_file *files = NULL;
    size_t count = 0;
    for (struct walk_entry entry; walk_next(walk, &entry);) {
        struct stat status = {0};
        stat(entry.path, &status);
        *APPEND(files, count) = (struct dated_file){input_time_of(&status), entry.path};
    }
    if (files)
        qsort(files, count, sizeof *files, latest_first);
    for (size_t i = 0; i < count; i++) {
        if (i < SAMPLED_FILES)
            operands_add_path(&latest, files[i].path, 1);
        free(files[i].path);
    }
    free(files);
    walk_close(walk);
    operands_free(&folder);
    return latest;
}

bool spool_has_undelivered(const char *spool)
{
    struct operands operands = latest_files(spool);
    struct policy policy = {.threads = 1, .skip_corrupt = true};
    struct delivery delivery = {&policy, &operands, .is_preview = true,
                                .object_limit = SAMPLED_OBJECTS};
    /* A run that has grown inside a sum cannot be planned without the other runs of that. */
    bool found = !delivery_plan(&delivery);
    for (size_t i = 0; !found && i < delivery.staging.target_count; i++)
        found = delivery.outcomes[i].gains_runs && folder_exists(delivery.staging.targets[i].path);
    delivery_free(&delivery);
    operands_free(&operands);
    return found;
}
