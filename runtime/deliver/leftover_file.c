/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/leftover_file.h"

#include "base/system.h"
#include "counts/packed.h"
#include "format/dyn_tables.h"
#include "leftover/leftover.h"
#include "runtime/count/reading.h"
#include "runtime/ledger/record.h"
#include "runtime/live/commit.h"
#include "runtime/modules/sections.h"
#include "runtime/os/limits.h"
#include "runtime/os/variables.h"
#include "store/lock.h"
#include "store/path.h"

#include <fcntl.h>
#include <string.h>

/* Whoever could write to it could end the program, or have its next run write anywhere. */
enum { LEFTOVER_MODE = 0644 };

/* Returns as file_open does. Until it is locked, a new file looks like one whose process died at
 * once, and another may take it: then this gives EEXIST, as if the name had been in use. */
static int create_locked(const char *path, bool *is_locked)
{
    int fd = path ? file_create_with_mode(path, LEFTOVER_MODE) : -ENOMEM;
    if (fd < 0)
        return fd;
    struct stat status = {0};
    int error = lock_acquire(fd, LEFTOVER_LOCK_OF_RUN, LOCK_AT_ONCE);
    *is_locked = !error;
    if (error != ETIMEDOUT && (file_status(fd, &status) || status.st_nlink))
        return fd;
    file_close(fd);
    return -EEXIST;
}

/* Another process may remove the overflow folder just after this one has made it. */
static int create_named(const struct leftover_names *names, const char **path, bool *is_locked,
                        struct scratch *scratch)
{
    enum { MOST_ATTEMPTS = 16 };
    *path = names->first;
    int fd = create_locked(*path, is_locked);
    for (unsigned tries = 0; (fd == -EEXIST || fd == -ENOENT) && tries < MOST_ATTEMPTS; tries++) {
        *path = leftover_overflow_name(names, system_random(), scratch);
        fd = create_locked(*path, is_locked);
    }
    return fd;
}

/* Paths within the leftover's folder are relative, so that the folder can be moved. */
static const char *from_folder(const char *folder, const char *path)
{
    const char *below = path_below(folder, path);
    return below && *below != '/' ? below : path;
}

/* Whether the module's file has the block's first bytes at that offset, and is as likely to last as
 * the leftover: it is on the same device, and the leftover has not been sent elsewhere. */
static bool is_in_module_file(const struct run *run, int leftover_fd, struct span block,
                              uint64_t offset)
{
    uint8_t start[64];
    struct stat own = {0}, module = {0};
    int fd = variable_value("GCOV_PREFIX") ? -1 : file_open(run->module_path, O_RDONLY);
    bool is_there = fd >= 0 && !file_status(fd, &module) && !file_status(leftover_fd, &own) &&
                    own.st_dev == module.st_dev && !file_read_at(fd, start, sizeof start, offset) &&
                    memcmp(start, block.bytes, sizeof start) == 0;
    if (fd >= 0)
        file_close(fd);
    return is_there;
}

/* A copy makes the leftover outlive its program. But a large one would be most of what a short run
 * or a fork costs. Returns the block to copy. */
static struct span place_tables(struct writer *index, struct span block, const struct run *run,
                                int fd, const char *path)
{
    enum { LARGEST_COPY = 256 * 1024 };
    uint64_t offset = loaded_file_offset(run->file, block.bytes);
    const char *folder = leftover_folder(path, index->scratch);
    if (block.size <= LARGEST_COPY || !folder || !is_in_module_file(run, fd, block, offset))
        return block;
    dyn_tables_write_place(index, (struct dyn_tables_place){from_folder(folder, run->module_path),
                                                            offset, block.size});
    return (struct span){0};
}

/* The header stays blank until the first live record is there. */
static int write_head(int fd, const char *path, const struct run *run, uint64_t *size,
                      struct scratch *scratch)
{
    struct manifest manifest;
    struct writer index = {.scratch = scratch}, head = {.scratch = scratch};
    if (!module_manifest(&manifest, scratch))
        return ENOMEM;
    struct span tables = place_tables(&index, dyn_tables_write(&index, &manifest), run, fd, path);
    struct dyn_record record = {
        .build = run->build, .identity = run->identity, .tables = writer_span(&index)};
    dyn_write_record(&head, &record, NULL, NULL);
    if (index.failed || head.failed)
        return ENOMEM;
    *size = DYN_HEADER_SIZE + head.size + tables.size;
    int error = file_write(fd, writer_span(&head), DYN_HEADER_SIZE);
    return error ? error : file_write(fd, tables, DYN_HEADER_SIZE + head.size);
}

static size_t first_record_size(const struct targets *targets)
{
    enum { BESIDES_ITS_PATH = 24 + sizeof(struct dyn_journal_entry) };
    size_t size = LIVE_USUAL_RECORD_SIZE;
    for (size_t i = 0; i < targets->count; i++)
        size += strlen(targets->each[i].path) + BESIDES_ITS_PATH;
    return size;
}

int leftover_file_create(struct leftover_file *file, const struct targets *targets,
                         struct scratch *scratch)
{
    const char *path;
    int fd = create_named(&targets->leftovers, &path, &file->is_locked, scratch);
    if (fd < 0)
        return -fd;
    uint64_t head_size = 0;
    struct scratch_mark mark = scratch_mark(scratch);
    int error = write_head(fd, path, file->run, &head_size, scratch);
    scratch_rewind(scratch, mark);
    if (error)
        file_close(fd);
    else
        error =
            live_hold(file->live, fd, path, system_random(), head_size, first_record_size(targets));
    if (error)
        leftover_remove(path, scratch);
    return error;
}

