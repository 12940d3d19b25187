/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out what one .gcda must become, so that it holds each run of the inputs exactly once.
 *
 * The file is the sum of some parts that its receipts list, and of whatever programs have added to
 * it themselves. The inputs offer more parts. The plan chooses, from all of these, parts that hold
 * each run once and in its latest version. apply.h then adds the chosen parts that the file lacks,
 * and takes out those that they replace. */
#ifndef ARCTALLY_DELIVERY_PLAN_H
#define ARCTALLY_DELIVERY_PLAN_H

#include "delivery/gcda_file.h"
#include "delivery/staging.h"
#include "profile/run_cover.h"

/* The counts of one run_set. */
struct part {
    struct source *source;      /* Null for one of the file's own receipts. */
    const struct object *build; /* Its table, if it has a source. */
    struct span left_out;       /* As in a receipt. */
    struct gcda_summary summary;
    struct extent counts;
};

struct plan {
    /* What would happen, for reports. */
    struct plan_outcome {
        bool has_stale;  /* Some counts are of a build that is not the current one. */
        bool is_written; /* The file changes, if only in its stamp or its receipts. */
        bool gains_runs;
        bool is_missing;  /* It gains runs, and had none. */
        bool is_replaced; /* It gains runs, and is of an older build. */
        bool is_damaged;
        bool is_restamped; /* It takes the stamp of a .gcno that was made again. */
    } outcome;
    char *problem; /* Why there is no plan: a malloc'ed message. */

    struct object build;  /* The current build's fullest table, with no counts. */
    bool keeps_stored;    /* The file is of that build. */
    struct run_set *sets; /* The delivered ones come first. */
    struct part *parts;   /* One for each set. */
    size_t count;
    struct receipts receipts;
    struct window staged;
    struct sum_memory *memory;
};

/* A damaged file counts as missing. The plan uses the file's scratch, and `memory`, which plan_free
 * rewinds. Returns false if there is a problem. End with plan_free in either case. */
bool plan_make(struct plan *plan, const struct staging *staging, const struct target *target,
               const struct gcda_file *file, struct sum_memory *memory);

/* The part's packed counts, which last until the next call. False if they cannot be read. */
bool plan_read_counts(struct plan *plan, const struct part *part, struct span *counts);

void plan_free(struct plan *plan);

#endif
