/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/holding.h"

#include "base/checksum.h"
#include "base/pages.h"
#include "runtime/count/module.h"
#include "runtime/output/origin.h"
#include "runtime/process/log.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool has_manifest(const char *path, uint64_t build, struct scratch *scratch)
{
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return false;
    struct stat status;
    struct span header;
    bool is_whole = !file_status(fd, &status) &&
                    !file_read(fd, MANIFEST_HEADER_SIZE, scratch, &header) &&
                    manifest_is_whole(header, build, (uint64_t)status.st_size);
    close(fd);
    return is_whole;
}

static int write_manifest(const char *path, uint64_t build, struct scratch *scratch)
{
    struct manifest manifest = {
        .id = build,
        .counter_words = module_counter_words(),
        .object_count = module_object_count(),
        .unit_count = module_unit_count(),
        .object_ids = SCRATCH_ARRAY(scratch, uint64_t, module_object_count()),
        .table_bytes = SCRATCH_ARRAY(scratch, struct span, module_object_count()),
        .units = SCRATCH_ARRAY(scratch, struct counter_unit, module_unit_count()),
    };
    if (!manifest.object_ids || !manifest.table_bytes || !manifest.units)
        return ENOMEM;
    for (size_t i = 0; i < manifest.object_count; i++) {
        manifest.object_ids[i] = module_object_id(i);
        manifest.table_bytes[i] = module_object_table(i);
    }
    for (size_t i = 0; i < manifest.unit_count; i++)
        manifest.units[i] = module_unit(i);

    struct writer writer = {.scratch = scratch};
    manifest_write(&writer, &manifest);
    return writer.failed
               ? ENOMEM
               : spool_publish_shared(path, origin_random(), writer_span(&writer), scratch);
}

static int provide_manifest(struct holding *holding, uint64_t build)
{
    const char *path = spool_manifest_path(&holding->scratch, holding->spool, build);
    if (!path)
        return ENOMEM;
    if (has_manifest(path, build, &holding->scratch))
        return 0;
    struct scratch scratch = {.source = &pages_source};
    int error = write_manifest(path, build, &scratch);
    scratch_release(&scratch);
    return error;
}

/* Another user could not write to our file, so the user is part of the key. */
static bool name_files(struct holding *holding, uint64_t build)
{
    const struct identity *identity = &holding->identity;
    struct writer key = {.scratch = &holding->scratch};
    writer_u64(&key, build);
    writer_string(&key, identity->host);
    writer_string(&key, identity->job);
    writer_string(&key, identity->label);
    writer_signed(&key, identity->rank);
    writer_varint(&key, geteuid());
    return !key.failed &&
           spool_name_files(&holding->names, holding->spool, checksum(writer_span(&key)),
                            origin_random(), &holding->scratch);
}

static int open_compact(const char *path, struct dyn *dyn, struct scratch *scratch)
{
    struct span file;
    int error = file_load(path, scratch, &file);
    if (error)
        return error;
    struct cursor cursor = cursor_over(file);
    if (dyn_open(&cursor, dyn, scratch) && dyn->sealed && !dyn->parking.seal)
        return 0;
    return scratch->exhausted ? ENOMEM : EBADMSG;
}

/* EBADMSG if the file is not fit to go on with. */
static int read_claimed(struct holding *holding, uint64_t build)
{
    const char *path = holding->names.held;
    struct dyn compact, *dyn = holding->is_parked ? &holding->parked : &compact;
    int error = holding->is_parked
                    ? parked_open(path, dyn, &holding->inheritance, &holding->scratch)
                    : open_compact(path, dyn, &holding->scratch);
    if (error || dyn->build != build)
        return error ? error : EBADMSG;
    holding->id = dyn->id;
    holding->size = dyn->finished_end;
    holding->earlier = dyn->finished;
    holding->identity.started = dyn->identity.started;
    return 0;
}

/* A file that cannot be read keeps the name it has now, which no process will claim. */
static int abandon_claimed(struct holding *holding, uint64_t build, int error)
{
    if (error == EBADMSG)
        log_warning(0, "%s: damaged, so this run uses a new file; see arctally-dump --check",
                    holding->names.held);
    holding->is_claimed = holding->is_parked = false;
    return name_files(holding, build) ? 0 : ENOMEM;
}

int holding_acquire(struct holding *holding, bool may_be_parked)
{
    uint64_t build = holding->is_ready ? holding->earlier.build : origin_build();
    int error = provide_manifest(holding, build);
    if (holding->is_ready)
        return 0; /* The counts are worth writing even so: a later run may supply the manifest. */
    if (!error && !holding->is_claimed) {
        error = name_files(holding, build)
                    ? spool_claim(&holding->names, &may_be_parked, &holding->scratch)
                    : ENOMEM;
        holding->is_claimed = !error;
        holding->is_parked = !error && may_be_parked;
        error = error == EMFILE || error == ENOMEM ? error : 0;
    }
    if (!error && holding->is_claimed) {
        error = read_claimed(holding, build);
        if (error && error != EMFILE)
            error = abandon_claimed(holding, build, error);
    }
    if (!error && !holding->is_claimed) {
        holding->id = origin_random();
        holding->earlier = (struct dyn_record){.build = build, .identity = holding->identity};
    }
    holding->is_ready = !error;
    return error;
}

int holding_write(struct holding *holding, const struct dyn_record *record, uint64_t state,
                  struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    dyn_write_header(&writer, holding->id, state);
    dyn_write_record(&writer, record, NULL, NULL);
    int error =
        writer.failed ? ENOMEM : spool_publish(holding->names.held, writer_span(&writer), scratch);
    if (!error) {
        holding->is_claimed = true;
        holding->size = writer.size;
    }
    return error;
}
