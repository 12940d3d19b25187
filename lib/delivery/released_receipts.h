/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the receipts of the first release, which kept them beside the inputs, in .merge/.
 *
 * They say what each input has delivered to each path, and nothing of the file that took it. So
 * they are believed only for a .gcda that is as old as they are: one that was made with no epoch,
 * and has at least the counts that they list. Nothing writes them any more. If a merge was
 * interrupted, its next receipts hold for the .gcda files that bear its mark, and the older ones
 * for the rest. */
#ifndef ARCTALLY_DELIVERY_RELEASED_RECEIPTS_H
#define ARCTALLY_DELIVERY_RELEASED_RECEIPTS_H

#include "delivery/staging.h"
#include "profile/contents.h"

#define RELEASED_RECEIPTS_MAGIC "\211arcRCP\n"

/* Start with {.lock = PTHREAD_MUTEX_INITIALIZER}. */
struct released_receipts {
    pthread_mutex_t lock;
    struct receipt_folder *folders; /* Those that have receipts. */
    size_t count;
    struct index by_name; /* From any folder that was looked at, to one of those plus one, or 0. */
    char *damage;         /* A message about the first file that could not be read. */
};

/* Stages the receipts of an input that has these runs, if it has any. Thread-safe. */
void released_receipts_stage(struct released_receipts *released, const struct contents *contents,
                             struct run_list runs, struct staging *staging,
                             struct scratch *scratch);

void released_receipts_free(struct released_receipts *released);

#endif
