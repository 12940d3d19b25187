/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/compaction.h"

#include "base/system.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "cli/number.h"
#include "cli/save.h"
#include "delivery/destination.h"
#include "merge/compacted_file.h"
#include "merge/spool_listing.h"
#include "merge/spool_litter.h"
#include "profile/reader.h"
#include "profile/run_cover.h"
#include "store/file.h"
#include "store/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Files of one kind that have the same current objects. */
struct group {
    uint64_t hash;
    struct compacted_file sum;
    struct words paths;
    uint64_t build;   /* That of its last file. */
    bool must_change; /* It would gain from being written again, even if it has one file. */
};

/* A build of one module, with its last run. */
struct known_build {
    uint64_t id;
    const struct listed_file *latest;
};

struct compaction {
    const char *spool;
    const struct options *options;
    struct compaction_totals *totals;
    struct spool_listing listing;
    struct current_builds current;
    struct known_build *builds; /* The most recently run come first. */
    size_t build_count;
    struct reader reader;
    struct builds manifests;
    struct scratch scratch; /* For one step. */
    struct group **groups;  /* Of the kind at hand. */
    size_t group_count;
    struct words unneeded; /* Files that can go once the new ones are on the disk. */
};

/* Runs are of one kind if no selection or report tells them apart. */
static int kind_order(const void *left, const void *right)
{
    const struct identity *a = &((const struct listed_file *)left)->row.identity;
    const struct identity *b = &((const struct listed_file *)right)->row.identity;
    const int orders[] = {
        strcmp(a->module, b->module), strcmp(a->host, b->host),    strcmp(a->job, b->job),
        strcmp(a->step, b->step),     strcmp(a->label, b->label),  ORDER(a->rank, b->rank),
        ORDER(a->ending, b->ending),  ORDER(a->detail, b->detail),
    };
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int latest_first(const void *left, const void *right)
{
    const struct known_build *a = left, *b = right;
    int order = ORDER(b->latest->row.identity.written, a->latest->row.identity.written);
    return order ? order : ORDER(a->id, b->id);
}

static void list_builds(struct compaction *compaction)
{
    struct index by_id = {0};
    for (size_t i = 0; i < compaction->listing.count; i++) {
        const struct listed_file *file = &compaction->listing.files[i];
        uint64_t key = file->build + index_hash_text(name_base(file->row.identity.module));
        struct index_search known = index_search(&by_id, key);
        if (!index_next(&known)) {
            index_add(&by_id, key, known.item = compaction->build_count);
            *APPEND(compaction->builds, compaction->build_count) =
                (struct known_build){file->build, file};
        }
        struct known_build *build = &compaction->builds[known.item];
        if (file->row.identity.written > build->latest->row.identity.written)
            build->latest = file;
    }
    index_free(&by_id);
    if (compaction->builds)
        qsort(compaction->builds, compaction->build_count, sizeof *compaction->builds,
              latest_first);
}

static const char *new_path(struct compaction *compaction)
{
    struct scratch *scratch = &compaction->scratch;
    return PATH_JOIN(scratch, compaction->spool, "/" COMPACTED_FOLDER "/",
                     path_hex(scratch, system_random(), 2 * sizeof(uint64_t)), DYN_SUFFIX);
}

/* The latest build of the module whose manifest can describe these objects, or null. `seen` becomes
 * the time of its last run. The result lasts until the next call. */
static const struct build *find_manifest(struct compaction *compaction, const char *module,
                                         struct object_list objects, int64_t *seen)
{
    const char *inside = PATH_JOIN(&compaction->scratch, compaction->spool, "/any" DYN_SUFFIX);
    for (size_t i = 0; objects.manifest_count && i < compaction->build_count; i++) {
        const struct known_build *known = &compaction->builds[i];
        if (strcmp(name_base(known->latest->row.identity.module), name_base(module)) != 0)
            continue;
        struct fault fault = {0};
        const struct build *build =
            builds_find(&compaction->manifests, inside, known->id, &compaction->scratch, &fault);
        fault_clear(&fault);
        *seen = known->latest->row.identity.written;
        if (build && object_list_fits(objects, build))
            return build;
    }
    return NULL;
}

static struct object_list current_objects(struct compaction *compaction,
                                          const struct contents *contents)
{
    const struct dyn *dyn = &contents->dyn;
    size_t extras = dyn->cells.stride ? dyn->live.extra_count : 0;
    extras = dyn->finished.extra_count > extras ? dyn->finished.extra_count : extras;
    bool drops_missing = compaction->options->drop_missing;
    struct object_list list = {
        .items = SCRATCH_ARRAY(&compaction->scratch, struct object, contents->object_count)};
    for (size_t i = 0; i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        enum standing standing =
            current_builds_judge(&compaction->current, object, &compaction->scratch);
        if (standing == BUILD_IS_REPLACED || (standing == BUILD_HAS_NO_FOLDER && drops_missing)) {
            input_stats_note_stale(&compaction->totals->stats, object->table.gcda_path);
            continue;
        }
        list.items[list.count++] = *object;
        list.manifest_count += i + extras < contents->object_count;
    }
    return list;
}

static bool read_file(struct compaction *compaction, const char *path, struct contents *contents)
{
    struct fault fault = {0};
    bool is_read = reader_read(&compaction->reader, path, path, (struct span){0}, contents, &fault);
    fault_clear(&fault);
    return is_read && contents->input.kind == INPUT_DYN;
}

/* An idle file of the latest build stays for the next run. Any other is renamed first, as a process
 * would do, and read again. */
static bool claim_idle(struct compaction *compaction, const struct listed_file *file,
                       struct contents *contents)
{
    struct object_list objects = current_objects(compaction, contents);
    const struct build *latest =
        find_manifest(compaction, file->row.identity.module, objects, &(int64_t){0});
    if (objects.count == contents->object_count && (!latest || latest->manifest.id == file->build))
        return false;
    if (compaction->options->dry_run)
        return true;
    const char *path = new_path(compaction);
    if (file_rename(file->path, path))
        return false;
    /* Only the folder of one key is removed. A process that needs it makes it again. */
    const char *folder = path_folder(&compaction->scratch, file->path);
    if (strlen(name_below(folder, compaction->spool)) > strlen("xx/"))
        rmdir(folder);
    return read_file(compaction, path, contents);
}

static struct group *group_for(struct compaction *compaction, uint64_t hash)
{
    for (size_t i = 0; i < compaction->group_count; i++)
        if (compaction->groups[i]->hash == hash)
            return compaction->groups[i];
    struct group *group = xcalloc(1, sizeof *group);
    group->hash = hash;
    return *APPEND(compaction->groups, compaction->group_count) = group;
}

static void take_file(struct compaction *compaction, const struct listed_file *file)
{
    struct contents contents;
    compaction->totals->maybe_in_use += file->use == FILE_MAY_BE_IN_USE;
    if (file->use == FILE_MAY_BE_IN_USE || !read_file(compaction, file->path, &contents) ||
        (file->use == FILE_IS_IDLE && !claim_idle(compaction, file, &contents)))
        return;
    struct object_list objects = current_objects(compaction, &contents);
    if (!objects.count) {
        words_add(&compaction->unneeded, contents.input.path);
        compaction->totals->dropped++;
        return;
    }
    if (contents.labels.size)
        return; /* A sum would lose its labels. */
    struct group *group = group_for(compaction, object_list_hash(objects));
    compacted_file_add(&group->sum, contents.rows, objects, &compaction->scratch);
    words_add(&group->paths, contents.input.path);
    group->build = contents.dyn.build;
    group->must_change |= objects.count < contents.object_count || !contents.rows->members.size;
}

static bool write_group(struct compaction *compaction, struct group *group)
{
    int64_t seen = 0;
    struct object_list objects = group->sum.sums;
    const struct build *build =
        find_manifest(compaction, group->sum.row.identity.module, objects, &seen);
    bool keeps_build = (build ? build->manifest.id : 0) == group->build;
    if ((objects.manifest_count && !build) ||
        (group->paths.count == 1 && !group->must_change && keeps_build))
        return true;

    const char *path = new_path(compaction);
    struct span bytes = compacted_file_encode(&group->sum, build, seen, &compaction->scratch);
    if (!compaction->options->dry_run && !destination_written(path, save_file(path, bytes)))
        return false;
    for (size_t i = 0; i < group->paths.count; i++)
        words_add(&compaction->unneeded, group->paths.items[i]);
    compaction->totals->replaced += group->paths.count;
    compaction->totals->written++;
    return true;
}

static bool write_groups(struct compaction *compaction)
{
    bool done = true;
    for (size_t i = 0; i < compaction->group_count; i++) {
        struct group *group = compaction->groups[i];
        done = done && write_group(compaction, group);
        scratch_rewind(&compaction->scratch, (struct scratch_mark){0});
        compacted_file_free(&group->sum);
        words_free(&group->paths);
        free(group);
    }
    free((void *)compaction->groups);
    compaction->groups = NULL;
    compaction->group_count = 0;
    return done;
}

/* A compaction that was killed leaves files whose runs a compacted one has too. Takes those off the
 * listing. */
static bool drop_repeated_files(struct compaction *compaction)
{
    struct spool_listing *listing = &compaction->listing;
    struct scratch *scratch = &compaction->scratch;
    struct run_set *sets = SCRATCH_ARRAY(scratch, struct run_set, listing->count);
    for (size_t i = 0; i < listing->count; i++)
        sets[i] = (struct run_set){rows_list_runs(&listing->files[i].row, 1, scratch),
                                   .stays_whole = true};
    struct conflict conflict;
    if (!run_cover(sets, listing->count, &conflict, scratch))
        return destination_is_clear(conflict_describe(conflict.has_diverged,
                                                      listing->files[conflict.first].path,
                                                      listing->files[conflict.second].path));
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (sets[i].is_chosen) {
            listing->files[kept++] = listing->files[i];
        } else if (listing->files[i].use == FILE_IS_FREE) {
            words_add(&compaction->unneeded, listing->files[i].path);
            compaction->totals->replaced++;
        }
    }
    listing->count = kept;
    return true;
}

