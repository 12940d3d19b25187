/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/exclude.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/gcno.h"
#include "merging/find_gcno.h"
#include "notes/notes.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct excluder {
    const struct exclusion *exclusion;
    bool *function_matched, *file_matched; /* For each pattern. */
    struct scratch scratch;
};

static bool is_excluded(struct excluder *excluder, const char *name, const char *directory,
                        const char *file)
{
    const struct exclusion *exclusion = excluder->exclusion;
    bool excluded = false;
    for (size_t i = 0; i < exclusion->functions.count; i++)
        if (fnmatch(exclusion->functions.items[i], name, 0) == 0)
            excluded = excluder->function_matched[i] = true;

    char *path = name_join(*file == '/' ? "" : directory, file);
    name_resolve(path);
    for (size_t i = 0; i < exclusion->files.count; i++)
        if (name_matches_tail(exclusion->files.items[i], path, 0) ||
            strcmp(exclusion->files.items[i], file) == 0)
            excluded = excluder->file_matched[i] = true;
    free(path);
    return excluded;
}

/* The values are left with counts of 0, for tally_normalise to drop. */
static void clear(struct tally *tally, const struct table_function *function)
{
    for (unsigned kind = 0; tally->words && kind < COUNTER_KINDS; kind++) {
        uint32_t first = function->first[kind], end = first + function->words[kind];
        memset(tally->words + first, 0, (end - first) * sizeof *tally->words);
        for (uint32_t word = first; counter_has_values(kind) && word < end; word += TOPN_WORDS) {
            size_t count;
            for (struct tally_value *values = tally_site(tally, word, &count); count--;)
                values[count].count = 0;
        }
    }
}

static bool exclude_by_notes(struct excluder *excluder, struct object *object)
{
    struct notebook notebook;
    if (!notebook_read(&object->table, &notebook, &excluder->scratch) || !notebook.strings.count)
        return false;
    for (struct table_walk walk = table_walk(&object->table); table_next(&walk);) {
        struct notes notes;
        if (notes_read(&notebook, &walk.function, UINT32_MAX, &notes, &excluder->scratch) &&
            is_excluded(excluder, notebook.strings.text[notes.name], object->table.directory,
                        notebook.strings.text[notes.file]))
            clear(&object->tally, &walk.function);
    }
    return true;
}

static uint64_t identity_of(uint32_t ident, uint32_t lineno_checksum)
{
    return (uint64_t)lineno_checksum << 32 | ident;
}

static bool exclude_by_gcno(struct excluder *excluder, struct object *object,
                            const struct operands *operands)
{
    struct gcno gcno;
    if (!gcno_open(&gcno, find_gcno(object, operands, &excluder->scratch)))
        return false;
    struct index chosen = {0};
    for (struct gcno_record record; gcno_next(&gcno, &record);) {
        const struct gcno_function *function = &record.function;
        if (record.raw.tag == TAG_FUNCTION &&
            is_excluded(excluder, function->name, gcno.directory, function->file))
            index_add(&chosen, identity_of(function->ident, function->lineno_checksum), 0);
    }
    for (struct table_walk walk = table_walk(&object->table); table_next(&walk);) {
        struct index_search search =
            index_search(&chosen, identity_of(walk.function.ident, walk.function.lineno_checksum));
        if (index_next(&search))
            clear(&object->tally, &walk.function);
    }
    index_free(&chosen);
    return true;
}

static void warn_of_unmatched(const struct words *patterns, const bool *matched, const char *what)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!matched[i])
            diag_warning("no %s matches '%s'; 'arctally-dump' shows the names that a profile has",
                         what, patterns->items[i]);
}

void exclude(struct profile *profile, const struct exclusion *exclusion,
             const struct operands *operands)
{
    if (!exclusion->functions.count && !exclusion->files.count)
        return;
    struct excluder excluder = {
        .exclusion = exclusion,
        .function_matched = xcalloc(exclusion->functions.count, sizeof(bool)),
        .file_matched = xcalloc(exclusion->files.count, sizeof(bool)),
        .scratch = heap_scratch(),
    };
    size_t nameless = 0;
    for (size_t i = 0; i < profile->object_count; i++) {
        struct object *object = &profile->objects[i];
        bool named = !object->table.function_count || exclude_by_notes(&excluder, object) ||
                     exclude_by_gcno(&excluder, object, operands);
        if (!named && !nameless++)
            diag_warning("%s: nothing is excluded from an object without its .gcno, which has the "
                         "names; compile with -ftest-coverage",
                         object->table.gcda_path);
        tally_normalise(&object->tally);
        scratch_rewind(&excluder.scratch, (struct scratch_mark){0});
    }
    if (profile->object_count) {
        warn_of_unmatched(&exclusion->functions, excluder.function_matched, "function");
        warn_of_unmatched(&exclusion->files, excluder.file_matched, "source file");
    }
    free(excluder.function_matched);
    free(excluder.file_matched);
    scratch_release(&excluder.scratch);
}
