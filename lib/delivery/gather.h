/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the inputs of a merge in place into its staging area. Only delivery.c uses this. */
#ifndef ARCTALLY_DELIVERY_GATHER_H
#define ARCTALLY_DELIVERY_GATHER_H

#include "delivery/staging.h"
#include "profile/load.h"

struct gathering {
    /* The caller sets the policy, the operands and the options for output. */
    struct load load;
    struct staging *staging;
    size_t object_limit; /* As in struct delivery. */

    /* The results. In load.stats, each input that was staged counts as FATE_DELIVERED. */
    struct words old_temporaries;
    bool found_build_files;
    char *problem;
};

void gather_inputs(struct gathering *gathering);

#endif
