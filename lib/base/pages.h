/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Memory straight from the kernel. Async-signal-safe. */
#ifndef ARCTALLY_BASE_PAGES_H
#define ARCTALLY_BASE_PAGES_H

#include "base/scratch.h"

/* Zeroed private pages that cost nothing until they are touched, or null. */
void *pages_get(size_t size);
void pages_put(void *memory, size_t size);

/* struct scratch scratch = {.source = &pages_source}; */
extern const struct scratch_source pages_source;

#endif
