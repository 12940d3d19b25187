/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Turns the ledger into the records of a spool's .dyn. Async-signal-safe.
 *
 * Both fill in the summary, extras and tallies of `record`, in the ledger's scratch, and return
 * false when memory has run out. `earlier` is the file's finished record. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_RECORD_H
#define ARCTALLY_RUNTIME_OUTPUT_RECORD_H

#include "format/dyn.h"
#include "runtime/output/ledger.h"

/* After ledger_find_owed: `earlier`, and all that is owed. */
bool record_finished(struct dyn_record *record, const struct dyn_record *earlier,
                     struct ledger *ledger);

/* What a reader must add to the mapped shards. */
bool record_live(struct dyn_record *record, const struct dyn_record *earlier,
                 struct ledger *ledger);

#endif
