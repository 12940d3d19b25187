/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Direct mode: adds what is owed to each object's .gcda. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_DIRECT_H
#define ARCTALLY_RUNTIME_OUTPUT_DIRECT_H

#include "format/identity.h"
#include "runtime/output/ledger.h"

/* What cannot be locked goes into a .dyn, which records the ending. Failures go to the log, but for
 * the ledger's running out of memory: then this returns false. */
bool direct_flush(struct ledger *ledger, enum ending ending, int detail);

#endif
