/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/journal.h"

#include "base/checksum.h"
#include "base/system.h"
#include "store/path.h"

#include <sys/mman.h>

enum { LARGEST_PAGE = 64 * 1024 };

static uint64_t offset_of_entry(const struct journal *journal, size_t target)
{
    return journal->offset + target * sizeof *journal->entries;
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
        entry->step > STEP_OVERWRITE)
        return EBADMSG;
    for (unsigned stage = STAGE_FLUSHED; stage <= STAGE_COMPLETE; stage++)
        if (entry->bytes_copied[stage - STAGE_FLUSHED] && stage > entry->stage)
            *entry = (struct dyn_journal_entry){.stage = (uint8_t)stage};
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
    if (journal->mapping) {
        SYSTEM(munmap, journal->mapping, journal->mapping_size);
        file_close(journal->source_fd);
    }
    journal->mapping = NULL;
}

int journal_observe(void *observer, enum replace_step step, struct span contents)
{
    const struct journal_task *task = observer;
    struct dyn_journal_entry entry = {.stage = task->journal->entries[task->target].stage,
                                      .next_stage = (uint8_t)task->stage};
    if (step == REPLACE_HAS_OVERWRITTEN) {
        entry.stage = entry.next_stage;
    } else if (step != REPLACE_HAS_FAILED) {
        entry.step = step == REPLACE_WILL_RENAME ? STEP_RENAME : STEP_OVERWRITE;
        entry.checksum = checksum(contents);
    }
    return write_entry(task->journal, task->target, entry);
}

static uint64_t start_of_mapping(const struct journal *journal)
{
    return journal->offset / LARGEST_PAGE * LARGEST_PAGE;
}

/* Only the kernel touches the mapping, so a file that has been cut short is an error and no signal.
 */
static int prepare_to_copy(struct journal *journal)
{
    enum { CLOSE_ON_EXEC = 1 }; /* MFD_CLOEXEC, which old headers lack. */
    long source = SYSTEM(memfd_create, "arctally", CLOSE_ON_EXEC);
    if (source < 0)
        return system_error(source);
    journal->mapping_size = offset_of_entry(journal, journal->count) - start_of_mapping(journal);
    long memory = SYSTEM(mmap, NULL, journal->mapping_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                         journal->fd, start_of_mapping(journal));
    if (system_error(memory)) {
        file_close((int)source);
        return system_error(memory);
    }
    SYSTEM(madvise, memory, journal->mapping_size, MADV_RANDOM);
    journal->mapping = (uint8_t *)memory;
    journal->source_fd = (int)source;
    return 0;
}

/* sendfile writes the bytes and moves its caller's offset in one system call, which a kill cannot
 * split. That offset is the entry's own word in the leftover, so there is nothing to announce. */
int journal_write_start(const struct journal_task *task, int fd, struct span bytes)
{
    struct journal *journal = task->journal;
    int error = journal->mapping ? 0 : prepare_to_copy(journal);
    if (!error)
        error = file_write(journal->source_fd, bytes, 0);
    if (error)
        return error;
    struct dyn_journal_entry *entry =
        (void *)(journal->mapping + offset_of_entry(journal, task->target) -
                 start_of_mapping(journal));
    uint64_t *offset = &entry->bytes_copied[task->stage - STAGE_FLUSHED];
    long copied = SYSTEM_RETRY(sendfile, fd, journal->source_fd, offset, bytes.size);
    if (copied <= 0)
        return copied < 0 ? system_error(copied) : EIO;
    file_write(fd, (struct span){bytes.bytes + copied, bytes.size - (size_t)copied},
               (size_t)copied);
    return 0;
}
