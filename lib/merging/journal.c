/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/journal.h"

#include "base/number.h"
#include "cli/draft.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/destination.h"
#include "delivery/target.h"
#include "profile/dpi.h"
#include "profile/reader.h"
#include "profile/receipts.h"
#include "store/file.h"
#include "store/lock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 5000 };

/* Returns 0 or errno. The last holder removes the file, and perhaps its folder. */
static int try_lock(struct journal *journal)
{
    int fd = file_create(journal->lock_path);
    if (fd == -EEXIST)
        fd = file_open(journal->lock_path, O_RDWR | O_NOFOLLOW);
    if (fd < 0)
        return -fd;
    struct stat status;
    int error = lock_file(fd, journal->lock_path, lock_deadline(PATIENCE_MS), &status);
    if (error)
        lock_close(fd);
    else
        journal->lock = fd;
    if (error == ENOLCK)
        file_remove(journal->lock_path);
    return error;
}

static bool take_lock(struct journal *journal)
{
    enum { MOST_MISSES = 1000 };
    int error, misses = 0;
    for (bool has_waited = false;; has_waited |= error == ETIMEDOUT) {
        error = try_lock(journal);
        if (error == ETIMEDOUT && !has_waited)
            diag_note("%s: waiting for another merge", journal->lock_path);
        if (error != ETIMEDOUT && ((error != ESTALE && error != ENOENT) || ++misses > MOST_MISSES))
            break;
    }
    if (error)
        diag_error("%s: cannot record what is delivered: %s; a merge in place needs to write and "
                   "lock there, and one with -o does not",
                   journal->folder, strerror(error));
    return !error;
}

static bool exists(const char *path)
{
    struct stat status;
    return file_name_status(path, &status) != ENOENT;
}

static bool keep_receipts(const struct journal *journal)
{
    return destination_written(journal->receipts,
                               file_rename(journal->next_receipts, journal->receipts));
}

static bool carry_out(const struct journal *journal, const struct contents *contents)
{
    const struct options *options = journal->options;
    struct delivery delivery =
        delivery_start(contents->id, options->policy.skip_corrupt, options->verbose);
    bool done = true;
    if (exists(journal->next_receipts)) {
        for (size_t i = 0; done && i < contents->object_count; i++)
            done = target_add(&delivery, &contents->objects[i]);
        done = done && keep_receipts(journal);
    }
    for (size_t i = 0; done && i < contents->object_count; i++)
        done = target_unmark(&delivery, &contents->objects[i]);
    if (delivery.replaced)
        diag_warning("replaced %zu stale .gcda file%s of an older build", delivery.replaced,
                     plural(delivery.replaced));
    if (!done)
        diag_note("%s: the rest is kept here, and the next merge in place delivers it",
                  journal->path);
    delivery_end(&delivery);
    return done && destination_written(journal->path, file_remove(journal->path));
}

/* Steps 2 to 4. */
static bool replay(const struct journal *journal)
{
    struct reader reader = {0};
    struct contents contents;
    struct fault fault = {0};
    bool done = reader_read(&reader, journal->path, "", (struct span){0}, &contents, &fault);
    if (done && contents.input.kind != INPUT_DPI)
        done = fault_at(&fault, 0, "this is not a journal");
    for (size_t i = 0; done && i < contents.object_count; i++)
        if (!name_ends_with(contents.objects[i].table.gcda_path, ".gcda"))
            done = fault_at(&fault, 0, "a path does not end in .gcda");
    if (done) {
        done = carry_out(journal, &contents);
    } else {
        char *message = fault_describe(&fault, journal->path);
        diag_error("%s; use -o, or delete its folder and the .gcda files and merge again", message);
        free(message);
    }
    fault_clear(&fault);
    reader_free(&reader);
    return done;
}

static void remove_drafts(const struct journal *journal)
{
    DIR *stream = opendir(journal->folder);
    if (!stream)
        return;
    for (struct dirent *entry; (entry = readdir(stream));)
        if (name_ends_with(entry->d_name, DRAFT_SUFFIX))
            unlinkat(dirfd(stream), entry->d_name, 0);
    closedir(stream);
}

bool journal_open(struct journal *journal, const char *home, const struct options *options)
{
    char *folder = name_join(home, RECEIPTS_FOLDER);
    *journal = (struct journal){
        .options = options,
        .folder = folder,
        .lock_path = name_join(folder, "lock"),
        .path = name_join(folder, "journal"),
        .next_receipts = name_join(folder, "receipts.next"),
        .receipts = name_join(home, RECEIPTS_FILE),
        .lock = -1,
    };
    if (!take_lock(journal))
        return false;
    remove_drafts(journal);
    if (!exists(journal->path)) {
        file_remove(journal->next_receipts);
        return true;
    }
    if (!options->quiet)
        diag_note("%s: finishing a merge that was interrupted", home);
    return replay(journal);
}

/* Its one row is there to make its checksum unlike any other journal's. */
static bool write_journal(const struct journal *journal, const struct profile *profile)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct row row = row_anonymous();
    row.identity.module = journal->folder;
    row.identity.pid = getpid();
    row.identity.written = (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
    struct profile view = {profile->objects, profile->object_count, &row, .row_count = 1};

    struct draft draft = {0};
    int error = draft_begin(&draft, journal->path);
    if (!error) {
        dpi_write(draft.out, &view);
        error = draft_commit(&draft);
    }
    draft_end(&draft);
    return destination_written(journal->path, error);
}

bool journal_deliver(struct journal *journal, const struct profile *profile)
{
    if (!profile->object_count)
        return keep_receipts(journal);
    return write_journal(journal, profile) && replay(journal);
}

void journal_close(struct journal *journal)
{
    if (journal->lock >= 0) {
        file_remove(journal->lock_path);
        lock_close(journal->lock);
    }
    rmdir(journal->folder);
    free(journal->folder);
    free(journal->lock_path);
    free(journal->path);
    free(journal->next_receipts);
    free(journal->receipts);
}
