/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where this process runs, and what tells its files from all others. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_ORIGIN_H
#define ARCTALLY_RUNTIME_OUTPUT_ORIGIN_H

#include "format/identity.h"

/* Notes the module's file and the time. Once, at start-up: this one is not async-signal-safe. */
void origin_start(void);

void origin_after_fork(void);

/* The texts are copied into the scratch. False when memory has run out. */
bool origin_identity(struct identity *identity, struct scratch *scratch);

/* Tells this module's tables and layouts from any other's. Never 0. */
uint64_t origin_build(void);

/* Unique even among processes with one pid, host name and clock. */
uint64_t origin_random(void);

/* Nanoseconds since 1970. */
int64_t origin_time(void);

#endif
