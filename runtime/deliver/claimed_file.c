/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/claimed_file.h"

#include "base/checksum.h"
#include "base/pages.h"
#include "base/system.h"
#include "runtime/live/parked.h"
#include "runtime/modules/sections.h"
#include "store/file.h"

#include <fcntl.h>

/* Also fills in `copy`, as struct claimed_file has it, or 0 if there is no file. */
static bool has_manifest(const char *path, uint64_t build, uint64_t *copy)
{
    int fd = file_open(path, O_RDONLY);
    *copy = 0;
    if (fd < 0)
        return false;
    struct stat status = {0};
    uint8_t header[MANIFEST_HEADER_SIZE];
    bool is_whole =
        !file_status(fd, &status) && !file_read_at(fd, header, sizeof header, 0) &&
        manifest_is_whole((struct span){header, sizeof header}, build, (uint64_t)status.st_size);
    *copy =
        status.st_ino ^ ((uint64_t)status.st_ctim.tv_sec << 32 | (uint64_t)status.st_ctim.tv_nsec);
    file_close(fd);
    return is_whole;
}

static int write_manifest(const char *path, uint64_t build, bool is_damaged,
                          struct scratch *scratch)
{
    struct manifest manifest;
    if (!module_manifest(&manifest, scratch))
        return ENOMEM;
    manifest.id = build;
    struct writer writer = {.scratch = scratch};
    manifest_write(&writer, &manifest);
    return writer.failed ? ENOMEM
                         : spool_publish_shared(path, system_random(), writer_span(&writer),
                                                is_damaged, scratch);
}

static int provide_manifest(struct claimed_file *file)
{
    struct scratch_mark mark = scratch_mark(file->scratch);
    const char *path = spool_manifest_path(file->scratch, file->spool, file->run->build);
    int error = path ? 0 : ENOMEM;
    if (path && !has_manifest(path, file->run->build, &file->copy)) {
        struct scratch scratch = {.source = &pages_source};
        error = write_manifest(path, file->run->build, file->copy != 0, &scratch);
        scratch_release(&scratch);
        has_manifest(path, file->run->build, &file->copy);
    }
    scratch_rewind(file->scratch, mark);
    return error;
}

/* The key has all that processes must share to use one file. Another user could not write to it. */
static bool name_files(struct claimed_file *file)
{
    const struct identity *identity = &file->run->identity;
    struct writer key = {.scratch = file->scratch};
    writer_varint(&key, DYN_VERSION);
    writer_u64(&key, file->run->build);
    writer_u64(&key, file->copy);
    writer_string(&key, identity->host);
    writer_string(&key, identity->job);
    writer_string(&key, identity->label);
    writer_signed(&key, identity->rank);
    writer_varint(&key, (uint64_t)SYSTEM(geteuid));
    return !key.failed && spool_name_files(&file->names, file->spool, checksum(writer_span(&key)),
                                           system_random(), file->scratch);
}

static int read_compact(const char *path, struct dyn *dyn, struct scratch *scratch)
{
    struct span bytes;
    int error = file_load(path, scratch, &bytes);
    if (error)
        return error;
    struct cursor cursor = cursor_over(bytes);
    if (dyn_open(&cursor, dyn, scratch) && dyn->sealed && !dyn->parking.seal)
        return 0;
    return scratch->exhausted ? ENOMEM : EBADMSG;
}

static int read_parked(struct claimed_file *file)
{
    int fd = file_open(file->names.held, O_RDONLY);
    if (fd < 0)
        return -fd;
    int error = parked_read(fd, &file->run->shards, &file->parked, file->scratch);
    file_close(fd);
    return error;
}

/* EBADMSG if the file is not fit to go on with. */
static int read_claimed(struct claimed_file *file)
{
    struct dyn compact, *dyn = file->was_parked ? &file->parked : &compact;
    int error =
        file->was_parked ? read_parked(file) : read_compact(file->names.held, dyn, file->scratch);
    if (error || dyn->build != file->run->build)
        return error ? error : EBADMSG;
    file->id = dyn->id;
    file->size = dyn->finished_end;
    file->earlier = dyn->finished;
    file->earlier.identity.started = dyn->identity.started;
    return 0;
}

void claimed_file_report_damage(const struct claimed_file *file)
{
    log_warning(0, "%s: damaged, so this run uses a new file; see arctally-dump --check",
                file->names.held);
}

/* A file that cannot be read keeps the name it has now, which no process will claim. */
static int abandon_claimed(struct claimed_file *file, int error)
{
    if (error == EBADMSG)
        claimed_file_report_damage(file);
    file->exists = file->was_parked = false;
    return name_files(file) ? 0 : ENOMEM;
}

int claimed_file_acquire(struct claimed_file *file, bool may_be_parked)
{
    int error = file->spool ? provide_manifest(file) : ENOMEM;
    if (file->is_ready)
        return 0; /* The counts are worth writing even so: a later run may supply the manifest. */
    if (!error && !file->exists) {
        error =
            name_files(file) ? spool_claim(&file->names, &may_be_parked, file->scratch) : ENOMEM;
        file->exists = !error;
        file->was_parked = !error && may_be_parked;
        error = error == EMFILE || error == ENOMEM ? error : 0;
    }
    if (!error && file->exists) {
        error = read_claimed(file);
        if (error && error != EMFILE)
            error = abandon_claimed(file, error);
    }
    if (!error && !file->exists) {
        file->id = system_random();
        file->earlier = (struct dyn_record){
            .build = file->run->build, .identity = run_identity_at(file->run, ENDING_UNKNOWN, 0)};
    }
    file->is_ready = !error;
    return error;
}

int claimed_file_write(struct claimed_file *file, const struct dyn_record *record, uint64_t state,
                       struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    dyn_write_header(&writer, file->id, state);
    dyn_write_record(&writer, record, NULL, NULL);
    int error =
        writer.failed ? ENOMEM : spool_publish(file->names.held, writer_span(&writer), scratch);
    if (!error) {
        file->exists = true;
        file->size = writer.size;
    }
    return error;
}
