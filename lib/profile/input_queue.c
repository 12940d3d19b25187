/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/input_queue.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/leftover_search.h"
#include "profile/reader.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SEARCHES = 100 };

enum round {
    ROUND_NONE,
    ROUND_FIRST,
    ROUND_NAMES, /* Looks for new names, and opens no other file. */
    ROUND_IDS,   /* The spool is in use, so an old name may be another file's by now. */
    ROUND_DPI,
    ROUND_GCDA,
};

struct input_queue {
    pthread_mutex_t lock;
    const struct operands *operands;
    const char *const *suffixes;
    const char *leave_out;
    bool has_gcda;
    struct seen_runs *seen;
    struct walk *first_walk, *walk;

    bool wants_leftovers; /* They go with the .gcda files. */
    enum round round;
    unsigned searches;
    bool is_busy;                 /* This round has seen a sign of change. */
    struct index listed, refused; /* Sets of the hashes of paths, and of ids. */
    struct walk_entry *postponed;
    size_t postponed_count;
};

static void add_leftovers_above(struct input_queue *queue, const struct operand *operand)
{
    struct words paths = {0};
    leftovers_above(operand->path, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        char *path = xstrdup(paths.items[i]);
        *APPEND(queue->postponed, queue->postponed_count) =
            (struct walk_entry){path, name_base(path), operand, .in_folder = true};
    }
    words_free(&paths);
}

struct input_queue *input_queue_open(const struct operands *operands, const char *const *suffixes,
                                     const char *leave_out, struct seen_runs *seen)
{
    struct input_queue *queue = xcalloc(1, sizeof *queue);
    pthread_mutex_init(&queue->lock, NULL);
    queue->operands = operands;
    queue->suffixes = suffixes;
    queue->leave_out = leave_out;
    queue->seen = seen;
    queue->walk = queue->first_walk = walk_open(operands, suffixes, leave_out);
    for (; *suffixes; suffixes++)
        queue->wants_leftovers |= strcmp(*suffixes, ".gcda") == 0;
    for (size_t i = 0; queue->wants_leftovers && i < operands->count; i++)
        if (operands->items[i].is_folder)
            add_leftovers_above(queue, &operands->items[i]);
    return queue;
}

static enum round round_after(const struct input_queue *queue)
{
    if (queue->round == ROUND_NONE)
        return ROUND_FIRST;
    if (queue->round == ROUND_DPI)
        return ROUND_GCDA;
    if (queue->is_busy && queue->searches < MOST_SEARCHES)
        return ROUND_IDS;
    if (queue->round == ROUND_FIRST && queue->listed.count)
        return ROUND_NAMES;
    return queue->postponed_count ? ROUND_DPI : ROUND_GCDA;
}

bool input_queue_next_round(struct input_queue *queue)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    if (queue->round == ROUND_GCDA)
        return false;
    if (queue->walk != queue->first_walk)
        walk_close(queue->walk);
    queue->walk = queue->first_walk;
    queue->round = round_after(queue);
    queue->is_busy = false;
    queue->searches++;
    if (queue->round == ROUND_NAMES || queue->round == ROUND_IDS)
        queue->walk = walk_open(queue->operands, suffixes, queue->leave_out);
    if (queue->round == ROUND_GCDA && queue->has_gcda)
        queue->walk = walk_open(queue->operands, queue->suffixes, queue->leave_out);
    return queue->round != ROUND_GCDA || queue->has_gcda;
}

static bool was_missed(struct input_queue *queue, const struct walk_entry *entry)
{
    uint64_t name = index_hash_text(entry->path);
    if (!entry->in_folder || entry->error || index_has(&queue->refused, name) ||
        (queue->round == ROUND_NAMES && index_has(&queue->listed, name)))
        return false;
    uint64_t id = reader_peek_id(entry->path);
    bool missed = !id || !(seen_runs_has(queue->seen, id) || index_has(&queue->refused, id));
    queue->is_busy |= missed || queue->round == ROUND_NAMES;
    return missed;
}

static bool find_next(struct input_queue *queue, struct walk_entry *entry)
{
    if (queue->round == ROUND_DPI) {
        if (!queue->postponed_count)
            return false;
        *entry = queue->postponed[--queue->postponed_count];
        return true;
    }
    while (walk_next(queue->walk, entry)) {
        bool is_gcda = name_ends_with(entry->path, ".gcda");
        if (path_is_leftover(entry->path)) {
            if (queue->round == ROUND_FIRST && (queue->wants_leftovers || !entry->in_folder))
                return true;
            free(entry->path);
        } else if (queue->round != ROUND_FIRST) {
            if (queue->round == ROUND_GCDA ? is_gcda : was_missed(queue, entry))
                return true;
            free(entry->path);
        } else if (is_gcda) {
            queue->has_gcda = true;
            free(entry->path);
        } else if (name_ends_with(entry->path, DPI_SUFFIX)) {
            *APPEND(queue->postponed, queue->postponed_count) = *entry;
        } else {
            if (entry->in_folder && name_ends_with(entry->path, DYN_SUFFIX))
                index_add(&queue->listed, index_hash_text(entry->path), 0);
            return true;
        }
    }
    return false;
}

bool input_queue_next(struct input_queue *queue, struct walk_entry *entry)
{
    pthread_mutex_lock(&queue->lock);
    bool found = find_next(queue, entry);
    pthread_mutex_unlock(&queue->lock);
    return found;
}

void input_queue_note_vanished(struct input_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_busy = true;
    pthread_mutex_unlock(&queue->lock);
}

void input_queue_note_refused(struct input_queue *queue, const struct walk_entry *entry,
                              uint64_t id)
{
    if (!name_ends_with(entry->path, DYN_SUFFIX))
        return;
    pthread_mutex_lock(&queue->lock);
    index_add(&queue->refused, id ? id : index_hash_text(entry->path), 0);
    pthread_mutex_unlock(&queue->lock);
}

void input_queue_close(struct input_queue *queue, bool warn_of_links)
{
    if (warn_of_links)
        walk_warn_of_links(queue->first_walk);
    if (queue->walk != queue->first_walk)
        walk_close(queue->walk);
    walk_close(queue->first_walk);
    pthread_mutex_destroy(&queue->lock);
    index_free(&queue->listed);
    index_free(&queue->refused);
    free(queue->postponed);
    free(queue);
}
