/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/seen_runs.h"

#include "cli/memory.h"
#include "profile/run_cover.h"

#include <stdlib.h>

/* Stands for all the copies of one .dyn or .dpi. */
struct seen_file {
    struct run_list runs; /* As in the latest copy. */
    const char *path;
    bool is_plain;    /* It is a .dyn that is not compacted, and so it is one run. */
    bool is_left_out; /* Other files were chosen for its runs. */
    bool was_chosen;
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

/* Trees of .gcda files are always added, so only rows with an id take part. */
static struct run_list identified_runs(const struct contents *contents, struct scratch *scratch)
{
    if (contents->input.kind == INPUT_DYN)
        return rows_list_runs(contents->rows, 1, scratch);
    struct row *rows = xcalloc(contents->row_count, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < contents->row_count; i++)
        if (contents->rows[i].id)
            rows[count++] = contents->rows[i];
    /* No other file can stand in for one that has more than those runs. */
    if (count && count < contents->row_count)
        rows[count++] = (struct row){.id = contents->id};
    struct run_list runs = rows_list_runs(rows, count, scratch);
    free(rows);
    return runs;
}

/* Whether this copy of a plain .dyn is as late as any that was seen. */
static bool is_latest_copy(struct seen_runs *seen, struct seen_file *file, const struct run *run,
                           const char *path)
{
    struct run *latest = file->runs.items;
    if (runs_have_diverged(latest, run) && !seen->diverged)
        seen->diverged = tangle_describe(true, file->path, path);
    if (run_compare(run, latest) > 0) {
        file->missed_later |= file->is_added && !file->was_chosen;
        *latest = *run;
    }
    /* A live file's work can fall, when an open path ends sooner than the reader completed it. */
    return run->processes == latest->processes && run->written == latest->written &&
           (!run->seal || run->work == latest->work);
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

static bool claim(struct seen_runs *seen, const struct contents *contents)
{
    struct scratch_mark mark = scratch_mark(&seen->memory);
    struct run_list runs = identified_runs(contents, &seen->memory);
    if (!runs.count)
        return true;
    bool is_plain = contents->input.kind == INPUT_DYN && !contents->rows->members.size;
    bool is_wanted = true;
    struct seen_file *file = find(seen, contents->id);
    if (file) {
        is_wanted = !file->is_plain || is_latest_copy(seen, file, runs.items, contents->input.path);
        scratch_rewind(&seen->memory, mark);
    } else {
        bool is_left_out = !is_plain && !seen->keeps_overlaps && is_covered(seen, runs);
        const char *path = scratch_text(&seen->memory, contents->input.path);
        index_add(&seen->by_id, contents->id, seen->count);
        file = APPEND(seen->files, seen->count);
        *file = (struct seen_file){runs, path, is_plain, .is_left_out = is_left_out};
    }
    file->was_met = true;
    is_wanted = is_wanted && !file->is_added && !file->is_left_out;
    file->is_added |= is_wanted;
    return is_wanted;
}

bool seen_runs_claim(struct seen_runs *seen, const struct contents *contents)
{
    if (!contents->id)
        return true;
    pthread_mutex_lock(&seen->lock);
    bool is_wanted = claim(seen, contents);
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

/* Returns whether the choice differs from what was added. */
static bool adopt_choice(struct seen_runs *seen, const struct run_set *sets)
{
    bool differs = false;
    for (size_t i = 0; i < seen->count; i++) {
        struct seen_file *file = &seen->files[i];
        if (!file->was_met)
            continue;
        file->is_left_out = !sets[i].is_chosen;
        differs |= file->is_added != sets[i].is_chosen || file->missed_later;
        /* The latest copy is gone, so whichever is left must do. */
        if (sets[i].is_chosen && !file->is_added && file->is_plain && file->was_chosen)
            *file->runs.items = (struct run){.id = file->runs.items->id};
        file->was_chosen = sets[i].is_chosen;
    }
    return differs;
}

bool seen_runs_choose(struct seen_runs *seen, char **tangle)
{
    if (seen->diverged) {
        *tangle = xstrdup(seen->diverged);
        return false;
    }
    struct scratch scratch = heap_scratch();
    struct run_set *sets = SCRATCH_ARRAY(&scratch, struct run_set, seen->count);
    for (size_t i = 0; i < seen->count; i++)
        if (seen->files[i].was_met && !seen->keeps_overlaps)
            sets[i].runs = seen->files[i].runs;
    struct tangle found;
    bool differs = false;
    if (run_cover(sets, seen->count, &found, &scratch))
        differs = adopt_choice(seen, sets);
    else
        *tangle = tangle_describe(found.has_diverged, seen->files[found.first].path,
                                  seen->files[found.second].path);
    scratch_release(&scratch);
    return differs;
}

void seen_runs_restart(struct seen_runs *seen)
{
    for (struct seen_file *file = seen->files; file < seen->files + seen->count; file++)
        file->was_met = file->is_added = file->missed_later = false;
}

void seen_runs_free(struct seen_runs *seen)
{
    free(seen->files);
    free(seen->diverged);
    index_free(&seen->by_id);
    scratch_release(&seen->memory);
    *seen = seen_runs_start();
}
