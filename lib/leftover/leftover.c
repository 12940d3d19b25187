/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/leftover.h"

#include "base/system.h"
#include "counts/packed.h"
#include "counts/repair.h"
#include "leftover/liveness.h"
#include "leftover/names.h"
#include "leftover/tables.h"
#include "leftover/witness.h"
#include "store/lock.h"
#include "store/path.h"

#include <fcntl.h>
#include <string.h>

static int lock_to_take(const struct leftover *leftover)
{
    int error =
        lock_acquire(leftover->fd, LEFTOVER_LOCK_OF_TAKER, lock_deadline(leftover->patience_ms));
    if (error)
        return error;
    error = lock_acquire(leftover->fd, LEFTOVER_LOCK_OF_RUN, LOCK_AT_ONCE);
    return error == ETIMEDOUT ? EBUSY : error ? error : lock_check_effect(leftover->fd);
}

/* A reader may have no right to write, and so cannot lock. A taker's lock covers both bytes. */
static int look_at_locks(const struct leftover *leftover)
{
    struct flock probe = {.l_type = F_RDLCK, .l_start = LEFTOVER_LOCK_OF_RUN, .l_len = 1};
    if (SYSTEM(fcntl, leftover->fd, F_OFD_GETLK, &probe) < 0)
        return ENOLCK;
    return probe.l_type != F_UNLCK && probe.l_len == 1 ? EBUSY : 0;
}

static int check_has_ended(const struct leftover *leftover, bool has_locks)
{
    const struct identity *identity = &leftover->dyn.identity;
    enum liveness liveness = liveness_of(identity, leftover->path, leftover->scratch);
    if (liveness == PROCESS_IS_RUNNING)
        return EBUSY;
    if (has_locks && leftover->targets.is_locked)
        return 0;
    bool is_known = liveness == PROCESS_HAS_ENDED || identity->ending != ENDING_UNKNOWN;
    return leftover->may_lack_locks && is_known ? 0 : ENOLCK;
}

/* The header is written last. */
static bool was_never_used(struct span file)
{
    return file.size < DYN_HEADER_SIZE || !file.bytes[0];
}

static int failure_to_decode(const struct leftover *leftover)
{
    return leftover->scratch->exhausted ? ENOMEM : EBADMSG;
}

static int read_records(struct leftover *leftover, struct span file)
{
    struct cursor *cursor = &leftover->damage;
    *cursor = cursor_over(file);
    if (dyn_open(cursor, &leftover->dyn, leftover->scratch) && !dyn_is_leftover(&leftover->dyn))
        cursor_fail_at(cursor, 0, "the file is named as a leftover, and is none");
    if (!cursor->error)
        dyn_targets_read(cursor, &leftover->dyn, &leftover->targets, leftover->scratch);
    return cursor->error ? failure_to_decode(leftover) : 0;
}

static int read_run(struct leftover *leftover)
{
    struct cursor *cursor = &leftover->damage;
    struct manifest manifest;
    int error =
        leftover_read_tables(cursor, &leftover->dyn, leftover->path, &manifest, leftover->scratch);
    if (error)
        return error;
    if (dyn_read_counts(cursor, &leftover->dyn, &manifest, &leftover->run, leftover->scratch) &&
        leftover->run.object_count != leftover->targets.count)
        cursor_fail_at(cursor, leftover->dyn.live_offset, "the targets are not the objects");
    return cursor->error ? failure_to_decode(leftover) : 0;
}

static int read_journal(struct leftover *leftover, enum leftover_purpose purpose)
{
    struct scratch *scratch = leftover->scratch;
    const char *folder = leftover_folder(leftover->path, scratch);
    leftover->paths = SCRATCH_ARRAY(scratch, const char *, leftover->targets.count);
    for (size_t i = 0; leftover->paths && i < leftover->targets.count; i++) {
        const char *path = leftover->targets.each[i].path;
        leftover->paths[i] = *path == '/' ? path : PATH_JOIN(scratch, folder, path);
    }
    if (scratch->exhausted)
        return ENOMEM;
    leftover->journal = (struct journal){.fd = leftover->fd,
                                         .file_id = leftover->dyn.id,
                                         .offset = dyn_journal_offset(leftover->dyn.live_end),
                                         .count = leftover->targets.count,
                                         .paths = leftover->paths,
                                         .scratch = scratch};
    int error = journal_read(&leftover->journal, purpose == LEFTOVER_TO_TAKE);
    if (error == EBADMSG)
        cursor_fail_at(&leftover->damage, leftover->journal.offset, "the journal makes no sense");
    return error;
}

