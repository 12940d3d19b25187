/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Of several sums whose runs overlap, chooses some that hold each run exactly once, in the latest
 * version that any of them has.
 *
 * A sum cannot be taken apart, so there may be no such choice: {A, B} and {B, C} have none. The
 * search is greedy and takes linear time. It never makes a wrong choice, but among many sums that
 * all overlap it may miss a right one. */
#ifndef ARCTALLY_PROFILE_RUN_COVER_H
#define ARCTALLY_PROFILE_RUN_COVER_H

#include "profile/runs.h"

#define NO_SET SIZE_MAX

/* The runs of one sum. No id is in it twice. */
struct run_set {
    struct run_list runs;
    bool is_delivered; /* Such sets come first in the array, and win among equals. */
    bool stays_whole;  /* Smaller sets are not to be preferred to it. */

    /* The results. */
    bool is_chosen;
    bool has_news; /* The latest version of one of its runs is in no delivered set. */
    /* For a set that is not chosen: the chosen one that has all its runs, and more. Sets with the
     * same `part_of` do not overlap. Otherwise NO_SET. */
    size_t part_of;
};

/* Two sets that stand in the way of a choice. */
struct conflict {
    size_t first, second;
    bool has_diverged; /* See runs_have_diverged. Otherwise they overlap in part. */
};

/* Says, in a malloc'ed text, why two named inputs cannot both go in. */
char *conflict_describe(bool has_diverged, const char *first, const char *second);

/* Prefers several small sets to one large set of the same runs, since they can later be replaced
 * one by one. Returns false, and fills in the conflict, if it finds no choice. The scratch is a
 * heap_scratch, and is left as it was. */
bool run_cover(struct run_set *sets, size_t count, struct conflict *conflict,
               struct scratch *scratch);

#endif
