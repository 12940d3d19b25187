/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The shard in a parked .dyn, which one short process after another counts on in.
 *
 * It is read through the file and not through a mapping: a page fault costs more than a copy.
 * Functions return 0 or an errno value. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_PARKED_H
#define ARCTALLY_RUNTIME_OUTPUT_PARKED_H

#include "format/dyn.h"

/* Reads and checks the file. EBADMSG if it is damaged, or is not parked. `inheritance` gets the
 * shard's dyn_words, for parked_tallies. */
int parked_open(const char *path, struct dyn *dyn, struct span *inheritance,
                struct scratch *scratch);

/* Works out parking->seal. */
int parked_seal(int fd, const struct dyn_cells *cells, struct dyn_parking *parking,
                struct scratch *scratch);

/* A tally for each of the module's objects. Null when memory has run out. */
const struct tally *parked_tallies(struct span inheritance, struct scratch *scratch);

#endif
