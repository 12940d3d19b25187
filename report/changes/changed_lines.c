/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/changes/changed_lines.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "report/coverage/name_list.h"
#include "report/model/listing.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The lines from `first` up to `end`. */
struct range {
    uint32_t first, end;
    const char *first_text; /* Or null. */
};

/* The new lines of one file, after all of the patch's entries so far. */
struct changed_file {
    const char *path; /* Null once it is deleted or renamed. */
    struct range *ranges;
    size_t count;
};

struct changed_files {
    struct changed_file *items;
    size_t count;
    struct index by_path;
};

static struct changed_file *find_changed(const struct changed_files *files, const char *path)
{
    for (struct index_search at = index_search(&files->by_path, index_hash_text(path));
         files->count && index_next(&at);)
        if (files->items[at.item].path && strcmp(files->items[at.item].path, path) == 0)
            return &files->items[at.item];
    return NULL;
}

/* The lines that an entry adds, and the earlier changed lines that it keeps, renumbered. */
static struct changed_file apply_edits(const struct changed_file *before,
                                       const struct patch_file *file)
{
    struct changed_file after = {.path = file->new_name};
    uint32_t old_line = 1, new_line = 1; /* Where the current stretch of kept lines starts. */
    for (size_t i = 0, next = 0; i <= file->edit_count; i++) {
        const struct patch_edit *edit = i < file->edit_count ? &file->edits[i] : NULL;
        uint32_t old_end = edit ? edit->old_first : UINT32_MAX;
        for (; before && next < before->count && before->ranges[next].first < old_end; next++) {
            struct range kept = before->ranges[next];
            uint32_t first = kept.first > old_line ? kept.first : old_line;
            uint32_t end = kept.end < old_end ? kept.end : old_end;
            if (first < end)
                *APPEND(after.ranges, after.count) =
                    (struct range){first - old_line + new_line, end - old_line + new_line, NULL};
            if (kept.end > old_end)
                break;
        }
        if (!edit)
            break;
        old_line = edit->old_first + edit->old_count;
        new_line = edit->new_first + edit->new_count;
        if (edit->new_count)
            *APPEND(after.ranges, after.count) =
                (struct range){edit->new_first, new_line, edit->first_added};
    }
    return after;
}

static void add_entry(struct changed_files *files, const struct patch_file *file)
{
    struct changed_file *before = file->old_name ? find_changed(files, file->old_name) : NULL;
    struct changed_file after = apply_edits(before, file);
    if (before && !file->is_copy)
        before->path = NULL;
    if (after.path)
        index_add(&files->by_path, index_hash_text(after.path), files->count);
    *APPEND(files->items, files->count) = after;
}

/* What a build generates is no change, even if git was not told to ignore the build folder. */
static bool is_generated(const char *path, const char *root, const struct operands *operands)
{
    bool is_below = strstr(path, "/CMakeFiles/");
    for (size_t i = 0; !is_below && i < operands->count; i++) {
        char *folder = path_canonical(operands->items[i].path);
        is_below = name_below(path, folder) && !name_below(root, folder);
        free(folder);
    }
    return is_below;
}

static bool is_changed(void *context, enum measure measure, uint32_t line, const void *item)
{
    const struct changed_file *file = context;
    uint32_t last =
        measure == MEASURE_FUNCTIONS ? ((const struct covered_function *)item)->end_line : line;
    size_t low = 0;
    for (size_t high = file->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (file->ranges[middle].end <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low < file->count && file->ranges[low].first <= last;
}

static bool differ_but_for_blanks(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " \t");
        b += strspn(b, " \t");
        if (*a != *b || !*a || *a == '\r')
            return *a != *b && *a != '\r';
    }
}

static bool patch_fits(const struct covered_file *file, const struct changed_file *change)
{
    struct scratch scratch = heap_scratch();
    struct span text;
    uint32_t misfit = 0;
    if (file_load(file->path, &scratch, &text) == 0) {
        struct listing listing = listing_split(text, &scratch);
        /* The first line may start with a byte-order mark. */
        for (const struct range *at = change->ranges; at < change->ranges + change->count; at++)
            if (!misfit && at->first_text && at->first > 1 &&
                (at->first > listing.line_count ||
                 differ_but_for_blanks(at->first_text, listing.lines[at->first - 1])))
                misfit = at->first;
    }
    scratch_release(&scratch);
    if (misfit)
        diag_error("%s:%u: the patch has another line here; its new side must be the sources as "
                   "they were compiled",
                   file->name, misfit);
    return !misfit;
}

static bool is_measured(const struct coverage *coverage, const char *path)
{
    const struct sources *sources = &coverage->sources;
    for (struct index_search at = index_search(&sources->by_path, index_hash_text(path));
         index_next(&at);)
        if (strcmp(sources->files[at.item].path, path) == 0)
            return true;
    return false;
}

static void list_unmeasured(struct coverage *coverage, const struct changed_files *files)
{
    for (const struct changed_file *at = files->items; at < files->items + files->count; at++)
        if (at->path && at->count && path_is_code(at->path) && !is_measured(coverage, at->path) &&
            path_is_selected(coverage->sources.paths, coverage->root, at->path))
            *APPEND(coverage->unmeasured.items, coverage->unmeasured.count) =
                path_name(coverage->root, at->path);
    names_sort(&coverage->unmeasured);
}

/* A patch whose names all lead nowhere would pass any gate. */
static bool finds_its_sources(const struct coverage *coverage, const struct changed_files *files)
{
    const char *lost = NULL;
    for (const struct changed_file *at = files->items; at < files->items + files->count; at++) {
        if (!at->path || !at->count || !path_is_code(at->path))
            continue;
        if (is_measured(coverage, at->path) || access(at->path, F_OK) == 0)
            return true;
        lost = at->path;
    }
    if (lost)
        diag_error("%s: neither this nor any other source that the patch changes exists; its names "
                   "must lead from the top of the checkout, or from the current folder",
                   lost);
    return !lost;
}

bool coverage_narrow(struct coverage *coverage, const struct change_options *options,
                     const struct operands *operands)
{
    struct change_set changes;
    struct changed_files files = {0};
    bool is_done =
        change_set_read(&changes, options, coverage->root, coverage->sources.paths->root != NULL);
    for (size_t i = 0; is_done && i < changes.patch.file_count; i++) {
        const struct patch_file *file = &changes.patch.files[i];
        if (i < changes.patch.file_count - changes.untracked ||
            (path_is_code(file->new_name) &&
             !is_generated(file->new_name, coverage->root, operands)))
            add_entry(&files, file);
    }
    is_done = is_done && finds_its_sources(coverage, &files);
    if (options->patch && !changes.patch.file_count)
        words_add(&coverage->notes, "the patch is empty");
    for (size_t i = 0; is_done && i < coverage->file_count; i++) {
        struct covered_file *file = &coverage->files[i];
        struct changed_file none = {0}, *change = find_changed(&files, file->path);
        is_done = !change || patch_fits(file, change);
        /* New lines of a file that was not compiled again have surely not run. */
        if (change && change->count && file->is_changed) {
            words_add(&coverage->unmeasured, file->name);
            coverage->has_unbuilt_change = true;
            change = NULL;
        }
        counts_filter(&file->counts, is_changed, change ? change : &none);
    }
    coverage->is_of_changes = true;
    list_unmeasured(coverage, &files);
    coverage_score(coverage);

    for (size_t i = 0; i < files.count; i++)
        free(files.items[i].ranges);
    free(files.items);
    index_free(&files.by_path);
    patch_free(&changes.patch);
    return is_done;
}
