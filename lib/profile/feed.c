/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/feed.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/reader.h"

#include <stdlib.h>

enum { MOST_SEARCHES = 100 };

enum round {
    ROUND_NONE,
    ROUND_FIRST,
    ROUND_NAMES, /* Looks for new names, and opens no other file. */
    ROUND_IDS,   /* The spool is in use, so an old name may be another file's by now. */
    ROUND_LAST,
};

struct feed {
    pthread_mutex_t lock;
    const struct operands *operands;
    const char *leave_out;
    struct roster *roster;
    struct walk *first_walk, *walk;

    enum round round;
    unsigned searches;
    bool is_busy;                 /* This round has seen a sign of change. */
    struct index listed, refused; /* Sets of the hashes of paths, and of ids. */
    struct walk_entry *postponed;
    size_t postponed_count;
};

struct feed *feed_open(const struct operands *operands, const char *const *suffixes,
                       const char *leave_out, struct roster *roster)
{
    struct feed *feed = xcalloc(1, sizeof *feed);
    pthread_mutex_init(&feed->lock, NULL);
    feed->operands = operands;
    feed->leave_out = leave_out;
    feed->roster = roster;
    feed->walk = feed->first_walk = walk_open(operands, suffixes, leave_out);
    return feed;
}

static enum round round_after(const struct feed *feed)
{
    if (feed->round == ROUND_NONE)
        return ROUND_FIRST;
    if (feed->is_busy && feed->searches < MOST_SEARCHES)
        return ROUND_IDS;
    return feed->round == ROUND_FIRST && feed->listed.count ? ROUND_NAMES : ROUND_LAST;
}

bool feed_next_round(struct feed *feed)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    if (feed->round == ROUND_LAST)
        return false;
    if (feed->walk != feed->first_walk)
        walk_close(feed->walk);
    feed->walk = feed->first_walk;
    feed->round = round_after(feed);
    feed->is_busy = false;
    feed->searches++;
    if (feed->round == ROUND_NAMES || feed->round == ROUND_IDS)
        feed->walk = walk_open(feed->operands, suffixes, feed->leave_out);
    return feed->round != ROUND_LAST || feed->postponed_count;
}

static bool has(const struct index *set, uint64_t hash)
{
    struct index_search search = index_search(set, hash);
    return index_next(&search);
}

static bool was_missed(struct feed *feed, const struct walk_entry *entry)
{
    uint64_t name = index_hash_text(entry->path);
    if (!entry->in_folder || entry->error || has(&feed->refused, name) ||
        (feed->round == ROUND_NAMES && has(&feed->listed, name)))
        return false;
    uint64_t id = reader_peek_id(entry->path);
    bool missed = !id || !(roster_has(feed->roster, id) || has(&feed->refused, id));
    feed->is_busy |= missed || feed->round == ROUND_NAMES;
    return missed;
}

static bool find_next(struct feed *feed, struct walk_entry *entry)
{
    if (feed->round == ROUND_LAST) {
        if (!feed->postponed_count)
            return false;
        *entry = feed->postponed[--feed->postponed_count];
        return true;
    }
    while (walk_next(feed->walk, entry)) {
        if (feed->round != ROUND_FIRST) {
            if (was_missed(feed, entry))
                return true;
            free(entry->path);
        } else if (name_ends_with(entry->path, DPI_SUFFIX)) {
            *APPEND(feed->postponed, feed->postponed_count) = *entry;
        } else {
            if (entry->in_folder && name_ends_with(entry->path, DYN_SUFFIX))
                index_add(&feed->listed, index_hash_text(entry->path), 0);
            return true;
        }
    }
    return false;
}

bool feed_next(struct feed *feed, struct walk_entry *entry)
{
    pthread_mutex_lock(&feed->lock);
    bool found = find_next(feed, entry);
    pthread_mutex_unlock(&feed->lock);
    return found;
}

void feed_note_vanished(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    feed->is_busy = true;
    pthread_mutex_unlock(&feed->lock);
}

void feed_note_refused(struct feed *feed, const struct walk_entry *entry, uint64_t id)
{
    if (!name_ends_with(entry->path, DYN_SUFFIX))
        return;
    pthread_mutex_lock(&feed->lock);
    index_add(&feed->refused, id ? id : index_hash_text(entry->path), 0);
    pthread_mutex_unlock(&feed->lock);
}

void feed_close(struct feed *feed, bool warn_of_links)
{
    if (warn_of_links)
        walk_warn_of_links(feed->first_walk);
    walk_close(feed->first_walk);
    pthread_mutex_destroy(&feed->lock);
    index_free(&feed->listed);
    index_free(&feed->refused);
    free(feed->postponed);
    free(feed);
}
