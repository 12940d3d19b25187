/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/journal.h"

#include "base/checksum.h"
#include "base/system.h"
#include "store/path.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_PAGE = 64 * 1024 };

static uint64_t offset_of_entry(const struct journal *journal, size_t target)
{
    return journal->offset + target * sizeof *journal->entries;
}

static uint64_t offset_of_bytes(const struct journal *journal, size_t target)
{
    return offset_of_entry(journal, target) + offsetof(struct dyn_journal_entry, bytes);
}

static int write_entry(const struct journal *journal, size_t target, struct dyn_journal_entry entry)
{
    struct span bytes = {(const uint8_t *)&entry, sizeof entry};
    return file_write(journal->fd, bytes, offset_of_entry(journal, target));
}

const char *journal_temporary(uint64_t file_id, const char *gcda_path, struct scratch *scratch)
{
    return PATH_JOIN(scratch, path_folder(scratch, gcda_path), "arctally-",
                     path_hex(scratch, file_id, 16), ".tmp");
}

static int compare_file(const char *path, uint64_t expected, bool *matches, struct scratch *scratch)
{
    struct span contents;
    int error = path ? file_load(path, scratch, &contents) : ENOMEM;
    *matches = !error && checksum(contents) == expected;
    return error == ENOENT ? 0 : error;
}

static int find_outcome(const struct journal *journal, size_t target, bool *happened)
{
    const struct dyn_journal_entry *entry = &journal->entries[target];
    const char *path = journal->paths[target];
    if (entry->step == STEP_OVERWRITE)
        return compare_file(path, entry->checksum, happened, journal->scratch);
    if (entry->step == STEP_COPY) {
        *happened = entry->cursor != offset_of_bytes(journal, target);
        return 0;
    }
    bool is_waiting;
    int error = compare_file(journal_temporary(journal->file_id, path, journal->scratch),
                             entry->checksum, &is_waiting, journal->scratch);
    *happened = !is_waiting;
    return error;
}

static int settle(struct journal *journal, size_t target, bool will_write)
{
    struct dyn_journal_entry *entry = &journal->entries[target];
    if (entry->stage > STAGE_COMPLETE || entry->next_stage > STAGE_COMPLETE ||
        entry->step > STEP_COPY)
        return EBADMSG;
    if (entry->step == STEP_NONE)
        return 0;
    bool happened;
    struct scratch_mark mark = scratch_mark(journal->scratch);
    int error = find_outcome(journal, target, &happened);
    scratch_rewind(journal->scratch, mark);
    if (error)
        return error;
    bool needs_note = !happened || entry->step == STEP_OVERWRITE;
    *entry = (struct dyn_journal_entry){.stage = happened ? entry->next_stage : entry->stage};
    return will_write && needs_note ? write_entry(journal, target, *entry) : 0;
}

int journal_read(struct journal *journal, bool will_write)
{
    journal->entries = SCRATCH_ARRAY(journal->scratch, struct dyn_journal_entry, journal->count);
    if (!journal->entries)
        return ENOMEM;
    int error = file_read_at(journal->fd, journal->entries,
                             journal->count * sizeof *journal->entries, journal->offset);
    for (size_t target = 0; !error && target < journal->count; target++)
        error = settle(journal, target, will_write);
    return error;
}

void journal_close(struct journal *journal)
{
    if (journal->mapping)
        SYSTEM(munmap, journal->mapping, journal->mapping_size);
    journal->mapping = NULL;
}

static struct dyn_journal_entry announcement(const struct journal_task *task,
                                             enum delivery_step step)
{
    return (struct dyn_journal_entry){.stage = task->journal->entries[task->target].stage,
                                      .next_stage = (uint8_t)task->stage,
                                      .step = (uint8_t)step};
}

int journal_observe(void *observer, enum replace_step step, struct span contents)
{
    const struct journal_task *task = observer;
    struct dyn_journal_entry entry = announcement(task, STEP_NONE);
    if (step == REPLACE_HAS_OVERWRITTEN) {
        entry.stage = entry.next_stage;
    } else if (step != REPLACE_HAS_FAILED) {
        entry.step = step == REPLACE_WILL_RENAME ? STEP_RENAME : STEP_OVERWRITE;
        entry.checksum = checksum(contents);
    }
    return write_entry(task->journal, task->target, entry);
}

/* The address of an entry's cursor in the file itself, or null. Only the kernel touches it, so a
 * file that has been cut short is an error and no signal. */
static void *mapped_cursor(struct journal *journal, size_t target)
{
    uint64_t start = journal->offset / LARGEST_PAGE * LARGEST_PAGE;
    if (!journal->mapping) {
        journal->mapping_size = offset_of_entry(journal, journal->count) - start;
        long memory = SYSTEM(mmap, NULL, journal->mapping_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                             journal->fd, start);
        if (system_error(memory))
            return NULL;
        journal->mapping = (uint8_t *)memory;
    }
    return journal->mapping + (offset_of_entry(journal, target) - start) +
           offsetof(struct dyn_journal_entry, cursor);
}

/* sendfile copies the bytes and moves the cursor in one system call, which a kill cannot split. */
int journal_patch(const struct journal_task *task, int fd, const struct gcda_patch *patch)
{
    struct journal *journal = task->journal;
    struct dyn_journal_entry entry = announcement(task, STEP_COPY);
    entry.cursor = offset_of_bytes(journal, task->target);
    memcpy(entry.bytes, patch->bytes, sizeof entry.bytes);

    void *cursor = mapped_cursor(journal, task->target);
    int error = cursor ? write_entry(journal, task->target, entry) : ENOMEM;
    if (!error)
        error = system_error(SYSTEM(lseek, fd, patch->offset, SEEK_SET));
    if (error)
        return error;
    long copied = SYSTEM_RETRY(sendfile, fd, journal->fd, cursor, sizeof entry.bytes);
    return copied > 0 ? 0 : copied < 0 ? system_error(copied) : EIO;
}