/* A file that nobody has written since the run began has not been deleted, whatever its witness. */
static bool predates_run(const struct leftover *leftover, const char *path)
{
    struct stat status;
    return !file_name_status(path, &status) &&
           file_time_written(&status) < leftover->dyn.identity.started;
}

static bool unpack(struct leftover *leftover, struct span packed, struct tally *tally)
{
    struct cursor cursor = cursor_over(packed);
    packed_add(&cursor, tally, leftover->scratch);
    return cursor_join(&leftover->damage, &cursor);
}

static int64_t excess(int64_t whole, int64_t part)
{
    return whole > part ? whole - part : 0;
}

/* As a flush would: the run's repaired counts less what was delivered, trimmed to balance. */
static bool work_out_remainder(struct leftover *leftover, size_t index, enum delivery_stage stage)
{
    const struct dyn_object *object = &leftover->run.objects[index];
    const struct dyn_delivered *delivered = &leftover->targets.each[index].at_stage[stage];
    struct leftover_remainder *remainder = &leftover->remainders[index];
    remainder->is_pending = true;
    remainder->summary.runs = excess(object->summary.runs, delivered->summary.runs);
    remainder->summary.sum_max = excess(object->summary.sum_max, delivered->summary.sum_max);

    struct tally total = {.shape = object->table->shape}, earlier = total;
    if (!unpack(leftover, object->packed, &total) || !unpack(leftover, delivered->packed, &earlier))
        return false;
    remainder->counts = total;
    return !delivered->packed.size ||
           (tally_subtract(&remainder->counts, &total, &earlier, leftover->scratch) &&
            repair_trim(object->table, &remainder->counts, leftover->scratch));
}

/* A child that was forked only to exec, where no hook saw that, has counted nothing. It is no run.
 */
static bool holds_a_run(const struct leftover *leftover)
{
    const struct dyn_shared *shared = dyn_shared_of(&leftover->dyn);
    return leftover->run.object_count && !(shared && shared->is_void) &&
           (leftover->run.objects[0].summary.sum_max ||
            leftover->dyn.identity.ending != ENDING_UNKNOWN);
}

/* A deletion while the process ran does not concern it, as it would not if the process had ended
 * well. The kernel renews the file's time whenever a page is counted on after a write-back. */
static bool was_deleted_afterwards(const struct leftover *leftover, size_t witness,
                                   int64_t last_count)
{
    int64_t deleted_by = witness_deleted_by(
        leftover->paths[witness], leftover->targets.each[witness].epoch, leftover->scratch);
    return deleted_by && deleted_by >= last_count;
}

static int find_remainders(struct leftover *leftover, int64_t last_count)
{
    size_t count = leftover->targets.count;
    bool *was_deleted = SCRATCH_ARRAY(leftover->scratch, bool, count);
    leftover->remainders = SCRATCH_ARRAY(leftover->scratch, struct leftover_remainder, count);
    if (!was_deleted || !leftover->remainders)
        return ENOMEM;
    for (size_t i = 0; i < count && holds_a_run(leftover); i++) {
        const struct dyn_target *target = &leftover->targets.each[i];
        if (target->witness == i)
            was_deleted[i] = was_deleted_afterwards(leftover, i, last_count);
        enum delivery_stage stage = leftover->journal.entries[i].stage;
        bool is_dropped = target->witness != DYN_NO_WITNESS && was_deleted[target->witness] &&
                          !predates_run(leftover, leftover->paths[i]);
        leftover->has_dropped_counts |= is_dropped && stage != STAGE_COMPLETE;
        if (stage != STAGE_COMPLETE && !is_dropped && !work_out_remainder(leftover, i, stage))
            return failure_to_decode(leftover);
    }
    return 0;
}

