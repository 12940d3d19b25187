/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/builds.h"

#include "cli/memory.h"
#include "store/file.h"
#include "store/path.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A test suite may have thousands of programs. Past this many bytes, the cache starts again. */
enum { CACHE_LIMIT = 32 << 20, DEEPEST_DYN = 2, ID_DIGITS = 16 };

struct place {
    const char *path;
    struct stat status;
};

static bool look_above(const char *dyn_path, uint64_t id, struct place *place,
                       struct scratch *scratch)
{
    const char *name =
        PATH_JOIN(scratch, MANIFEST_FOLDER "/", path_hex(scratch, id, ID_DIGITS), MANIFEST_SUFFIX);
    const char *folder = path_folder(scratch, dyn_path);
    for (int up = 0; up <= DEEPEST_DYN; up++, folder = PATH_JOIN(scratch, folder, "../")) {
        place->path = PATH_JOIN(scratch, folder, name);
        if (stat(place->path, &place->status) == 0)
            return true;
    }
    return false;
}

static bool locate(const char *dyn_path, uint64_t id, struct place *place, struct scratch *scratch)
{
    if (look_above(dyn_path, id, place, scratch))
        return true;
    char *target = scratch_take(scratch, PATH_MAX, 1);
    return realpath(dyn_path, target) && look_above(target, id, place, scratch);
}

static bool decode(struct build *build, uint64_t id, struct cursor *cursor, struct scratch *memory)
{
    struct manifest *manifest = &build->manifest;
    if (!manifest_read(cursor, manifest, memory))
        return false;
    if (manifest->id != id)
        return cursor_fail_at(cursor, 0, "it is not the build that its name says");
    build->objects = SCRATCH_ARRAY(memory, struct object, manifest->object_count);
    for (size_t i = 0; i < manifest->object_count; i++) {
        if (!object_knows_compiler(&manifest->tables[i]))
            return cursor_fail_at(cursor, 0, "an object is not from GCC 11 or later");
        build->objects[i] = object_of_table(&manifest->tables[i], 0);
    }
    return true;
}

static const struct build *remember(struct builds *builds, const struct place *place, uint64_t id,
                                    struct span bytes, struct fault *fault)
{
    if (builds->bytes > CACHE_LIMIT)
        builds_free(builds);
    if (!builds->memory.source)
        builds->memory = heap_scratch();

    struct scratch_mark mark = scratch_mark(&builds->memory);
    struct writer copy = {.scratch = &builds->memory};
    writer_reserve(&copy, bytes.size + 1);
    writer_bytes(&copy, bytes.bytes, bytes.size);
    struct build build = {.bytes = writer_span(&copy), .checked = place->status};
    struct cursor cursor = cursor_over(build.bytes);
    if (!decode(&build, id, &cursor, &builds->memory)) {
        scratch_rewind(&builds->memory, mark);
        fault_set(fault, FAULT_UNUSABLE,
                  "it needs %s, which is corrupt at offset %zu: %s; remove that file, and run the "
                  "program once more to make it again",
                  place->path, cursor.error_offset, cursor.error);
        return NULL;
    }
    builds->bytes += bytes.size;
    index_add(&builds->by_id, id, builds->count);
    *APPEND(builds->items, builds->count) = build;
    return &builds->items[builds->count - 1];
}

/* Each spool's own copy is checked, so that no verdict depends on which spool was read first. */
static const struct build *fetch(struct builds *builds, const struct place *place, uint64_t id,
                                 struct scratch *scratch, struct fault *fault)
{
    for (struct index_search at = index_search(&builds->by_id, id); index_next(&at);)
        if (file_is_same(&builds->items[at.item].checked, &place->status))
            return &builds->items[at.item];

    struct span bytes;
    int error = file_load(place->path, scratch, &bytes);
    if (error) {
        fault_set(fault, FAULT_UNUSABLE, "cannot read %s, which it needs: %s", place->path,
                  strerror(error));
        return NULL;
    }
    for (struct index_search at = index_search(&builds->by_id, id); index_next(&at);) {
        struct build *build = &builds->items[at.item];
        if (build->bytes.size == bytes.size &&
            !memcmp(build->bytes.bytes, bytes.bytes, bytes.size)) {
            build->checked = place->status;
            return build;
        }
    }
    return remember(builds, place, id, bytes, fault);
}

const struct build *builds_find(struct builds *builds, const char *dyn_path, uint64_t id,
                                struct scratch *scratch, struct fault *fault)
{
    struct place place;
    if (!locate(dyn_path, id, &place, scratch)) {
        fault_set(fault, FAULT_UNUSABLE,
                  "it needs " MANIFEST_FOLDER "/%016" PRIx64 MANIFEST_SUFFIX
                  " from its spool; copy a spool whole, or merge it into a .dpi first",
                  id);
        return NULL;
    }
    return fetch(builds, &place, id, scratch, fault);
}

void builds_free(struct builds *builds)
{
    free(builds->items);
    index_free(&builds->by_id);
    scratch_release(&builds->memory);
    *builds = (struct builds){0};
}
