/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the linker gathered for this executable or shared library. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_MODULES_SECTIONS_H
#define ARCTALLY_RUNTIME_MODULES_SECTIONS_H

#include "format/manifest.h"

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

/* The objects and units as one structure, with no id. False when memory has run out. */
bool module_manifest(struct manifest *manifest, struct scratch *scratch);

/* Tells this module's tables and layouts from any other's. Never 0. `linker_id` may be empty. */
uint64_t module_build_id(struct span linker_id);

/* Orders first runs, and goes on in a forked child. Threads add to it with no lock: a tie between
 * them means nothing. */
extern uint64_t module_clock __asm__("__arctally_clock");

#endif
