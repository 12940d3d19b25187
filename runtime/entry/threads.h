/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Gives each thread a shard, and a stack on which a stack overflow can be handled. */
#ifndef ARCTALLY_RUNTIME_ENTRY_THREADS_H
#define ARCTALLY_RUNTIME_ENTRY_THREADS_H

#include "runtime/entry/hooks.h"

/* Gives the calling thread, which is new, a shard and a stack for signals. */
void threads_adopt(void);

/* hook_pthread_create, under a name that the program's own definition does not take over. */
hook_type_pthread_create own_pthread_create;

#endif
