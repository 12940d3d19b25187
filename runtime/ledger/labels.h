/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps a module's log of labels (format/label_log.h) in memory.
 *
 * A cut compares each shard with a copy from the cut before, and notes the words that differ. It
 * derives nothing: that is left to whoever reads the log. Nothing is allocated before the first
 * cut. Async-signal-safe; each function needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_LEDGER_LABELS_H
#define ARCTALLY_RUNTIME_LEDGER_LABELS_H

#include "format/label_log.h"
#include "runtime/count/shard.h"

/* Start with zeros. */
struct labels {
    struct span log; /* Whole cuts only. Empty until the first. */

    struct scratch scratch;
    struct writer writer;
    struct shard_copy *copies; /* In the order of the shards, the newest first. */
    uint64_t numbered;         /* So many shards have appeared in the log. */

    /* Counters that combine by `or` show no difference when a bit is set again. So a cut moves
     * their bits to a shard that no thread counts in. Both are null in a module that has none. */
    const uint64_t *is_sum; /* For each counter: 0 if it holds bits. */
    struct shard *bits_so_far;
};

/* False when memory has run out. The log then ends with the last cut that succeeded. `passing` is
 * rewound. */
bool labels_cut(struct labels *labels, struct shards *shards, enum cut_cause cause,
                struct scratch *passing);

/* Forgets the log, and gives back its memory. */
void labels_release(struct labels *labels);

#endif
