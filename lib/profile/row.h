/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a profile remembers of one input: a .dyn, a single .gcda, or a tree of .gcda files. */
#ifndef ARCTALLY_PROFILE_ROW_H
#define ARCTALLY_PROFILE_ROW_H

#include "cli/json.h"
#include "format/identity.h"
#include "profile/runs.h"

struct row {
    uint64_t id; /* Of the .dyn. With 0, nothing is known of its identity. */
    struct identity identity;
    bool sealed;  /* No process was still counting in it, or had been killed. */
    int64_t runs; /* The most that any of its objects had. */
    int64_t work; /* The sum of its arc counters, before any weight or exclusion. */
    /* Encoded by run_write: the files that went into a compacted .dyn, those that merges have added
     * to a tree, or the labels of a share. Empty for a plain .dyn, which is a run itself. */
    struct span members;
    /* Stands for what programs have added to a tree themselves. Its id is 0 if that is nothing. */
    struct run tree;
    bool is_share; /* It is only some labels of a .dyn: see label_share.h. */
};

/* All the runs of these rows, sorted. The scratch is a heap_scratch. */
struct run_list rows_list_runs(const struct row *rows, size_t count, struct scratch *scratch);

/* For .gcda files. */
struct row row_anonymous(void);

/* Shares the texts that are the same in `earlier`, which may be null. */
struct row row_copy(const struct row *row, const struct row *earlier, struct scratch *scratch);

/* Orders by job, step, rank, host, label and start, and then by all the rest. */
int row_compare(const struct row *a, const struct row *b);

/* "exit", "signal" and so on. */
const char *row_ending_name(const struct row *row);

/* As an item of an array. */
void row_put_json(struct json *json, const struct row *row);

#endif
