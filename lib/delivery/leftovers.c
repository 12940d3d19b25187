/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/leftovers.h"

#include "cli/memory.h"
#include "cli/walk.h"
#include "delivery/destination.h"
#include "delivery/gcno_match.h"
#include "leftover/leftover.h"
#include "profile/leftover_search.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void report_damage(const char *path, const struct cursor *damage, const char *new_path)
{
    diag_warning("%s: corrupt at offset %zu: %s; %s%s, and started again", path,
                 damage->error_offset, damage->error, new_path ? "moved to " : "overwritten",
                 new_path ? new_path : "");
}

static bool has_counts_for(const struct leftover *leftover, const char *folder)
{
    bool has_counts = false;
    for (size_t i = 0; i < leftover->targets.count && !has_counts; i++) {
        char *name = gcda_name_below(leftover->paths[i], folder);
        has_counts = name != NULL;
        free(name);
    }
    return has_counts;
}

/* gcov would refuse the .gcda, and the new program would have to replace it. */
static bool was_compiled_again(const char *gcda_path, const struct table *table,
                               struct scratch *scratch)
{
    struct scratch_mark mark = scratch_mark(scratch);
    struct gcno_summary gcno = gcno_summary_read(gcno_path_for(gcda_path, scratch), scratch);
    bool is_other = gcno.file.size && gcno.stamp != table->stamp;
    gcno_summary_free(&gcno);
    scratch_rewind(scratch, mark);
    return is_other;
}

/* Returns whether any counts are left to deliver. */
static bool choose_remainders(struct leftover_delivery *delivery, struct leftover *leftover)
{
    bool has_pending = false;
    for (size_t i = 0; i < leftover->targets.count; i++) {
        const char *path = leftover->paths[i];
        struct leftover_remainder *remainder = &leftover->remainders[i];
        remainder->is_pending =
            remainder->is_pending &&
            !was_compiled_again(path, leftover->run.objects[i].table, leftover->scratch);
        has_pending |= remainder->is_pending;
        uint64_t hash = index_hash_text(path);
        if (remainder->is_pending && !index_has(&delivery->written_by_path, hash)) {
            index_add(&delivery->written_by_path, hash, 0);
            words_add(&delivery->written, path);
        }
    }
    return has_pending;
}

static void deliver(struct leftover_delivery *delivery, struct leftover *leftover)
{
    bool has_pending = choose_remainders(delivery, leftover);
    if (leftover->has_dropped_counts && !delivery->is_preview && !delivery->is_quiet)
        diag_note("%s: counts of a killed run are dropped, since their .gcda files were deleted",
                  leftover->path);
    int error = delivery->is_preview ? 0 : leftover_deliver(leftover, report_damage);
    if (error && leftover->failed_path) {
        char *problem = destination_describe(leftover->failed_path, error);
        diag_error("%s; the counts are kept in %s", problem, leftover->path);
        free(problem);
        delivery->has_failed = true;
        return;
    }
    if (error)
        diag_warning("%s: its counts are delivered, but it cannot be removed: %s", leftover->path,
                     strerror(error));
    delivery->stats.files[has_pending ? FATE_MERGED : FATE_DELIVERED]++;
}

static void drop_outdated(struct leftover_delivery *delivery, struct leftover *leftover)
{
    delivery->outdated++;
    if (!delivery->is_preview && !leftover_drop(leftover) && !delivery->is_quiet)
        diag_note("%s: counts of a killed run are dropped, since %s was rebuilt", leftover->path,
                  leftover->targets.module);
}

