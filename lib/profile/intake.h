/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The way of one file into one thread's share of a sum. For load.c. */
#ifndef ARCTALLY_PROFILE_INTAKE_H
#define ARCTALLY_PROFILE_INTAKE_H

#include "profile/feed.h"
#include "profile/load.h"
#include "profile/reader.h"

/* The .gcda files of one folder operand make one row. */
struct tree_total {
    size_t operand;
    int64_t runs, work;
};

struct intake {
    const struct load *load;
    struct feed *feed;
    struct roster *roster;

    struct reader reader;
    struct profile profile;
    struct census census;
    struct tree_total *trees;
    size_t tree_count;
};

void intake_file(struct intake *intake, const struct walk_entry *entry);

#endif
