/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Reads a top-N or indirect-call site out of a shard, for derive.c. Async-signal-safe. */
#ifndef ARCTALLY_COUNTS_SITE_H
#define ARCTALLY_COUNTS_SITE_H

#include "counts/derivation.h"

/* Adds the site at `words` to the one at `word` of the tally, whose words must exist.
 * Sets derivation->error on failure. */
bool site_derive(struct derivation *derivation, const struct derive_shard *shard,
                 const uint64_t *words, struct tally *tally, uint32_t word);

#endif
