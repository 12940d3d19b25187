/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Starts each child that has memory of its own from zero, however it was made. */
#ifndef ARCTALLY_RUNTIME_ENTRY_FORKS_H
#define ARCTALLY_RUNTIME_ENTRY_FORKS_H

/* Before any other fork handler is registered, so that ours is the first to run in a child. */
void forks_start(void);

/* First of all in a child that has memory of its own. */
void forks_begin_child(void);

#endif
