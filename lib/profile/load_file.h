/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads one input, decides what becomes of it, and adds it to one thread's share of a sum. Only
 * load.c uses this. */
#ifndef ARCTALLY_PROFILE_LOAD_FILE_H
#define ARCTALLY_PROFILE_LOAD_FILE_H

#include "profile/input_queue.h"
#include "profile/load_state.h"
#include "profile/reader.h"
#include "profile/tree_total.h"

/* One thread's part of the .gcda files of one operand. */
struct tree_part {
    size_t operand;
    struct tree_total total;
    int64_t leftover_runs; /* These are in no .gcda yet. */
};

struct loader {
    const struct load *load;
    struct input_queue *queue;
    struct seen_runs *seen;

    struct reader reader;
    struct profile profile;
    struct input_stats stats;
    struct tree_part *trees;
    size_t tree_count;
};

void load_file(struct loader *loader, const struct walk_entry *entry);

#endif
