/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Runs file operations so that the program's limits neither stop them nor hurt the program.
 *
 * Async-signal-safe. The caller has blocked signals. */
#ifndef ARCTALLY_RUNTIME_OS_LIMITS_H
#define ARCTALLY_RUNTIME_OS_LIMITS_H

#include <stdint.h>

/* That of `ulimit -f`, in bytes. The kernel refuses a write past it, even inside a file. */
uint64_t file_size_limit(void);

/* Returns what `job` does: 0 or an errno value. If that is EMFILE, the job is called once more, in
 * a helper process that shares our memory but has descriptors to spare, and must go on from where
 * it stopped. A SIGXFSZ that the job raises is taken back. */
int run_despite_limits(int (*job)(void *context), void *context);

#endif
