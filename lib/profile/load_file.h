/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads one input, decides what becomes of it, and adds it to one thread's share of a sum. Only
 * load.c uses this. */
#ifndef ARCTALLY_PROFILE_LOAD_FILE_H
#define ARCTALLY_PROFILE_LOAD_FILE_H

#include "profile/input_queue.h"
#include "profile/load_state.h"
#include "profile/reader.h"

/* The .gcda files of one folder operand make one row. */
struct tree_total {
    size_t operand;
    size_t files;
    int64_t runs, work;
    struct run run;
};

/* The order of the additions makes no difference. */
void tree_total_add(struct tree_total *total, const struct tree_total *more);

struct loader {
    const struct load *load;
    struct input_queue *queue;
    struct seen_runs *seen;

    struct reader reader;
    struct profile profile;
    struct input_stats stats;
    struct tree_total *trees;
    size_t tree_count;
};

void load_file(struct loader *loader, const struct walk_entry *entry);

#endif
