/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/roster.h"

#include "cli/memory.h"

#include <stdlib.h>

struct fullness {
    int64_t runs, work;
};

struct sighting {
    struct fullness most;
    bool as_file, in_dpi, is_kept;
};

static bool is_less(struct fullness a, struct fullness b)
{
    return a.runs != b.runs ? a.runs < b.runs : a.work < b.work;
}

static struct sighting *sighting_of(struct roster *roster, uint64_t id)
{
    struct index_search search = index_search(&roster->by_id, id);
    if (index_next(&search))
        return &roster->sightings[search.item];
    index_add(&roster->by_id, id, roster->count);
    *APPEND(roster->sightings, roster->count) = (struct sighting){.most = {INT64_MIN, INT64_MIN}};
    return &roster->sightings[roster->count - 1];
}

static enum claim claim_dyn(struct roster *roster, const struct row *row)
{
    struct sighting *sighting = sighting_of(roster, row->id);
    struct fullness now = {row->runs, row->work};
    if (is_less(sighting->most, now)) {
        roster->missed_fuller |= sighting->as_file;
        sighting->most = now;
    }
    /* A live file's work can fall, when an open path ends sooner than it was completed. */
    if (sighting->as_file || (row->sealed && is_less(now, sighting->most)))
        return CLAIM_COPY;
    sighting->as_file = true;
    return sighting->in_dpi ? CLAIM_OVERLAP : CLAIM_NEW;
}

static bool is_covered(struct roster *roster, const struct row *row)
{
    const struct sighting *sighting = sighting_of(roster, row->id);
    return sighting->as_file && sighting->most.runs >= row->runs;
}

static enum claim claim_dpi(struct roster *roster, const struct contents *contents, bool once)
{
    bool covered = contents->row_count > 0, overlaps = false;
    for (size_t i = 0; i < contents->row_count; i++) {
        const struct row *row = &contents->rows[i];
        once |= row->id != 0;
        covered &= row->id && is_covered(roster, row);
    }
    struct sighting *file = sighting_of(roster, contents->id);
    if (covered || (once && file->as_file))
        return CLAIM_COPY;
    file->as_file = true;

    for (size_t i = 0; i < contents->row_count; i++) {
        if (!contents->rows[i].id)
            continue;
        struct sighting *sighting = sighting_of(roster, contents->rows[i].id);
        overlaps |= sighting->as_file || sighting->in_dpi;
        sighting->in_dpi = true;
    }
    return overlaps ? CLAIM_OVERLAP : CLAIM_NEW;
}

enum claim roster_claim(struct roster *roster, const struct contents *contents, bool once)
{
    if (!contents->id)
        return CLAIM_NEW;
    pthread_mutex_lock(&roster->lock);
    enum claim claim = contents->input.kind == INPUT_DYN ? claim_dyn(roster, contents->rows)
                                                         : claim_dpi(roster, contents, once);
    pthread_mutex_unlock(&roster->lock);
    return claim;
}

bool roster_has(struct roster *roster, uint64_t id)
{
    pthread_mutex_lock(&roster->lock);
    bool claimed = sighting_of(roster, id)->as_file;
    pthread_mutex_unlock(&roster->lock);
    return claimed;
}

void roster_restart(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        if (!roster->sightings[i].is_kept)
            roster->sightings[i].as_file = roster->sightings[i].in_dpi = false;
    roster->missed_fuller = false;
}

void roster_keep(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        roster->sightings[i].is_kept = roster->sightings[i].as_file || roster->sightings[i].in_dpi;
}

void roster_free(struct roster *roster)
{
    free(roster->sightings);
    index_free(&roster->by_id);
    *roster = (struct roster){.lock = PTHREAD_MUTEX_INITIALIZER};
}
