/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The objects of this module that stock GCC compiled.
 *
 * Each announces itself from a constructor of priority 100, after the module has started, so the
 * list may be longer at each call. It never shrinks, and an index stays valid. Their counters are
 * GCC's own arrays: shared by all threads, and never part of a shard or of a mapped file. They are
 * zeroed in a forked child. Async-signal-safe; call these with the registry's lock held. */
#ifndef ARCTALLY_RUNTIME_STOCK_OBJECTS_H
#define ARCTALLY_RUNTIME_STOCK_OBJECTS_H

#include "base/cursor.h"
#include "format/tally.h"

struct stock_object {
    struct span table; /* With no graphs or notes. Valid until the module is unloaded. */
    uint64_t id;       /* The checksum of the table. */
};

size_t stock_object_count(void);

/* The table is made on first use. False when memory has run out. */
bool stock_object(size_t index, struct stock_object *object);

/* The counts so far, as a normal tally with its shape set. False when memory has run out. */
bool stock_read(size_t index, struct tally *tally, struct scratch *scratch);

/* For a reset: zeroes the counters that subtraction cannot take back. */
void stock_clear_bits(void);

/* In a forked child: zeroes all counters. */
void stock_after_fork(void);

/* After the last flush: gives back the tables. The lists of values, which code that still runs
 * would write to, go to `release`. */
void stock_stop(void (*release)(void *memory, size_t size));

#endif
