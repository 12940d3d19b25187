/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/gcda_add.h"

#include "base/system.h"
#include "counts/combine.h"

#include <string.h>

struct update {
    const struct gcda_adder *adder;
    struct addition *addition;
    struct journal_task task;
    struct replacement file;
};

enum { RANDOM_BITS = 24 };

int64_t gcda_epoch_time(uint64_t epoch)
{
    return (int64_t)(epoch | ((UINT64_C(1) << RANDOM_BITS) - 1));
}

uint64_t gcda_new_epoch(void)
{
    uint64_t epoch = (uint64_t)system_time() ^ system_random() >> (64 - RANDOM_BITS);
    return epoch & ~(uint64_t)EPOCH_CAME_LATER;
}

int gcda_commit(struct replacement *file, const struct table *table, const struct tally *tally,
                struct gcda_summary summary, struct span entries)
{
    struct writer with_epoch = {.scratch = file->scratch};
    if (!trailer_epoch(entries)) {
        writer_bytes(&with_epoch, entries.bytes, entries.size);
        trailer_add_number(&with_epoch, TRAILER_EPOCH,
                           gcda_new_epoch() | (file->contents.size ? EPOCH_CAME_LATER : 0));
        entries = writer_span(&with_epoch);
    }
    struct writer writer = {.scratch = file->scratch, .big_endian = GCDA_NATIVE_BIG_ENDIAN};
    gcda_write(&writer, table, tally, summary, entries);
    return with_epoch.failed || writer.failed ? ENOMEM : replace_commit(file, writer_span(&writer));
}

/* Changes the summary in place. False if the file must be written anew: another name for it, as in
 * a backup made by linking, must not see the change. */
static bool bump(struct update *update)
{
    const struct addition *addition = update->addition;
    struct gcda gcda;
    struct gcda_patch patches[2];
    if (update->file.status.st_nlink != 1 ||
        !gcda_glance(update->file.contents, addition->table, &gcda) ||
        !gcda_bump(&gcda, addition->table, addition->summary, patches))
        return false;

    /* A write within one page is whole or absent, whenever the writer is killed. */
    enum { PAGE = 4096, PATCH = sizeof patches->bytes };
    size_t count = patches[1].offset + PATCH <= PAGE ? 2 : 1,
           size = patches[count - 1].offset + PATCH;
    uint8_t *bytes = size <= PAGE ? scratch_take(update->file.scratch, size, 1) : NULL;
    if (!bytes)
        return false;
    memcpy(bytes, update->file.contents.bytes, size);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + patches[i].offset, patches[i].bytes, PATCH);
    int fd = update->file.fd;
    struct span start = {bytes, size};
    if (update->task.journal ? journal_write_start(&update->task, fd, start)
                             : file_write(fd, start, 0))
        return false;
    if (count == 1) /* The trailer's copy. The file is valid without it. */
        file_write(fd, (struct span){patches[1].bytes, PATCH}, patches[1].offset);
    return true;
}

/* A new file holds a run, even if an earlier flush counted it in a file that has since gone. */
static int start_afresh(struct update *update, uint64_t epoch)
{
    const struct addition *addition = update->addition;
    struct gcda_summary summary = {addition->summary.runs > 1 ? addition->summary.runs : 1,
                                   update->adder->largest_arc};
    struct writer entries = {.scratch = update->file.scratch};
    trailer_add_number(&entries, TRAILER_EPOCH, epoch ? epoch : gcda_new_epoch());
    return entries.failed ? ENOMEM
                          : gcda_commit(&update->file, addition->table, addition->counts, summary,
                                        writer_span(&entries));
}

/* The epoch stays, since the file was never deleted. What merges have noted in it does not. */
static int replace_build(struct update *update, const struct gcda *gcda)
{
    if (file_time_written(&update->file.status) >= update->adder->replaces_before) {
        update->addition->outcome = ADDITION_OUTDATED;
        return 0;
    }
    if (gcda->summary.runs)
        update->addition->outcome = ADDITION_REPLACED_BUILD;
    return start_afresh(update, trailer_epoch(gcda->trailer.entries));
}

static int merge(struct update *update, const struct gcda *gcda)
{
    const struct addition *addition = update->addition;
    struct tally sum;
    enum gcda_result result = gcda_read_counts(gcda, addition->table, &sum, update->file.scratch);
    if (result == GCDA_OTHER_BUILD)
        return replace_build(update, gcda);
    if (result != GCDA_READ || !tally_add(&sum, addition->counts, update->file.scratch))
        return ENOMEM;
    struct gcda_summary summary = {count_add(gcda->summary.runs, addition->summary.runs),
                                   count_add(gcda->summary.sum_max, addition->summary.sum_max)};
    if (!summary.runs) /* An empty profile, made since the flush that counted this run. */
        summary = (struct gcda_summary){1, update->adder->largest_arc};
    return gcda_commit(&update->file, addition->table, &sum, summary, gcda->trailer.entries);
}

static int replace_damaged(struct update *update, const struct cursor *damage)
{
    const char *new_path = NULL;
    int error = replace_set_aside(&update->file, &new_path);
    if (error && !replace_is_forbidden(error))
        return error;
    update->adder->report_damage(update->file.path, damage, new_path);
    return start_afresh(update, 0);
}

static int update_locked(struct update *update)
{
    struct addition *addition = update->addition;
    addition->outcome = ADDITION_MADE;
    if (!update->file.contents.size)
        return start_afresh(update, 0);
    if (tally_is_empty(addition->counts)) {
        /* A larger maximum alone is not worth writing every file at every flush. */
        bool is_last = update->adder->stage == STAGE_COMPLETE;
        if (!addition->summary.runs && (!is_last || !addition->summary.sum_max))
            addition->outcome = ADDITION_POSTPONED;
        if (addition->outcome == ADDITION_POSTPONED || bump(update))
            return 0;
    }
    struct cursor cursor = cursor_over(update->file.contents);
    struct gcda gcda;
    return gcda_open(&cursor, &gcda) ? merge(update, &gcda) : replace_damaged(update, &cursor);
}

static int update_file(struct update *update)
{
    enum { MOST_ATTEMPTS = 16 };
    struct journal *journal = update->task.journal;
    if (journal) {
        update->file.observe = journal_observe;
        update->file.observer = &update->task;
        update->file.own_temporary =
            journal_temporary(journal->file_id, update->file.path, update->file.scratch);
        if (!update->file.own_temporary)
            return ENOMEM;
    }
    int error = EEXIST;
    for (unsigned attempts = 0; error == EEXIST && attempts < MOST_ATTEMPTS; attempts++) {
        error = replace_begin(&update->file);
        if (!error)
            error = update_locked(update);
        replace_end(&update->file);
    }
    return error;
}

int gcda_add(struct gcda_adder *adder, struct addition *addition)
{
    struct journal *journal = adder->journal;
    struct update update = {
        .adder = adder,
        .addition = addition,
        .task = {journal && addition->target < journal->count ? journal : NULL, addition->target,
                 adder->stage},
        .file = {.path = addition->path,
                 .scratch = adder->scratch,
                 .timeout_ms = adder->timeout_ms,
                 .may_overwrite = true,
                 .is_only_thread = adder->is_only_thread,
                 .known = adder->known},
    };
    struct scratch_mark mark = scratch_mark(adder->scratch);
    int error = update_file(&update);
    scratch_rewind(adder->scratch, mark);
    adder->known = update.file.known;
    if (error == ETIMEDOUT)
        adder->timeout_ms = 0;
    return error;
}