/* ENOLCK if all is well but for the locks. */
static int open_and_lock(struct leftover *leftover, enum leftover_purpose purpose,
                         struct stat *status)
{
    bool takes = purpose == LEFTOVER_TO_TAKE;
    leftover->fd = file_open(leftover->path, takes ? O_RDWR | O_NOFOLLOW : O_RDONLY);
    if (leftover->fd < 0)
        return -leftover->fd;
    int lock_error = takes ? lock_to_take(leftover) : look_at_locks(leftover);
    if (lock_error && lock_error != ENOLCK)
        return lock_error;
    int error = takes ? lock_check_name(leftover->fd, leftover->path, status)
                      : file_status(leftover->fd, status);
    if (error)
        return error == ESTALE ? ENOENT : error;
    if (!S_ISREG(status->st_mode))
        return EINVAL;
    return leftover->only_own && status->st_uid != (uid_t)SYSTEM(geteuid) ? EPERM : lock_error;
}

int leftover_open(struct leftover *leftover, enum leftover_purpose purpose)
{
    struct stat status = {0};
    int lock_error = open_and_lock(leftover, purpose, &status);
    if (lock_error && (lock_error != ENOLCK || !leftover->may_lack_locks))
        return lock_error;
    struct span file;
    int error = file_read(leftover->fd, (size_t)status.st_size, leftover->scratch, &file);
    if (error || was_never_used(file))
        return error ? error : lock_error;

    error = read_records(leftover, file);
    if (!error)
        error = check_has_ended(leftover, !lock_error);
    if (!error)
        error = read_journal(leftover, purpose);
    if (!error)
        error = read_run(leftover);
    return error ? error : find_remainders(leftover, file_time_written(&status));
}

void leftover_close(struct leftover *leftover)
{
    journal_close(&leftover->journal);
    if (leftover->fd >= 0)
        lock_close(leftover->fd);
    leftover->fd = -1;
}

/* A killed deliverer may have left its temporary file in any of the folders. */
int leftover_drop(struct leftover *leftover)
{
    struct scratch *scratch = leftover->scratch;
    const char *last = "";
    for (size_t i = 0; i < leftover->targets.count; i++) {
        const char *temporary = journal_temporary(leftover->dyn.id, leftover->paths[i], scratch);
        if (temporary && strcmp(temporary, last) != 0)
            file_remove(last = temporary);
    }
    return leftover_remove(leftover->path, scratch);
}

int leftover_deliver(struct leftover *leftover,
                     void (*report_damage)(const char *, const struct cursor *, const char *))
{
    struct gcda_adder adder = {
        .scratch = leftover->scratch,
        .timeout_ms = leftover->timeout_ms,
        .journal = &leftover->journal,
        .stage = STAGE_COMPLETE,
        .replaces_before = leftover->dyn.identity.started,
        .report_damage = report_damage,
    };
    int first_error = 0;
    for (size_t i = 0; i < leftover->targets.count; i++) {
        const struct leftover_remainder *remainder = &leftover->remainders[i];
        const struct dyn_object *object = &leftover->run.objects[i];
        struct addition addition = {.target = i,
                                    .path = leftover->paths[i],
                                    .table = object->table,
                                    .counts = &remainder->counts,
                                    .summary = remainder->summary};
        adder.largest_arc = object->summary.sum_max;
        int error = remainder->is_pending ? gcda_add(&adder, &addition) : 0;
        if (error && !first_error) {
            first_error = error;
            leftover->failed_path = addition.path;
        }
    }
    return first_error ? first_error : leftover_drop(leftover);
}

int leftover_set_aside(struct leftover *leftover, const char **new_path)
{
    *new_path = PATH_JOIN(leftover->scratch, leftover->path, ".damaged");
    return *new_path ? file_rename(leftover->path, *new_path) : ENOMEM;
}
