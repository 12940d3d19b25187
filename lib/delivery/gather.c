/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/gather.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "counts/packed.h"
#include "delivery/gcda_file.h"
#include "delivery/released_receipts.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/leftover_search.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

struct gatherer {
    struct gathering *gathering;
    struct released_receipts released;
    pthread_mutex_t lock; /* Of the results, and of what follows. */
    char *shared_path;
};

static bool is_input(void *context, const struct walk_entry *entry)
{
    struct gatherer *gatherer = context;
    const char *path = entry->path;
    if (path_is_leftover(path))
        return false; /* It has a journal of its own, and no receipts: see leftovers.h. */
    if (!entry->in_folder || entry->error || name_ends_with(path, DYN_SUFFIX) ||
        name_ends_with(path, DPI_SUFFIX))
        return true;
    struct stat status;
    pthread_mutex_lock(&gatherer->lock);
    if (!name_ends_with(path, DYN_TEMPORARY_SUFFIX))
        gatherer->gathering->found_build_files = true;
    else if (lstat(path, &status) == 0 && time(NULL) - status.st_mtime > DYN_TEMPORARY_SECONDS)
        words_add(&gatherer->gathering->old_temporaries, path);
    pthread_mutex_unlock(&gatherer->lock);
    return false;
}

/* A .dpi that sums a tree of .gcda files remembers the epoch of one of them, and the sum of their
 * checksums, which is all that libgcov's files are known by. Returns the path of a .gcda among
 * those that the .dpi names, if it was made from them. */
static const char *find_own_source(const struct contents *contents, struct scratch *scratch)
{
    struct index trees = {0};
    for (const struct row *row = contents->rows; row < contents->rows + contents->row_count; row++)
        if (row->tree.id)
            index_add(&trees, row->tree.id, 0);
    const char *found = NULL, *last = NULL;
    uint64_t checksums = 0;
    struct scratch_mark mark = scratch_mark(scratch);
    for (size_t i = 0; trees.count && !found && i < contents->object_count; i++) {
        struct gcda_file file;
        gcda_file_peek(&file, contents->objects[i].table.gcda_path, scratch);
        if (file.is_whole) {
            last = contents->objects[i].table.gcda_path;
            checksums += checksum(file.replacement.contents);
            found = index_has(&trees, trailer_epoch(file.gcda.trailer.entries)) ? last : NULL;
        }
        scratch_rewind(scratch, mark);
    }
    found = index_has(&trees, checksums) ? last : found;
    index_free(&trees);
    return found;
}

static bool repeats_a_path(const struct object *objects, size_t count, struct scratch *scratch)
{
    size_t mask = 1;
    while (mask < 2 * count)
        mask = 2 * mask + 1;
    uint64_t *seen = SCRATCH_ARRAY(scratch, uint64_t, mask + 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = objects[i].path_hash | 1;
        size_t at = (size_t)(hash >> 1) & mask;
        for (; seen[at]; at = (at + 1) & mask)
            if (seen[at] == hash)
                return true;
        seen[at] = hash;
    }
    return false;
}

/* Objects of one input that have one path are summed. If they differ, the newest build wins. */
static void stage_summed(struct gatherer *gatherer, const struct source *source,
                         const struct object *objects, size_t count, struct scratch *scratch)
{
    struct profile sum = {0};
    for (size_t i = 0; i < count; i++)
        profile_add_object(&sum, &objects[i]);
    profile_settle(&sum);
    const char *shared_path = profile_drop_older_builds(&sum);
    pthread_mutex_lock(&gatherer->lock);
    if (shared_path && !gatherer->shared_path)
        gatherer->shared_path = xstrdup(shared_path);
    pthread_mutex_unlock(&gatherer->lock);

    for (size_t i = 0; i < sum.object_count; i++) {
        struct writer packed = {.scratch = scratch};
        packed_write(&packed, &sum.objects[i].tally);
        sum.objects[i].packed = writer_span(&packed);
    }
    staging_add(gatherer->gathering->staging, source, sum.objects, sum.object_count);
    profile_free(&sum);
}

static void stage(struct gatherer *gatherer, const struct contents *contents,
                  struct scratch *scratch)
{
    const struct gathering *gathering = gatherer->gathering;
    struct run whole_file = {.id = contents->id};
    struct source source = {
        .path = contents->input.path,
        .runs = rows_list_runs(contents->rows, contents->row_count, scratch),
        .is_compacted = contents->input.kind == INPUT_DYN && contents->rows->members.size,
    };
    if (!source.runs.count)
        source.runs = (struct run_list){&whole_file, 1};

    struct contents part = *contents;
    if (gathering->object_limit && part.object_count > gathering->object_limit)
        part.object_count = gathering->object_limit;
    if (repeats_a_path(part.objects, part.object_count, scratch))
        stage_summed(gatherer, &source, part.objects, part.object_count, scratch);
    else
        staging_add(gathering->staging, &source, part.objects, part.object_count);
    released_receipts_stage(&gatherer->released, &part, source.runs, gathering->staging, scratch);
}

static enum fate take_input(void *context, const struct walk_entry *entry,
                            const struct contents *contents, struct scratch *scratch,
                            struct fault *fault)
{
    if (!contents->id) {
        fault_set(fault, FAULT_UNUSABLE,
                  "a .gcda has no other place to go; use -o to write a sum of such files");
        return FATE_SKIPPED;
    }
    for (size_t i = 0; i < contents->row_count; i++) {
        if (!contents->rows[i].is_share)
            continue;
        fault_set(
            fault, FAULT_UNUSABLE,
            "only some labels of a process are taken, and no later merge could tell them from "
            "the rest; use -o to write them elsewhere");
        return FATE_SKIPPED;
    }
    const char *own_source = find_own_source(contents, scratch);
    if (own_source && entry->in_folder)
        return FATE_COPY;
    if (own_source) {
        fault_set(
            fault, FAULT_UNUSABLE,
            "it was made from %s and others, whose runs would count twice; delete those .gcda "
            "files first, or write over them with -o",
            own_source);
        return FATE_SKIPPED;
    }
    stage(context, contents, scratch);
    return FATE_DELIVERED;
}

void gather_inputs(struct gathering *gathering)
{
    static const char *const suffixes[] = {DYN_SUFFIX, DPI_SUFFIX, DYN_TEMPORARY_SUFFIX,
                                           ".gcda",    ".gcno",    NULL};
    struct gatherer gatherer = {gathering, .released.lock = PTHREAD_MUTEX_INITIALIZER,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    struct load *load = &gathering->load;
    load->suffixes = suffixes;
    load->hooks = (struct load_hooks){&gatherer, .wants = is_input, .intercept = take_input};
    load_run(load);
    load->hooks = (struct load_hooks){0};
    load->stats.shared_path = gatherer.shared_path;

    int error = staging_finish(gathering->staging);
    if (gatherer.released.damage)
        gathering->problem = xstrdup(gatherer.released.damage);
    else if (error)
        gathering->problem = xasprintf("cannot write a temporary file: %s; set TMPDIR to a folder "
                                       "with as much room as the inputs take",
                                       strerror(error));
    released_receipts_free(&gatherer.released);
}
