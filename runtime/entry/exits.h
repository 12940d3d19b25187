/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Flushes at each kind of exit, after the last of the program's code. */
#ifndef ARCTALLY_RUNTIME_ENTRY_EXITS_H
#define ARCTALLY_RUNTIME_ENTRY_EXITS_H

/* Before any other exit handler is registered, so that ours is the last to run. */
void exits_start(void);

#endif
