/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Gives each thread a shard, and a stack on which a stack overflow can be handled. */
#ifndef ARCTALLY_RUNTIME_ENTRY_THREADS_H
#define ARCTALLY_RUNTIME_ENTRY_THREADS_H

#include <stdbool.h>

/* Says so if threads were made and the link has kept some of them from our hook. */
void threads_check_hook(void);

#endif
