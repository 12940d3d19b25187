/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/ranks.h"

#include "cli/memory.h"
#include "report/model/runs.h"

#include <stdlib.h>
#include <string.h>

static struct rank *rank_of(struct ranks *ranks, const struct identity *identity)
{
    int64_t number = identity->rank < 0 ? -1 : identity->rank;
    uint64_t hash = number < 0 ? index_hash_text(identity->host) : (uint64_t)number;
    for (struct index_search at = index_search(&ranks->by_key, hash); index_next(&at);) {
        struct rank *rank = &ranks->items[at.item];
        if (rank->number == number && (number >= 0 || strcmp(rank->hosts, identity->host) == 0))
            return rank;
    }
    index_add(&ranks->by_key, hash, ranks->count);
    struct rank *rank = APPEND(ranks->items, ranks->count);
    *rank = (struct rank){number, .hosts = xstrdup(identity->host)};
    return rank;
}

static int portion_order(const void *first, const void *second)
{
    const struct portion *a = first, *b = second;
    return a->path_hash != b->path_hash ? ORDER(a->path_hash, b->path_hash)
                                        : ORDER(a->function, b->function);
}

static void compact(struct rank *rank)
{
    if (!rank->portion_count)
        return;
    qsort(rank->portions, rank->portion_count, sizeof *rank->portions, portion_order);
    struct portion *last = rank->portions;
    for (size_t i = 1; i < rank->portion_count; i++) {
        if (portion_order(last, &rank->portions[i]) == 0)
            last->work = count_add(last->work, rank->portions[i].work);
        else
            *++last = rank->portions[i];
    }
    rank->sorted_count = rank->portion_count = (size_t)(last - rank->portions) + 1;
}

static void list_portions(struct rank *list, struct object object, struct scratch *scratch)
{
    object_unpack(&object, scratch);
    if (!object.tally.words)
        return;
    uint32_t position = 0;
    for (struct table_walk walk = table_walk(&object.table); table_next(&walk); position++) {
        const int64_t *counters = object.tally.words + walk.function.first[COUNTER_ARCS];
        int64_t work = 0;
        for (uint32_t i = 0; i < walk.function.words[COUNTER_ARCS]; i++)
            work = count_add(work, counters[i]);
        if (work)
            *APPEND(list->portions, list->portion_count) =
                (struct portion){object.path_hash, position, work};
    }
}

void ranks_take(struct ranks *ranks, const struct contents *contents)
{
    struct rank list = {0};
    struct scratch scratch = heap_scratch();
    for (size_t i = 0; i < contents->object_count; i++) {
        list_portions(&list, contents->objects[i], &scratch);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);

    pthread_mutex_lock(&ranks->lock);
    struct rank *rank = rank_of(ranks, &contents->rows->identity);
    for (size_t i = 0; i < list.portion_count; i++)
        *APPEND(rank->portions, rank->portion_count) = list.portions[i];
    if (rank->portion_count > 2 * rank->sorted_count)
        compact(rank);
    pthread_mutex_unlock(&ranks->lock);
    free(list.portions);
}

/* Returns the work that the portions account for. */
static int64_t name_functions(struct rank *rank, const struct model *model)
{
    size_t kept = 0;
    int64_t work = 0;
    for (size_t i = 0; i < rank->portion_count; i++) {
        struct portion portion = rank->portions[i];
        uint32_t function = model_function_at(model, portion.path_hash, portion.function);
        work = count_add(work, portion.work);
        if (function != NONE)
            rank->portions[kept++] = (struct portion){0, function, portion.work};
    }
    rank->portion_count = kept;
    compact(rank);
    return work;
}

int64_t rank_work_in(const struct rank *rank, uint32_t function)
{
    if (!rank->portion_count)
        return 0;
    const struct portion key = {.function = function};
    const struct portion *found =
        bsearch(&key, rank->portions, rank->portion_count, sizeof key, portion_order);
    return found ? found->work : 0;
}

int rank_compare(const struct rank *a, const struct rank *b)
{
    if (a->number < 0 && b->number < 0)
        return strcmp(a->hosts, b->hosts);
    return ORDER((uint64_t)a->number, (uint64_t)b->number);
}

static int rank_order(const void *a, const void *b)
{
    return rank_compare(a, b);
}

static int row_order(const void *first, const void *second)
{
    const struct identity *a = &((const struct row *)first)->identity;
    const struct identity *b = &((const struct row *)second)->identity;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : strcmp(a->host, b->host);
}

/* Adds the first of the rows, and those after it of the same rank. Returns how many they are. */
static size_t add_rows(struct ranks *ranks, const struct row *rows, size_t most)
{
    struct rank *rank = rank_of(ranks, &rows->identity);
    size_t count = 0, size;
    char *hosts = NULL;
    FILE *out = open_memstream(&hosts, &size);
    if (!out)
        out_of_memory();
    for (; count < most && rows[count].identity.rank == rows->identity.rank; count++) {
        bool is_new_host = count == 0 || row_order(&rows[count - 1], &rows[count]) != 0;
        if (is_new_host && count && rank->number < 0)
            break;
        if (is_new_host)
            fprintf(out, "%s%s", count ? "," : "", rows[count].identity.host);
        rank->work = count_add(rank->work, rows[count].work);
    }
    if (fclose(out) != 0)
        out_of_memory();
    free(rank->hosts);
    rank->hosts = hosts;
    rank->runs = runs_count(rows, count);
    return count;
}

void ranks_finish(struct ranks *ranks, const struct profile *profile, const struct model *model)
{
    struct row *rows = xcalloc(profile->row_count, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < profile->row_count; i++)
        if (profile->rows[i].id)
            rows[count++] = profile->rows[i];
    qsort(rows, count, sizeof *rows, row_order);
    for (size_t done = 0; done < count;)
        done += add_rows(ranks, rows + done, count - done);
    free(rows);

    index_free(&ranks->by_key);
    if (ranks->count)
        qsort(ranks->items, ranks->count, sizeof *ranks->items, rank_order);
    ranks->has_portions = true;
    for (struct rank *rank = ranks->items; rank < ranks->items + ranks->count; rank++) {
        ranks->numbered += rank->number >= 0;
        ranks->has_portions &= name_functions(rank, model) == rank->work;
    }
}

void ranks_clear(struct ranks *ranks)
{
    for (size_t i = 0; i < ranks->count; i++) {
        free(ranks->items[i].hosts);
        free(ranks->items[i].portions);
    }
    free(ranks->items);
    index_free(&ranks->by_key);
    ranks->items = NULL;
    ranks->count = ranks->numbered = 0;
}