/* The names of the files that have the runs must be on the disk first. */
static bool remove_unneeded(struct compaction *compaction)
{
    const char *path = new_path(compaction);
    if (compaction->options->dry_run)
        return true;
    bool done = destination_written(path, destination_sync_name(path)) &&
                destination_written(
                    path, destination_sync_name(PATH_JOIN(&compaction->scratch, compaction->spool,
                                                          "/" COMPACTED_FOLDER)));
    for (size_t i = 0; done && i < compaction->unneeded.count; i++)
        done = destination_written(compaction->unneeded.items[i],
                                   file_remove(compaction->unneeded.items[i]));
    words_free(&compaction->unneeded);
    return done;
}

static bool replace_files(struct compaction *compaction)
{
    struct spool_listing *listing = &compaction->listing;
    if (listing->count)
        qsort(listing->files, listing->count, sizeof *listing->files, kind_order);
    list_builds(compaction);
    bool done = true;
    for (size_t i = 0; done && i < listing->count; i++) {
        take_file(compaction, &listing->files[i]);
        scratch_rewind(&compaction->scratch, (struct scratch_mark){0});
        if (i + 1 == listing->count || kind_order(&listing->files[i], &listing->files[i + 1]))
            done = write_groups(compaction);
    }
    return done;
}

bool compact_spool(const char *spool, const struct options *options,
                   struct compaction_totals *totals)
{
    struct compaction compaction = {spool,
                                    options,
                                    totals,
                                    .listing.memory = heap_scratch(),
                                    .current.renaming = &options->policy.renaming,
                                    .scratch = heap_scratch()};
    spool_listing_read(&compaction.listing, spool, options->all_ended, &compaction.current);
    current_builds_settle(&compaction.current);
    totals->unreadable += compaction.listing.unreadable;
    struct index had_runs = {0};
    for (size_t i = 0; i < compaction.listing.count; i++)
        if (!index_has(&had_runs, compaction.listing.files[i].build))
            index_add(&had_runs, compaction.listing.files[i].build, 0);

    bool done = drop_repeated_files(&compaction) && remove_unneeded(&compaction) &&
                replace_files(&compaction) && remove_unneeded(&compaction);
    if (done && !options->dry_run)
        totals->manifests += spool_remove_litter(spool, &had_runs);

    index_free(&had_runs);
    spool_listing_free(&compaction.listing);
    current_builds_free(&compaction.current);
    reader_free(&compaction.reader);
    builds_free(&compaction.manifests);
    scratch_release(&compaction.scratch);
    words_free(&compaction.unneeded);
    free(compaction.builds);
    return done;
}