static struct dyn_delivered delivered(struct gcda_summary summary, const struct tally *tally,
                                      struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    if (tally->words || tally->value_count)
        packed_write(&writer, tally);
    return (struct dyn_delivered){summary, writer_span(&writer)};
}

static void note_stages(struct dyn_target *target, const struct ledger *ledger,
                        const struct account *account, struct scratch *scratch)
{
    struct gcda_summary next = {1, account->summary_written.sum_max};
    next.sum_max += ledger_unwritten_summary(ledger, account).sum_max;
    target->at_stage[STAGE_RECORDED] =
        delivered(account->summary_written, account->written, scratch);
    target->at_stage[STAGE_FLUSHED] = delivered(next, account->written_next, scratch);
}

static struct dyn_target *list_targets(const struct live_file *live, const struct targets *targets,
                                       struct scratch *scratch)
{
    const char *folder = leftover_folder(live->path, scratch);
    struct dyn_target *each = SCRATCH_ARRAY(scratch, struct dyn_target, targets->count);
    for (size_t i = 0; folder && each && i < targets->count; i++) {
        const char *path = targets_absolute_path(targets, i, scratch);
        if (!path)
            return NULL;
        each[i].path = from_folder(folder, path);
        each[i].witness = targets->each[i].witness;
        each[i].epoch = targets->each[i].epoch;
    }
    return folder ? each : NULL;
}

static int commit(const struct leftover_file *file, struct dyn_record *record,
                  struct dyn_target *each, size_t count, struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    struct dyn_targets targets = {file->is_locked, file->run->module_path, count, each};
    dyn_targets_write(&writer, &targets);
    record->build = file->run->build;
    record->targets = writer_span(&writer);
    return scratch->exhausted
               ? ENOMEM
               : live_commit(file->live, (struct commitment){record, count, NULL}, scratch);
}

int leftover_file_commit(struct leftover_file *file, const struct targets *targets,
                         enum ending ending, int detail, struct scratch *scratch)
{
    struct run *run = file->run;
    struct ledger *ledger = &run->ledger;
    struct dyn_record record = {.identity = run_identity_at(run, ending, detail),
                                .summary.runs = 1};
    struct dyn_target *each = list_targets(file->live, targets, scratch);
    if (!each)
        return ENOMEM;
    if (ledger->accounts) {
        const struct tally *unmapped = shards_read_unmapped(&run->shards, scratch);
        if (!unmapped || !record_whole_run(&record, ledger, unmapped))
            return ENOMEM;
        for (size_t i = 0; i < targets->count; i++)
            note_stages(&each[i], ledger, &ledger->accounts[i], scratch);
    }
    return commit(file, &record, each, targets->count, scratch);
}

/* The name goes while the lock is held. */
void leftover_file_discard(struct leftover_file *file, struct scratch *scratch)
{
    if (file->live->state != LIVE_ABSENT && live_has_name(file->live))
        leftover_remove(file->live->path, scratch);
    live_release(file->live);
}

struct handing_over {
    struct leftover_file file;
    const struct targets *targets;
    const struct flush_cause *cause;
};

/* The file has no shards. Its record has the counts, and one run, less the summary that each .gcda
 * has had. */
static int write_unwritten(const struct handing_over *handing, struct scratch *scratch)
{
    struct run *run = handing->file.run;
    struct dyn_record record = {
        .identity = run_identity_at(run, handing->cause->ending, handing->cause->detail)};
    struct dyn_target *each = list_targets(handing->file.live, handing->targets, scratch);
    if (!each || !record_finished(&record, &(struct dyn_record){0}, &run->ledger))
        return ENOMEM;
    record.summary = (struct gcda_summary){.runs = 1};
    for (size_t i = 0; i < record.extra_count; i++)
        record.extras[i].summary = (struct gcda_summary){0};
    for (size_t i = 0; i < handing->targets->count; i++)
        each[i].at_stage[STAGE_RECORDED].summary = run->ledger.accounts[i].summary_written;
    return commit(&handing->file, &record, each, handing->targets->count, scratch);
}

static int hand_over(void *context)
{
    struct handing_over *handing = context;
    struct scratch *scratch = &handing->file.run->ledger.scratch;
    int error = leftover_file_create(&handing->file, handing->targets, scratch);
    if (error)
        return error;
    error = write_unwritten(handing, scratch);
    if (error)
        leftover_remove(handing->file.live->path, scratch);
    live_close(handing->file.live);
    return error;
}

int leftover_file_hand_over(struct run *run, const struct targets *targets,
                            const struct flush_cause *cause, const char **path)
{
    struct ledger *ledger = &run->ledger;
    struct live_file *live = SCRATCH_ARRAY(&ledger->scratch, struct live_file, 1);
    if (!live)
        return ENOMEM;
    live->shards = &run->shards;
    *path = live->path;
    int error =
        run_despite_limits(hand_over, &(struct handing_over){{run, live, 0}, targets, cause});
    for (size_t i = 0; !error && i < ledger->count; i++)
        ledger_mark_written(ledger, &ledger->accounts[i]);
    return error;
}
