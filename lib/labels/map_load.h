/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the label map of the profiles that a command's operands stand for.
 *
 * Reach is a set, so a run that is among the inputs twice does no harm. Each build of an object is
 * kept apart. .gcda files know no labels, and are passed over. */
#ifndef ARCTALLY_LABELS_MAP_LOAD_H
#define ARCTALLY_LABELS_MAP_LOAD_H

#include "labels/map.h"
#include "profile/load.h"

/* The caller fills in the first group, and zeroes the rest. */
struct map_load {
    const struct policy *policy;
    const struct operands *operands;
    const char *output; /* Searches pass by this file. May be null. */
    /* If not null, only the files for which it is true are read. It is called on several threads.
     */
    bool (*wants)(const void *context, const struct walk_entry *entry);
    const void *context;

    struct label_map map; /* Settled. */
    struct input_stats stats;
    size_t gcda_files;
    struct words sums_without_labels; /* .dpi files of labelled runs that did not keep them. */
};

void map_load_run(struct map_load *load);
void map_load_free(struct map_load *load);

#endif
