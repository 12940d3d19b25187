/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Who did the work: each MPI rank's part of a profile, in all and function by function.
 *
 * Work is the sum of the arc counters, which a .dpi keeps for each of its inputs. */
#ifndef ARCTALLY_REPORT_RANKS_H
#define ARCTALLY_REPORT_RANKS_H

#include "profile/contents.h"
#include "profile/profile.h"
#include "report/model/model.h"

#include <pthread.h>

/* Until ranks_finish, a function is known by its object and its position in that. */
struct portion {
    uint64_t path_hash;
    uint32_t function;
    int64_t work;
};

/* A rank, over all its runs; or, with a number of -1, the processes of one host that have none. */
struct rank {
    int64_t number;
    char *hosts; /* With commas between them. */
    int64_t runs, work;
    struct portion *portions; /* Sorted by function. */
    size_t portion_count, sorted_count;
};

/* Start with {.lock = PTHREAD_MUTEX_INITIALIZER}. */
struct ranks {
    struct rank *items; /* When finished: by number, with the hosts at the end. */
    size_t count;
    size_t numbered;   /* How many are ranks indeed. */
    bool has_portions; /* For all their work. */

    pthread_mutex_t lock;
    struct index by_key;
};

/* Notes a .dyn's work in each function. Thread-safe. */
void ranks_take(struct ranks *ranks, const struct contents *contents);

void ranks_finish(struct ranks *ranks, const struct profile *profile, const struct model *model);

int64_t rank_work_in(const struct rank *rank, uint32_t function);

/* The order of the items. */
int rank_compare(const struct rank *a, const struct rank *b);

/* They can be filled again. */
void ranks_clear(struct ranks *ranks);

#endif
