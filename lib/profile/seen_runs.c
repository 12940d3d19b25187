/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/seen_runs.h"

#include "cli/memory.h"

#include <stdlib.h>

struct fullness {
    int64_t runs, work;
};

struct seen_file {
    struct fullness most;
    bool as_file, in_dpi, is_kept;
};

static bool is_less(struct fullness a, struct fullness b)
{
    return a.runs != b.runs ? a.runs < b.runs : a.work < b.work;
}

static struct seen_file *seen_file_of(struct seen_runs *seen, uint64_t id)
{
    struct index_search search = index_search(&seen->by_id, id);
    if (index_next(&search))
        return &seen->seen_files[search.item];
    index_add(&seen->by_id, id, seen->count);
    *APPEND(seen->seen_files, seen->count) = (struct seen_file){.most = {INT64_MIN, INT64_MIN}};
    return &seen->seen_files[seen->count - 1];
}

static enum claim claim_dyn(struct seen_runs *seen, const struct row *row)
{
    struct seen_file *seen_file = seen_file_of(seen, row->id);
    struct fullness now = {row->runs, row->work};
    if (is_less(seen_file->most, now)) {
        seen->missed_fuller |= seen_file->as_file;
        seen_file->most = now;
    }
    /* A live file's work can fall, when an open path ends sooner than it was completed. */
    if (seen_file->as_file || (row->sealed && is_less(now, seen_file->most)))
        return CLAIM_COPY;
    seen_file->as_file = true;
    return seen_file->in_dpi ? CLAIM_OVERLAP : CLAIM_NEW;
}

static bool is_covered(struct seen_runs *seen, const struct row *row)
{
    const struct seen_file *seen_file = seen_file_of(seen, row->id);
    return seen_file->as_file && seen_file->most.runs >= row->runs;
}

static enum claim claim_dpi(struct seen_runs *seen, const struct contents *contents, bool once)
{
    bool covered = contents->row_count > 0, overlaps = false;
    for (size_t i = 0; i < contents->row_count; i++) {
        const struct row *row = &contents->rows[i];
        once |= row->id != 0;
        covered &= row->id && is_covered(seen, row);
    }
    struct seen_file *file = seen_file_of(seen, contents->id);
    if (covered || (once && file->as_file))
        return CLAIM_COPY;
    file->as_file = true;

    for (size_t i = 0; i < contents->row_count; i++) {
        if (!contents->rows[i].id)
            continue;
        struct seen_file *seen_file = seen_file_of(seen, contents->rows[i].id);
        overlaps |= seen_file->as_file || seen_file->in_dpi;
        seen_file->in_dpi = true;
    }
    return overlaps ? CLAIM_OVERLAP : CLAIM_NEW;
}

enum claim seen_runs_claim(struct seen_runs *seen, const struct contents *contents, bool once)
{
    if (!contents->id)
        return CLAIM_NEW;
    pthread_mutex_lock(&seen->lock);
    enum claim claim = contents->input.kind == INPUT_DYN ? claim_dyn(seen, contents->rows)
                                                         : claim_dpi(seen, contents, once);
    pthread_mutex_unlock(&seen->lock);
    return claim;
}

bool seen_runs_has(struct seen_runs *seen, uint64_t id)
{
    pthread_mutex_lock(&seen->lock);
    bool claimed = seen_file_of(seen, id)->as_file;
    pthread_mutex_unlock(&seen->lock);
    return claimed;
}

void seen_runs_restart(struct seen_runs *seen)
{
    for (size_t i = 0; i < seen->count; i++)
        if (!seen->seen_files[i].is_kept)
            seen->seen_files[i].as_file = seen->seen_files[i].in_dpi = false;
    seen->missed_fuller = false;
}

void seen_runs_keep(struct seen_runs *seen)
{
    for (size_t i = 0; i < seen->count; i++)
        seen->seen_files[i].is_kept = seen->seen_files[i].as_file || seen->seen_files[i].in_dpi;
}

void seen_runs_free(struct seen_runs *seen)
{
    free(seen->seen_files);
    index_free(&seen->by_id);
    *seen = (struct seen_runs){.lock = PTHREAD_MUTEX_INITIALIZER};
}
