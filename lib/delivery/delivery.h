/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A merge in place: makes the .gcda files that some inputs name hold each of their runs once.
 *
 *     struct delivery delivery = {.policy = ..., .operands = ...};
 *     if (delivery_plan(&delivery) && input_stats_report(&delivery.stats, policy))
 *         delivery_write(&delivery);
 *     delivery_free(&delivery);
 *
 * Every file is planned before any is written, so a problem with one stops the whole merge. Each
 * file says by its own receipts what it holds. So a merge that is killed leaves nothing to finish,
 * and merges and programs may work on the same files at once. */
#ifndef ARCTALLY_DELIVERY_DELIVERY_H
#define ARCTALLY_DELIVERY_DELIVERY_H

#include "delivery/plan.h"
#include "profile/load.h"

struct delivery {
    const struct policy *policy;
    const struct operands *operands;
    bool show_progress, verbose;
    /* For a caller that only wants to know what a merge would do: no lock is waited for, and
     * nothing is printed. */
    bool is_preview;
    size_t object_limit; /* If not 0, only so many objects of each input are looked at. */

    /* The results. The numbers are of .gcda files. */
    struct input_stats stats;
    char *problem; /* Why nothing can be written, apart from the stats. */
    size_t gaining, missing, replaced, restamped, damaged;
    const char *first_gaining, *first_missing;
    bool found_build_files; /* The operands hold .gcda or .gcno files. */

    struct staging staging;
    struct plan_outcome *outcomes; /* One for each target. */
    struct words old_temporaries;  /* What killed processes left half made in a spool. */
};

/* Reads the inputs and the .gcda files, and writes nothing. False if there is a problem. */
bool delivery_plan(struct delivery *delivery);

/* Null if the files can be replaced, and else a malloc'ed message. */
char *delivery_find_obstacle(const struct delivery *delivery);

/* All that it has written is on the disk when it returns. It brings the numbers up to date. False,
 * after a message, on failure. */
bool delivery_write(struct delivery *delivery);

void delivery_free(struct delivery *delivery);

#endif
