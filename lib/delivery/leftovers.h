/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the leftovers of runs with no spool, and adds them to their .gcda files, as the next run of
 * their programs would. */
#ifndef ARCTALLY_DELIVERY_LEFTOVERS_H
#define ARCTALLY_DELIVERY_LEFTOVERS_H

#include "cli/operands.h"
#include "cli/words.h"
#include "profile/index.h"
#include "profile/input_stats.h"

/* The caller fills in the first group, and zeroes the rest. */
struct leftover_delivery {
    bool is_preview; /* Nothing is written or removed. */
    bool is_quiet;
    bool skip_corrupt; /* A damaged leftover is set aside. */

    struct input_stats stats;
    size_t running;       /* Leftovers in the making, which were passed over. */
    size_t outdated;      /* Those that are of no use, since their program was rebuilt. */
    struct words written; /* The .gcda files, each once. */
    struct index written_by_path;
    bool has_failed; /* A .gcda could not be written, and there has been a message. */
};

/* Those that the operands name, those in and below folders, and those above with counts for them.
 */
void leftovers_deliver_operands(struct leftover_delivery *delivery,
                                const struct operands *operands);

/* Those of this user that have counts for the folder or below it, without a search below it. */
void leftovers_deliver_around(struct leftover_delivery *delivery, const char *folder);

/* Waits until what was written is on the disk. False, after a message, if that fails. */
bool leftovers_sync(const struct leftover_delivery *delivery);

void leftover_delivery_free(struct leftover_delivery *delivery);

#endif
