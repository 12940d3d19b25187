/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/compact.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/walk.h"
#include "delivery/destination.h"
#include "format/dyn.h"
#include "merge/compaction.h"
#include "merge/spool_listing.h"
#include "merging/summary.h"
#include "store/file.h"
#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 512, MEBIBYTE = 1 << 20 };

/* A spool is a folder with manifests. The walk meets those of one spool one after another. */
static struct words find_spools(const struct operands *operands)
{
    static const char *const suffixes[] = {MANIFEST_SUFFIX, NULL};
    struct words spools = {0};
    struct walk *walk = walk_open(operands, suffixes, NULL);
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path)) {
        char *folder = name_folder(entry.path), *spool = name_folder(folder);
        if (entry.in_folder && !entry.error && strcmp(name_base(folder), MANIFEST_FOLDER) == 0 &&
            (!spools.count || strcmp(spools.items[spools.count - 1], spool) != 0))
            words_add(&spools, spool);
        free(spool);
        free(folder);
    }
    walk_close(walk);
    return spools;
}

static int64_t disk_usage(const char *spool)
{
    static const char *const suffixes[] = {DYN_SUFFIX, MANIFEST_SUFFIX, NULL};
    struct operands operands = {0};
    operands_add_path(&operands, spool, 1);
    struct walk *walk = walk_open(&operands, suffixes, NULL);
    int64_t bytes = 0;
    struct stat status;
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path))
        bytes += lstat(entry.path, &status) == 0 ? status.st_blocks * BLOCK_SIZE : 0;
    walk_close(walk);
    operands_free(&operands);
    return bytes;
}

/* Two compactions at once could each sum some of the other's files. Returns as file_open does. */
static int lock_spool(const char *spool)
{
    char *path = name_join(spool, COMPACTED_FOLDER "/" COMPACTION_LOCK_NAME);
    int fd = file_create(path);
    if (fd == -EEXIST)
        fd = file_open(path, O_RDWR);
    int error = fd < 0
                    ? -fd
                    : lock_file(fd, path, lock_deadline(DESTINATION_TIMEOUT_MS), &(struct stat){0});
    free(path);
    if (!error && futimens(fd, NULL) != 0)
        error = errno;
    if (fd >= 0 && error)
        lock_close(fd);
    return error ? -error : fd;
}

static bool compact_locked(const char *spool, const struct options *options,
                           struct compaction_totals *totals)
{
    if (options->dry_run)
        return compact_spool(spool, options, totals);
    int lock = lock_spool(spool);
    if (lock < 0) {
        diag_error("%s: cannot be compacted: %s; or pack it instead, with -o all.dpi", spool,
                   lock == -ETIMEDOUT ? "another compaction is under way; try again later"
                   : lock == -ENOLCK  ? "locks do not work here; move it to a local disk"
                                      : strerror(-lock));
        return false;
    }
    bool done = compact_spool(spool, options, totals);
    lock_close(lock);
    return done;
}

static void print_json(const struct options *options, const struct compaction_totals *totals,
                       bool done)
{
    struct json json = {.out = stdout};
    json_open_object(&json, NULL);
    json_put_number(&json, "schema", SUMMARY_SCHEMA);
    json_put_flag(&json, "done", done);
    json_put_flag(&json, "dry_run", options->dry_run);
    json_put_number(&json, "replaced", (int64_t)totals->replaced);
    json_put_number(&json, "written", (int64_t)totals->written);
    json_put_number(&json, "stale", (int64_t)totals->dropped);
    json_put_number(&json, "in_use", (int64_t)totals->maybe_in_use);
    json_put_number(&json, "skipped", (int64_t)totals->unreadable);
    input_stats_put_stale(&json, &totals->stats);
    json_close(&json);
}

static void print_summary(const struct options *options, struct compaction_totals *totals,
                          int64_t before, int64_t after)
{
    input_stats_name_stale(&totals->stats, options->dry_run
                                               ? "counts of a build that is gone would be dropped"
                                               : "counts of a build that is gone were dropped");
    if (totals->unreadable)
        diag_warning("left %zu file%s that cannot be read; arctally-dump --check names them",
                     totals->unreadable, plural(totals->unreadable));
    if (options->quiet)
        return;
    if (totals->maybe_in_use)
        diag_note("left %zu file%s whose process may be running%s", totals->maybe_in_use,
                  plural(totals->maybe_in_use),
                  options->all_ended ? "" : "; if none is, give --all-ended");
    if (options->dry_run)
        diag_note("would have compacted %zu file%s into %zu, and dropped %zu", totals->replaced,
                  plural(totals->replaced), totals->written, totals->dropped);
    else
        diag_note("compacted %zu file%s into %zu, dropped %zu and %zu build%s; %.1f MiB, from %.1f",
                  totals->replaced, plural(totals->replaced), totals->written, totals->dropped,
                  totals->manifests, plural(totals->manifests), (double)after / MEBIBYTE,
                  (double)before / MEBIBYTE);
}

int compact(const struct options *options)
{
    struct words spools = find_spools(&options->operands);
    struct compaction_totals totals = {0};
    int64_t before = 0, after = 0;
    bool done = spools.count > 0;
    if (!done)
        diag_error("found no spool among the inputs; name the folder that ARCTALLY_DIR did");
    for (size_t i = 0; done && i < spools.count; i++) {
        if (options->verbose)
            diag_note("compacting %s", spools.items[i]);
        before += disk_usage(spools.items[i]);
        done = compact_locked(spools.items[i], options, &totals);
        after += disk_usage(spools.items[i]);
    }
    if (done)
        print_summary(options, &totals, before, after);
    if (options->json)
        print_json(options, &totals, done);
    input_stats_free(&totals.stats);
    words_free(&spools);
    return done ? STATUS_DONE : STATUS_FAILED;
}
