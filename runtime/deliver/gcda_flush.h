/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Adds the ledger's unwritten counts to each object's .gcda, and marks it written.
 *
 * Async-signal-safe; each needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_DELIVER_GCDA_FLUSH_H
#define ARCTALLY_RUNTIME_DELIVER_GCDA_FLUSH_H

#include "leftover/gcda_add.h"
#include "runtime/deliver/targets.h"

/* The caller fills in the first group, and zeroes the rest. */
struct gcda_flush {
    struct run *run;
    const struct targets *targets;
    enum delivery_stage stage;

    size_t done, written;
    int error; /* The first, and its file. */
    const char *failed_path;
    bool has_met_lock; /* Some file could not be locked. */
    bool has_replaced_build;
    struct gcda_adder adder;
};

/* Notes each step in the journal of the live file, whose record has the first `journalled` targets.
 * Returns an errno value, with nothing done, if the journal cannot be read. */
int gcda_flush_with_journal(struct gcda_flush *flush, size_t journalled);

void gcda_flush_without_journal(struct gcda_flush *flush);

/* Logs the failure. `leftover` is the file in which the counts wait, or null if they are in none.
 */
void gcda_flush_report(const struct gcda_flush *flush, const char *leftover);

#endif
