/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/seen_runs.h"

#include "cli/memory.h"
#include "profile/run_cover.h"

#include <stdlib.h>
#include <string.h>

/* Stands for all the copies of one .dyn or .dpi. */
struct seen_file {
    struct run_list runs; /* As in the latest copy. */
    const char *path;
    uint64_t latest_path; /* A hash of the latest copy's. */
    bool is_plain;        /* It is a .dyn that is not compacted, so its copies may differ in age. */
    bool is_left_out;     /* Other files were chosen for its runs. */
    bool was_chosen;
    bool is_found_tree;     /* A .dpi of one tree and nothing else, which a search met. */
    bool repeats_tree;      /* That tree is among the inputs too. */
    bool was_met, is_added; /* In this reading. */
    bool missed_later;      /* A later copy than the one that was added has turned up. */
};

struct seen_runs seen_runs_start(void)
{
    return (struct seen_runs){.lock = PTHREAD_MUTEX_INITIALIZER, .memory = heap_scratch()};
}

static struct seen_file *find(const struct seen_runs *seen, uint64_t id)
{
    struct index_search search = index_search(&seen->by_id, id);
    return index_next(&search) ? &seen->files[search.item] : NULL;
}

/* What programs have added to a tree of .gcda files has no id that another input could share. */
static struct run_list identified_runs(const struct contents *contents, struct scratch *scratch)
{
    if (contents->input.kind == INPUT_DYN)
        return rows_list_runs(contents->rows, 1, scratch);
    struct row *rows = xcalloc(contents->row_count + 1, sizeof *rows);
    size_t count = contents->row_count;
    bool has_tree = false, has_other = false;
    for (size_t i = 0; i < count; i++) {
        rows[i] = contents->rows[i];
        has_tree |= rows[i].tree.id != 0;
        has_other |= rows[i].id || rows[i].members.size;
        rows[i].tree.id = 0;
    }
    /* No other file can stand in for one that has more than those runs. */
    if (has_tree && has_other)
        rows[count++] = (struct row){.id = contents->id};
    struct run_list runs = rows_list_runs(rows, count, scratch);
    free(rows);
    return runs;
}

static void keep_conflict(struct seen_runs *seen, char *message)
{
    if (seen->conflict && strcmp(seen->conflict, message) < 0) {
        free(message);
        return;
    }
    free(seen->conflict);
    seen->conflict = message;
}

/* A plain .dyn is one run, or one for each of its selected labels. */
static void set_version(struct seen_file *file, const struct run *version)
{
    for (struct run *run = file->runs.items; run < file->runs.items + file->runs.count; run++)
        *run = (struct run){run->id, version->processes, version->written, version->work,
                            version->seal};
}

/* Whether this copy of a plain .dyn is as late as any that was seen. */
static bool is_latest_copy(struct seen_runs *seen, struct seen_file *file, const struct run *run,
                           const char *path)
{
    struct run *latest = file->runs.items;
    if (runs_have_diverged(latest, run))
        keep_conflict(seen, conflict_describe(true, file->path, path));
    if (run_compare(run, latest) > 0) {
        file->missed_later |= file->is_added && !file->was_chosen;
        set_version(file, run);
        file->latest_path = index_hash_text(path);
    }
    /* A live file's work can fall, when an open path ends sooner than the reader completed it. */
    return run->processes == latest->processes && run->written == latest->written &&
           (run->work == latest->work ||
            (!run->seal && file->latest_path == index_hash_text(path)));
}

/* The .dpi files come last, so that one made from the .dyn files needs no second reading. */
static bool is_covered(const struct seen_runs *seen, struct run_list runs)
{
    for (size_t i = 0; i < runs.count; i++) {
        const struct seen_file *file = find(seen, runs.items[i].id);
        if (!file || !file->is_plain || !file->is_added ||
            run_compare(file->runs.items, &runs.items[i]) < 0)
            return false;
    }
    return true;
}

static struct seen_file *add_file(struct seen_runs *seen, const struct contents *contents,
                                  struct run_list runs, bool was_found)
{
    bool is_plain = contents->input.kind == INPUT_DYN &&
                    (!contents->rows->members.size || contents->rows->is_share);
    struct seen_file file = {
        .runs = runs,
        .path = scratch_text(&seen->memory, contents->input.path),
        .latest_path = index_hash_text(contents->input.path),
        .is_plain = is_plain,
        .is_left_out = !is_plain && runs.count && !seen->keeps_overlaps && is_covered(seen, runs),
        .is_found_tree = was_found && contents->row_count == 1,
    };
    for (size_t i = 0; i < contents->row_count; i++)
        if (contents->rows[i].tree.written)
            index_add(&seen->by_epoch, (uint64_t)contents->rows[i].tree.written, seen->count);
    index_add(&seen->by_id, contents->id, seen->count);
    *APPEND(seen->files, seen->count) = file;
    return &seen->files[seen->count - 1];
}

