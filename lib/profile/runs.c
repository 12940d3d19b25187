/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/runs.h"

#include "cli/number.h"

#include <stdlib.h>

int run_compare(const struct run *a, const struct run *b)
{
    if (a->processes != b->processes)
        return ORDER(a->processes, b->processes);
    return a->written != b->written ? ORDER(a->written, b->written) : ORDER(a->work, b->work);
}

bool runs_have_diverged(const struct run *a, const struct run *b)
{
    if (!a->seal || !b->seal)
        return false;
    if (a->processes == b->processes)
        return a->seal != b->seal;
    return a->processes < b->processes ? a->work > b->work : a->work < b->work;
}

void run_write(struct writer *writer, const struct run *run)
{
    writer_u64(writer, run->id);
    writer_signed(writer, run->processes);
    writer_u64(writer, (uint64_t)run->written);
    writer_signed(writer, run->work);
    writer_signed(writer, run->seal);
}

struct run run_read(struct cursor *cursor)
{
    struct run run = {.id = cursor_u64(cursor)};
    run.processes = cursor_signed(cursor);
    run.written = (int64_t)cursor_u64(cursor);
    run.work = cursor_signed(cursor);
    run.seal = cursor_signed(cursor);
    return run;
}

static int compare_with_id(const void *id, const void *run)
{
    return ORDER(*(const uint64_t *)id, ((const struct run *)run)->id);
}

const struct run *run_list_find(struct run_list list, uint64_t id)
{
    return bsearch(&id, list.items, list.count, sizeof *list.items, compare_with_id);
}

static int id_order(const void *left, const void *right)
{
    const struct run *a = left, *b = right;
    return a->id != b->id ? ORDER(a->id, b->id) : run_compare(a, b);
}

void run_list_sort(struct run_list *list)
{
    if (list->count < 2)
        return;
    qsort(list->items, list->count, sizeof *list->items, id_order);
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i].id <= list->items[i - 1].id)
            list->items[i].id = list->items[i - 1].id + 1;
}
