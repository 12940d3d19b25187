/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes one row of all the .gcda files in a folder operand. */
#ifndef ARCTALLY_PROFILE_TREE_TOTAL_H
#define ARCTALLY_PROFILE_TREE_TOTAL_H

#include "profile/index.h"
#include "profile/row.h"

/* Start with zeros. */
struct tree_total {
    bool has_files;
    int64_t runs, work;
    struct run own;          /* As `tree` in a row. */
    struct run_list members; /* Each in its latest version. */
    struct index members_by_id;
};

/* Takes the row of a file, or of a part of the tree. The order makes no difference. */
void tree_total_add(struct tree_total *total, const struct row *row);

/* Returns its row, which lives in the heap_scratch, and frees the total. */
struct row tree_total_finish(struct tree_total *total, struct scratch *scratch);

#endif
