/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps the program alive when a page of its live file cannot be had: the file was cut short, or
 * the disk has no block for it. The page moves to private memory, with what can be read of it.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_LIVE_RESCUE_H
#define ARCTALLY_RUNTIME_LIVE_RESCUE_H

#include "runtime/live/file.h"

/* For SIGBUS, on any thread and with no lock. False if the address is not in a file of ours. */
bool live_rescue_page(struct live_file *live, uintptr_t address);

/* Before the shards are read, which may be with SIGBUS blocked: rescues the pages that are gone,
 * and returns whether the file still has all its cells. It needs the registry's lock. */
bool live_check(struct live_file *live);

#endif
