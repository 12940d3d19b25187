/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Turns the ledger into the records of a .dyn. Async-signal-safe.
 *
 * Each fills in the summary, extras and tallies of `record`, in the ledger's scratch, and returns
 * false when memory has run out. `earlier` is the file's finished record. */
#ifndef ARCTALLY_RUNTIME_LEDGER_RECORD_H
#define ARCTALLY_RUNTIME_LEDGER_RECORD_H

#include "format/dyn.h"
#include "runtime/ledger/ledger.h"

/* After ledger_find_unwritten: `earlier`, and all that is unwritten. */
bool record_finished(struct dyn_record *record, const struct dyn_record *earlier,
                     struct ledger *ledger);

/* What a reader must add to the mapped shards to get the counts that are not yet written.
 * `unmapped` has, for each of the plugin's objects, the counts that lie in other shards. */
bool record_unwritten(struct dyn_record *record, const struct dyn_record *earlier,
                      struct ledger *ledger, const struct tally *unmapped);

/* The same for the counts of the whole run, as a leftover has them. */
bool record_whole_run(struct dyn_record *record, struct ledger *ledger,
                      const struct tally *unmapped);

#endif
