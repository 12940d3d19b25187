/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/sources.h"

#include "base/checksum.h"
#include "cli/input.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "notes/code_checksum.h"
#include "report/model/source_path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct sources sources_start(const struct path_options *paths, const struct renaming *renaming,
                             enum branch_kind branches)
{
    return (struct sources){paths, renaming, branches, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .symbols = heap_scratch()};
}

/* Under -ffile-prefix-map, and in a portable profile, a name is relative to the top of the sources
 * and not to the compiler's directory. Returns null if no folder from `start` upwards has it. */
static char *search_upwards(const char *start, const char *name)
{
    char *folder = path_canonical(start), *found = NULL;
    for (bool is_top = false; !found && !is_top;) {
        char *path = name_join(folder, name), *parent = name_folder(folder);
        found = realpath(path, NULL);
        is_top = strcmp(parent, folder) == 0;
        free(path);
        free(folder);
        folder = parent;
    }
    free(folder);
    return found;
}

static char *locate(struct sources *sources, const struct compiled_object *object, const char *name)
{
    const char *directory = object->outline->directory, *root = sources->paths->root;
    bool is_moved = false;
    char *recorded = source_path(directory, name, sources->renaming, &is_moved);
    char *found = NULL;
    /* Only the file system knows where ".." leads from a linked folder. */
    if (!is_moved && (*name == '/' || *directory == '/')) {
        char *whole = name_join(*name == '/' ? "" : directory, name);
        found = realpath(whole, NULL);
        free(whole);
    }
    if (!found && !is_moved && *name != '/' && object->gcno_path) {
        char *folder = name_folder(object->gcno_path);
        found = search_upwards(folder, name);
        free(folder);
    }
    const char *relative = is_moved || *recorded != '/' ? recorded : name;
    if (!found && *relative != '/')
        found = search_upwards(root ? root : ".", relative);
    found = found ? found : path_canonical(recorded);
    sources->was_remapped |= is_moved;
    free(recorded);
    return found;
}

