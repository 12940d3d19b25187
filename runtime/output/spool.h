/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Spool mode: counts live in a .dyn, which is sealed and given back when the process ends.
 *
 * Async-signal-safe; each function needs the registry's lock. Failures go to the log. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_SPOOL_H
#define ARCTALLY_RUNTIME_OUTPUT_SPOOL_H

#include "format/identity.h"
#include "runtime/output/ledger.h"

/* Starts the shards too. */
void spool_start(void);

/* After shards_after_fork. */
void spool_after_fork(void);

/* The short way to end, with no ledger: leaves the counters in the file for the next process. False
 * if this process must flush instead. */
bool spool_park(enum ending ending, int detail);

/* The ledger's memory may run out, and then these return false. The first is for each opening. */
bool spool_declare_inheritance(struct ledger *ledger);
bool spool_flush(struct ledger *ledger, enum ending ending, int detail);

/* Brings the file into line with the ledger, after a reset or a flush that expected the end. With
 * `may_reopen`, it takes a file again if it had given one back. */
void spool_update(struct ledger *ledger, bool may_reopen);

void spool_stop(void);

#endif
