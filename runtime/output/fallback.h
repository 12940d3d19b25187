/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* For direct mode: one .dyn that takes the counts of all the .gcda files that could not be locked.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_FALLBACK_H
#define ARCTALLY_RUNTIME_OUTPUT_FALLBACK_H

#include "format/dyn.h"
#include "runtime/output/ledger.h"

/* Start with {.ledger = ...}. */
struct fallback {
    struct ledger *ledger;
    size_t count;
    struct account **accounts;
    struct dyn_extra *extras;
    struct span *tallies;
    int cause; /* ENOLCK or ETIMEDOUT, for the first file. */
};

/* Returns 0 or ENOMEM. */
int fallback_add(struct fallback *fallback, struct account *account, const char *path, int cause);

/* If anything was added: writes the file beside the first .gcda, and says how to merge it. */
void fallback_write(struct fallback *fallback, enum ending ending, int detail);

#endif
