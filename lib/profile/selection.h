/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses inputs by who made them. */
#ifndef ARCTALLY_PROFILE_SELECTION_H
#define ARCTALLY_PROFILE_SELECTION_H

#include "cli/words.h"
#include "profile/row.h"

struct rank_range {
    int64_t first, last;
};

/* Start with zeros. A row must match one item of each list that is not empty. */
struct selection {
    struct words labels, hosts, jobs; /* Exact texts, or shell patterns. */
    struct rank_range *ranks;
    size_t rank_count;
};

/* Takes a list such as "0-3,8". */
bool selection_add_ranks(struct selection *selection, const char *list);

bool selection_matches(const struct selection *selection, const struct row *row);

bool selection_has_label(const struct selection *selection, const char *label);

void selection_free(struct selection *selection);

#endif
