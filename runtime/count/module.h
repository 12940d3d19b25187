/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the linker gathered for this executable or shared library, and its counts so far.
 *
 * Async-signal-safe. Results live in the caller's scratch. */
#ifndef ARCTALLY_RUNTIME_COUNT_MODULE_H
#define ARCTALLY_RUNTIME_COUNT_MODULE_H

#include "counts/derive.h"

/* Objects that the plugin compiled, in link order. Those from stock GCC are not among them. */
size_t module_object_count(void);
uint64_t module_object_id(size_t index);
struct span module_object_table(size_t index);

size_t module_unit_count(void);
struct counter_unit module_unit(size_t index);

/* The counter section itself. */
uint64_t *module_counters(void);
size_t module_counter_words(void);

/* How many top-N and indirect-call sites the counters hold. */
size_t module_site_count(void);

/* Whether any code reaches its counters through %gs. */
bool module_uses_gs(void);

/* The `dir` argument that was compiled in, or null. */
const char *module_directory(void);

/* Derives a tally for each object from all shards, while threads count on. Null when memory has
 * run out. With `unmapped_only` it sees just the shards that are not in the backing file. */
struct tally *module_read(struct scratch *scratch, bool unmapped_only);

/* The same from a copy of one shard's memory. */
struct tally *module_read_copy(const uint64_t *copy, struct scratch *scratch);

/* Orders first runs, and goes on in a forked child. Threads add to it with no lock: a tie between
 * them means nothing. */
extern uint64_t module_clock __asm__("__arctally_clock");

/* For a reset: zeroes, in every shard, the counters that subtraction cannot take back. */
void module_clear_bits(void);

#endif