static uint32_t find_or_add(struct sources *sources, char *path)
{
    uint64_t hash = index_hash_text(path);
    for (struct index_search at = index_search(&sources->by_path, hash); index_next(&at);) {
        if (strcmp(sources->files[at.item].path, path) == 0) {
            free(path);
            return (uint32_t)at.item;
        }
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    index_add(&sources->by_path, hash, sources->count);
    *APPEND(sources->files, sources->count) =
        (struct source_file){path, exists, .modified = exists ? input_time_of(&status) : 0};
    return (uint32_t)sources->count - 1;
}

/* The root may not be known yet, so this only spares the work on what is sure to be left out. */
static bool may_be_shown(const struct path_options *options, const char *path)
{
    if (!options->root)
        return options->includes.count || !path_is_system(path);
    char *root = path_canonical(options->root);
    bool is_selected = path_is_selected(options, root, path);
    free(root);
    return is_selected;
}

uint32_t sources_find(struct sources *sources, const struct compiled_object *object,
                      const char *name)
{
    if (source_is_no_file(name))
        return NONE;
    uint64_t spelling = checksum_number(
        index_hash_text(name), *name == '/' ? 0 : index_hash_text(object->outline->directory));
    pthread_mutex_lock(&sources->lock);
    struct index_search at = index_search(&sources->by_spelling, spelling);
    if (!index_next(&at)) {
        char *path = locate(sources, object, name);
        at.item = NONE;
        if (may_be_shown(sources->paths, path))
            at.item = find_or_add(sources, path);
        else
            *APPEND(sources->left_out.items, sources->left_out.count) = path;
        index_add(&sources->by_spelling, spelling, at.item);
    }
    pthread_mutex_unlock(&sources->lock);
    return (uint32_t)at.item;
}

struct taking {
    struct sources *sources;
    const struct compiled_object *object;
};

static uint32_t source_of(void *context, const char *name)
{
    const struct taking *taking = context;
    return sources_find(taking->sources, taking->object, name);
}

/* From the number of a source to its checksum. */
static struct index read_checksums(struct sources *sources, const struct compiled_object *object)
{
    struct index checksums = {0};
    for (struct cursor cursor = cursor_over(object->outline->sources); cursor_left(&cursor);) {
        const char *name = cursor_string(&cursor);
        uint32_t checksum = cursor_u32(&cursor);
        if (!cursor.error)
            index_add(&checksums, sources_find(sources, object, name), checksum);
    }
    return checksums;
}

static struct source_version *version_for(struct source_file *file, uint32_t checksum,
                                          const struct compiled_object *object)
{
    enum fit fit = checksum || !file->exists            ? FIT_PERHAPS
                   : object->compiled >= file->modified ? FIT_YES
                   : object->written >= file->modified  ? FIT_PERHAPS
                                                        : FIT_NO;
    struct source_version *version = file->versions;
    while (version < file->versions + file->version_count &&
           (version->checksum != checksum || version->fit != fit))
        version++;
    if (version == file->versions + file->version_count)
        *(version = APPEND(file->versions, file->version_count)) =
            (struct source_version){checksum, .fit = fit};
    if (object->compiled > version->compiled)
        version->compiled = object->compiled;
    return version;
}

void sources_take(void *context, const struct compiled_object *object, struct scratch *scratch,
                  struct scratch *passing)
{
    struct sources *sources = context;
    struct taking taking = {sources, object};
    const struct object_request request = {object->outline, object->words, sources->branches,
                                           .source_of = source_of, .context = &taking};
    struct object_counts counts = object_counts_of(&request, scratch, passing);
    struct index checksums = read_checksums(sources, object);

    pthread_mutex_lock(&sources->lock);
    for (const struct object_source *at = counts.sources; at < counts.sources + counts.count;
         at++) {
        struct index_search checksum = index_search(&checksums, at->source);
        struct source_version *version =
            version_for(&sources->files[at->source],
                        index_next(&checksum) ? (uint32_t)checksum.item : 0, object);
        counts_add(&version->counts, &at->counts, &sources->symbols);
    }
    pthread_mutex_unlock(&sources->lock);
    index_free(&checksums);
}

/* Sets the fit of the versions that have a checksum, and returns the best fit of all. */
static enum fit compare_versions(struct source_file *file, const struct span *text)
{
    uint32_t now = 0;
    enum fit best = FIT_NO;
    for (size_t i = 0; i < file->version_count; i++) {
        struct source_version *version = &file->versions[i];
        if (version->checksum && text && !now)
            now = code_checksum(*text);
        if (version->checksum)
            version->fit = version->checksum == now ? FIT_YES : FIT_NO;
        best = version->fit > best ? version->fit : best;
    }
    return best;
}

struct version_choice source_settle(struct source_file *file, const struct span *text,
                                    struct file_counts *counts)
{
    enum fit best = compare_versions(file, text);
    const struct source_version *newest = NULL;
    for (size_t i = 0; i < file->version_count; i++)
        if (file->versions[i].checksum &&
            (!newest || file->versions[i].compiled > newest->compiled))
            newest = &file->versions[i];

    struct version_choice choice = {.is_changed = text && best == FIT_NO};
    *counts = (struct file_counts){0};
    for (size_t i = 0; i < file->version_count; i++) {
        struct source_version *version = &file->versions[i];
        bool is_kept = version->fit != FIT_NO ||
                       (best != FIT_YES && (!version->checksum || version == newest));
        if (is_kept && !counts->line_count && !counts->function_count) {
            *counts = version->counts;
            continue;
        }
        if (is_kept)
            counts_add(counts, &version->counts, NULL);
        else
            choice.dropped |= counts_score(&version->counts).of[MEASURE_LINES].covered > 0;
        counts_free(&version->counts);
    }
    file->version_count = 0;
    return choice;
}

void sources_free(struct sources *sources)
{
    for (struct source_file *file = sources->files; file < sources->files + sources->count;
         file++) {
        for (size_t i = 0; i < file->version_count; i++)
            counts_free(&file->versions[i].counts);
        free(file->versions);
        free(file->path);
    }
    free(sources->files);
    words_free(&sources->left_out);
    index_free(&sources->by_path);
    index_free(&sources->by_spelling);
    scratch_release(&sources->symbols);
}
