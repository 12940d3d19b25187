/* SPDX-License-Identifier: GPL-3.0-or-later */
/* As merging/keep_labels.h, where each rank maps the labels of its own share. */
#ifndef ARCTALLY_MPI_LABELS_H
#define ARCTALLY_MPI_LABELS_H

#include "merging/keep_labels.h"
#include "mpi/share.h"

/* Every rank calls it, when rank 0's load has the whole sum. False on rank 0, after a message, on
 * failure. */
bool gather_labels(struct world world, const struct options *options, const struct share *shares,
                   struct load *load, struct scratch *scratch);

#endif