static bool claim(struct seen_runs *seen, const struct contents *contents, bool was_found)
{
    struct scratch_mark mark = scratch_mark(&seen->memory);
    struct run_list runs = identified_runs(contents, &seen->memory);
    bool is_wanted = true;
    struct seen_file *file = find(seen, contents->id);
    if (file) {
        is_wanted = !file->is_plain || is_latest_copy(seen, file, runs.items, contents->input.path);
        scratch_rewind(&seen->memory, mark);
    } else {
        file = add_file(seen, contents, runs, was_found);
    }
    file->was_met = true;
    /* A sum of trees alone counts as often as it is named, like the trees. */
    is_wanted = is_wanted && !(file->is_added && runs.count) && !file->is_left_out;
    file->is_added |= is_wanted;
    return is_wanted;
}

bool seen_runs_claim(struct seen_runs *seen, const struct contents *contents, bool was_found)
{
    pthread_mutex_lock(&seen->lock);
    bool is_wanted = claim(seen, contents, was_found);
    pthread_mutex_unlock(&seen->lock);
    return is_wanted;
}

bool seen_runs_has(struct seen_runs *seen, uint64_t id)
{
    pthread_mutex_lock(&seen->lock);
    const struct seen_file *file = find(seen, id);
    bool is_added = file && file->is_added;
    pthread_mutex_unlock(&seen->lock);
    return is_added;
}

static void index_added_runs(struct seen_runs *seen)
{
    pthread_mutex_lock(&seen->lock);
    for (size_t i = 0; !seen->is_indexed && i < seen->count; i++)
        for (size_t j = 0; seen->files[i].is_added && j < seen->files[i].runs.count; j++)
            index_add(&seen->by_run, seen->files[i].runs.items[j].id, i);
    seen->is_indexed = true;
    pthread_mutex_unlock(&seen->lock);
}

bool seen_runs_has_any(struct seen_runs *seen)
{
    index_added_runs(seen);
    return seen->by_run.count > 0;
}

const struct run *seen_runs_find(struct seen_runs *seen, uint64_t id, const char **path)
{
    index_added_runs(seen);
    struct index_search search = index_search(&seen->by_run, id);
    if (!index_next(&search))
        return NULL;
    const struct seen_file *file = &seen->files[search.item];
    *path = file->path;
    return run_list_find(file->runs, id);
}

void seen_runs_note_epoch(struct seen_runs *seen, int64_t epoch, const char *gcda_path)
{
    pthread_mutex_lock(&seen->lock);
    for (struct index_search at = index_search(&seen->by_epoch, (uint64_t)epoch);
         index_next(&at);) {
        struct seen_file *file = &seen->files[at.item];
        if (file->is_found_tree)
            file->repeats_tree = true;
        else if (file->is_added)
            keep_conflict(seen, xasprintf("%s was made from %s and others, whose runs would count "
                                          "twice; leave it out, or delete those .gcda files",
                                          file->path, gcda_path));
    }
    pthread_mutex_unlock(&seen->lock);
}

void seen_runs_note_conflict(struct seen_runs *seen, char *message)
{
    pthread_mutex_lock(&seen->lock);
    keep_conflict(seen, message);
    pthread_mutex_unlock(&seen->lock);
}

/* Returns whether the choice differs from what was added. */
static bool adopt_choice(struct seen_runs *seen, const struct run_set *sets)
{
    bool differs = false;
    for (size_t i = 0; i < seen->count; i++) {
        struct seen_file *file = &seen->files[i];
        if (!file->was_met)
            continue;
        file->is_left_out = !sets[i].is_chosen || file->repeats_tree;
        differs |= file->is_added == file->is_left_out || file->missed_later;
        /* The latest copy is gone, so whichever is left must do. */
        if (sets[i].is_chosen && !file->is_added && file->is_plain && file->was_chosen)
            set_version(file, &(struct run){0});
        file->was_chosen = sets[i].is_chosen;
    }
    return differs;
}

bool seen_runs_choose(struct seen_runs *seen, char **conflict)
{
    struct scratch scratch = heap_scratch();
    struct run_set *sets = SCRATCH_ARRAY(&scratch, struct run_set, seen->count);
    for (size_t i = 0; i < seen->count; i++)
        if (seen->files[i].was_met && !seen->files[i].repeats_tree && !seen->keeps_overlaps)
            sets[i].runs = seen->files[i].runs;
    struct conflict found;
    bool differs = false;
    if (run_cover(sets, seen->count, &found, &scratch))
        differs = adopt_choice(seen, sets);
    else
        *conflict = conflict_describe(found.has_diverged, seen->files[found.first].path,
                                      seen->files[found.second].path);
    if (!differs && seen->conflict) {
        free(*conflict);
        *conflict = xstrdup(seen->conflict);
    }
    scratch_release(&scratch);
    return differs;
}

void seen_runs_restart(struct seen_runs *seen)
{
    for (struct seen_file *file = seen->files; file < seen->files + seen->count; file++)
        file->was_met = file->is_added = file->missed_later = false;
    free(seen->conflict);
    seen->conflict = NULL;
    seen->is_indexed = false;
    index_free(&seen->by_run);
}

void seen_runs_free(struct seen_runs *seen)
{
    seen_runs_restart(seen);
    free(seen->files);
    index_free(&seen->by_epoch);
    index_free(&seen->by_id);
    scratch_release(&seen->memory);
    *seen = seen_runs_start();
}
