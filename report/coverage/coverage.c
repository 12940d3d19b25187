/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/coverage.h"

#include "cli/memory.h"
#include "cli/parallel.h"
#include "profile/scattered_spools.h"
#include "report/coverage/marks.h"
#include "report/coverage/name_list.h"
#include "store/file.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A file that is being settled. */
struct settling {
    struct covered_file file;
    struct source_file *source;
    struct words notes;
    bool has_guesses;
};

struct settlement {
    const struct coverage_options *options;
    struct settling *files;
    size_t count;
    atomic_size_t next;
};

/* A line's written decisions come before its guesses, and make them needless. */
static bool drop_needless_guesses(struct file_counts *counts)
{
    size_t kept = 0;
    bool has_guesses = false;
    for (size_t i = 0; i < counts->branch_count; i++) {
        struct covered_branch branch = counts->branches[i];
        const struct covered_branch *last = kept ? &counts->branches[kept - 1] : NULL;
        if (branch.is_guess && last && last->line == branch.line && !last->is_guess)
            continue;
        counts->branches[kept++] = branch;
        has_guesses |= branch.is_guess;
    }
    counts->branch_count = kept;
    return has_guesses;
}

static void *settle_files(void *item)
{
    struct settlement *all = item;
    struct scratch scratch = heap_scratch();
    for (size_t number; (number = all->next++) < all->count;) {
        struct settling *settling = &all->files[number];
        struct covered_file *file = &settling->file;
        struct span text = {0};
        file->is_missing = file_load(file->path, &scratch, &text) != 0;
        struct version_choice choice =
            source_settle(settling->source, file->is_missing ? NULL : &text, &file->counts);
        file->is_changed = choice.is_changed;
        file->has_older_counts = choice.dropped;
        if (!all->options->ignores_marks)
            marks_apply(&file->counts, text, file->name, &settling->notes);
        settling->has_guesses = drop_needless_guesses(&file->counts);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
    return NULL;
}

static int name_order(const void *a, const void *b)
{
    return strcmp(((const struct covered_file *)a)->name, ((const struct covered_file *)b)->name);
}

/* A deleted source leaves its .gcno behind, and so do the probes of a configure script. Where no
 * source exists at all, they have only moved. */
static bool is_deleted(const struct source_file *file, bool any_exists)
{
    return any_exists && !file->exists && path_is_compiled(file->path);
}

static void select_files(struct coverage *coverage, struct settlement *all)
{
    const struct path_options *options = &all->options->paths;
    struct source_file *sources = coverage->sources.files;
    size_t source_count = coverage->sources.count, count = 0;
    bool any_exists = false;
    for (size_t i = 0; i < source_count; i++)
        any_exists |= sources[i].exists && path_is_compiled(sources[i].path);
    const char **paths = xcalloc(source_count, sizeof *paths);
    for (size_t i = 0; i < source_count; i++)
        if (sources[i].version_count && !is_deleted(&sources[i], any_exists))
            paths[count++] = sources[i].path;
    coverage->root = path_choose_root(options, paths, count);
    free(paths);

    struct words deleted = {0};
    all->files = xcalloc(source_count, sizeof *all->files);
    for (struct source_file *source = sources; source < sources + source_count; source++) {
        if (!source->version_count || !path_is_selected(options, coverage->root, source->path))
            continue;
        char *name = path_name(coverage->root, source->path);
        if (is_deleted(source, any_exists))
            *APPEND(deleted.items, deleted.count) = name;
        else
            all->files[all->count++] =
                (struct settling){{source->path, .name = name}, .source = source};
    }
    qsort(all->files, all->count, sizeof *all->files, name_order);
    note_names(&coverage->notes, &deleted, "sources that no longer exist are left out");
}

static void take_files(struct coverage *coverage, struct settlement *all)
{
    struct words changed = {0}, missing = {0}, dropped = {0}, guessed = {0};
    coverage->files = xcalloc(all->count, sizeof *coverage->files);
    for (struct settling *at = all->files; at < all->files + all->count; at++) {
        coverage->files[coverage->file_count++] = at->file;
        if (at->file.is_changed || at->file.is_missing)
            words_add(at->file.is_changed ? &changed : &missing, at->file.name);
        if (at->file.has_older_counts)
            words_add(&dropped, at->file.name);
        if (at->has_guesses)
            words_add(&guessed, at->file.name);
        for (size_t i = 0; i < at->notes.count; i++)
            words_add(&coverage->notes, at->notes.items[i]);
        words_free(&at->notes);
    }
    note_names(
        &coverage->notes, &changed,
        "changed after compilation, so the counts may not fit the lines; build and run again");
    note_names(&coverage->notes, &dropped,
               "counts of an earlier version of the source are left out, so only the runs since "
               "its last compilation show");
    note_names(&coverage->notes, &missing,
               "cannot be read, so no exclusion mark applies; if the sources have moved, give "
               "--remap=OLD=NEW");
    note_names(&coverage->notes, &guessed,
               "the input cannot tell written decisions from the compiler's own, so the branches "
               "are GCC's less its exception edges; compile C and C++ through this release of "
               "arctally, or give "
               "--branches=gcc");
}

static bool matches_some_source(const struct coverage *coverage, const char *pattern)
{
    const struct sources *sources = &coverage->sources;
    bool matches = false;
    for (size_t i = 0; !matches && i < sources->count + sources->left_out.count; i++) {
        const char *path = i < sources->count ? sources->files[i].path
                                              : sources->left_out.items[i - sources->count];
        char *name = path_name(coverage->root, path);
        matches = path_matches(pattern, name, path);
        free(name);
    }
    return matches;
}

static void note_idle_patterns(struct coverage *coverage, const struct words *patterns,
                               const char *effect)
{
    struct words idle = {0};
    for (size_t i = 0; i < patterns->count; i++)
        if (!matches_some_source(coverage, patterns->items[i]))
            words_add(&idle, patterns->items[i]);
    char *note = xasprintf(
        "%s no source; it takes a shell pattern, such as 'src/*', for paths from the root", effect);
    note_names(&coverage->notes, &idle, note);
    free(note);
}

static struct object_search search_objects(struct coverage *coverage,
                                           const struct coverage_options *options,
                                           struct object_search search)
{
    *coverage =
        (struct coverage){.sources = sources_start(&options->paths, &search.scope->policy.renaming,
                                                   options->branches)};
    search.take = sources_take;
    search.context = &coverage->sources;
    search.notes = &coverage->notes;
    objects_search(&search);
    return search;
}

static void settle(struct coverage *coverage, const struct coverage_options *options,
                   const struct policy *policy)
{
    struct settlement all = {.options = options};
    select_files(coverage, &all);
    run_in_parallel(settle_files, &all, policy_threads(policy), 0);
    take_files(coverage, &all);
    free(all.files);
    note_idle_patterns(coverage, &options->paths.includes, "--include selects");
    note_idle_patterns(coverage, &options->paths.excludes, "--exclude matches");
    coverage_score(coverage);
}

bool coverage_read(struct coverage *coverage, const struct coverage_options *options,
                   const struct scope *scope, const struct operands *operands)
{
    struct object_search search =
        search_objects(coverage, options, (struct object_search){scope, .operands = operands});
    search.stats.remapped |= coverage->sources.was_remapped;
    warn_of_scattered_spools(operands);
    if (search.found_nothing)
        diag_error("found no .gcno, .gcda, .dyn or .dpi file; compile with --coverage, and name "
                   "the build folder or the spool");
    bool is_usable = !search.found_nothing && input_stats_report(&search.stats, &scope->policy);
    input_stats_free(&search.stats);
    if (is_usable)
        settle(coverage, options, &scope->policy);
    return is_usable;
}

void coverage_read_again(struct coverage *coverage, const struct coverage_options *options,
                         const struct scope *scope, const struct operands *operands)
{
    struct object_search search = search_objects(
        coverage, options, (struct object_search){scope, operands, .is_silent = true});
    struct words skipped = {0};
    for (size_t i = 0; i < search.stats.files[FATE_SKIPPED]; i++)
        words_add(&skipped, search.stats.skipped[i].path);
    note_names(&coverage->notes, &skipped, "cannot be used; arctally-dump --check says why");
    input_stats_free(&search.stats);
    settle(coverage, options, &scope->policy);
}

struct covered_file *coverage_find(const struct coverage *coverage, const char *name)
{
    const struct covered_file key = {.name = (char *)name};
    return bsearch(&key, coverage->files, coverage->file_count, sizeof key, name_order);
}

static void free_file(struct covered_file *file)
{
    free(file->name);
    counts_free(&file->counts);
}

void coverage_score(struct coverage *coverage)
{
    size_t kept = 0;
    coverage->total = (struct scores){0};
    for (size_t i = 0; i < coverage->file_count; i++) {
        struct covered_file *file = &coverage->files[i];
        if (!file->counts.line_count) {
            free_file(file);
            continue;
        }
        file->scores = counts_score(&file->counts);
        scores_add(&coverage->total, &file->scores);
        coverage->files[kept++] = *file;
    }
    coverage->file_count = kept;
}

void coverage_free(struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->file_count; i++)
        free_file(&coverage->files[i]);
    free(coverage->files);
    free(coverage->root);
    words_free(&coverage->notes);
    words_free(&coverage->unmeasured);
    sources_free(&coverage->sources);
}
