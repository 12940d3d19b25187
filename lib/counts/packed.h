/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A tally as files store it: only what is not zero. An empty tally takes no bytes.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_PACKED_H
#define ARCTALLY_COUNTS_PACKED_H

#include "base/writer.h"
#include "counts/combine.h"

/* The tally is normal. Equal tallies give equal bytes. */
void packed_write(struct writer *writer, const struct tally *tally);

/* Writes the sum of a packed tally and a normal one of its shape, with no need to unpack the first.
 * False on damage, or if memory ran out. */
bool packed_write_sum(struct writer *writer, struct span packed, const struct tally *tally);

/* Adds the packed tally that fills the rest of the cursor to a normal tally of the same shape, as
 * tally_add would. False on damage, or if memory ran out; part may then have been added. */
bool packed_add(struct cursor *cursor, struct tally *into, struct scratch *scratch);

/* Checks it against a shape, so that packed_add can then fail only for lack of memory. */
bool packed_check(struct cursor *cursor, const struct tally_shape *shape);

/* The sum of the arc counters in a checked one. */
int64_t packed_sum_arcs(struct span packed, const struct tally_shape *shape);

#endif