static void refuse(struct leftover_delivery *delivery, struct leftover *leftover, int error)
{
    struct fault fault = {0};
    const char *new_path;
    if (error == EBADMSG)
        fault_of_cursor(&fault, &leftover->damage);
    else if (error == ENOLCK)
        fault_set(&fault, FAULT_UNUSABLE,
                  "locks do not work here, and its process may be running on another host; merge "
                  "on the host where it ran");
    else if (error == ETIMEDOUT)
        fault_set(&fault, FAULT_UNUSABLE, "another process is adding it; try again");
    else if (error == ENOPKG)
        fault_set(&fault, FAULT_UNUSABLE, LEFTOVER_NEEDS_PROGRAM, leftover->targets.module);
    else if (error == EPERM)
        fault_set(&fault, FAULT_UNUSABLE, "it is another user's; add it with arctally-merge");
    else
        fault_set(&fault, FAULT_UNUSABLE, "cannot take it: %s; merge as the user who owns it",
                  strerror(error));
    input_stats_skip(&delivery->stats, leftover->path, &fault);
    if (error == EBADMSG && delivery->skip_corrupt && !delivery->is_preview)
        leftover_set_aside(leftover, &new_path);
}

/* `concerning` is a folder that the leftover must have counts for, or null. */
static void take(struct leftover_delivery *delivery, const char *path, const char *concerning,
                 bool only_own)
{
    struct scratch scratch = heap_scratch();
    struct leftover leftover = {.path = path,
                                .scratch = &scratch,
                                .timeout_ms = DESTINATION_TIMEOUT_MS,
                                .patience_ms = DESTINATION_TIMEOUT_MS,
                                .only_own = only_own,
                                .may_lack_locks = true};
    int error =
        leftover_open(&leftover, delivery->is_preview ? LEFTOVER_TO_READ : LEFTOVER_TO_TAKE);
    if (!error && (!concerning || has_counts_for(&leftover, concerning)))
        deliver(delivery, &leftover);
    else if (error == ENOEXEC)
        drop_outdated(delivery, &leftover);
    else if (error == EBUSY)
        delivery->running += !concerning;
    else if (error && error != ENOENT && !concerning)
        refuse(delivery, &leftover, error);
    leftover_close(&leftover);
    scratch_release(&scratch);
}

static void take_from_above(struct leftover_delivery *delivery, const char *folder)
{
    struct words paths = {0};
    leftovers_above(folder, &paths);
    for (size_t i = 0; i < paths.count; i++)
        take(delivery, paths.items[i], folder, true);
    words_free(&paths);
}

void leftovers_deliver_operands(struct leftover_delivery *delivery, const struct operands *operands)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    struct walk *walk = walk_open(operands, suffixes, NULL);
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path))
        if (!entry.error && path_is_leftover(entry.path))
            take(delivery, entry.path, NULL, false);
    walk_close(walk);
    for (size_t i = 0; i < operands->count; i++)
        if (operands->items[i].is_folder)
            take_from_above(delivery, operands->items[i].path);
}

void leftovers_deliver_around(struct leftover_delivery *delivery, const char *folder)
{
    struct words paths = {0};
    leftovers_in(folder, &paths);
    for (size_t i = 0; i < paths.count; i++)
        take(delivery, paths.items[i], NULL, true);
    words_free(&paths);
    take_from_above(delivery, folder);
}

bool leftovers_sync(const struct leftover_delivery *delivery)
{
    struct folder_set folders = {0};
    bool is_synced = true;
    for (size_t i = 0; i < delivery->written.count && is_synced; i++) {
        const char *path = delivery->written.items[i];
        int fd = file_open(path, O_RDONLY);
        if (fd < 0)
            continue; /* It is of a later build, or has been deleted since. */
        is_synced = fdatasync(fd) == 0;
        if (!is_synced)
            diag_error("%s: cannot write it to the disk: %s", path, strerror(errno));
        close(fd);
        folder_set_add(&folders, path);
    }
    is_synced = is_synced && folder_set_sync(&folders);
    folder_set_free(&folders);
    return is_synced;
}

void leftover_delivery_free(struct leftover_delivery *delivery)
{
    input_stats_free(&delivery->stats);
    words_free(&delivery->written);
    index_free(&delivery->written_by_path);
}
