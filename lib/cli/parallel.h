/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs one function on several threads. */
#ifndef ARCTALLY_CLI_PARALLEL_H
#define ARCTALLY_CLI_PARALLEL_H

#include <stddef.h>

/* Calls `work` with each of the array's items, all at once if the system gives enough threads, and
 * returns when all have returned. The first item's runs on the caller's thread. */
void run_in_parallel(void *(*work)(void *item), void *items, size_t count, size_t item_size);

#endif
