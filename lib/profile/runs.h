/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names the runs that some counts are made of, so that none is added twice.
 *
 * A .dyn keeps its id while its counts grow: a process goes on counting, or the next process takes
 * the file over. A `struct run` is one .dyn at one moment, and a later version of it holds all that
 * an earlier one held. The .gcda files of a tree have no such history, so a tree is known by
 * the least of its files' epochs, and two of its versions can only be equal or irreconcilable. */
#ifndef ARCTALLY_PROFILE_RUNS_H
#define ARCTALLY_PROFILE_RUNS_H

#include "base/writer.h"

struct run {
    uint64_t id;
    /* Versions are ordered by these three, in turn. */
    int64_t processes; /* The `runs` of a .gcda's summary. */
    int64_t written;   /* For a tree, the least epoch among its files, or 0. */
    int64_t work;      /* The sum of the arc counters. */
    /* The pid of the process that sealed the file, or a tree's checksum. 0 while it is unsealed. */
    int64_t seal;
};

struct run_list {
    struct run *items;
    size_t count;
};

/* Orders two versions of one id, as strcmp does. */
int run_compare(const struct run *a, const struct run *b);

/* Whether two versions of one id cannot be an earlier and a later state of one file. That happens
 * when a file is copied, and programs then add to both copies. */
bool runs_have_diverged(const struct run *a, const struct run *b);

void run_write(struct writer *writer, const struct run *run);
struct run run_read(struct cursor *cursor);

/* The run with this id in a sorted list, or null. */
const struct run *run_list_find(struct run_list list, uint64_t id);

/* Sorts by id. A repeated id, as of a tree that was named twice, is changed to one of its own. */
void run_list_sort(struct run_list *list);

#endif
