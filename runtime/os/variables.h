/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Reads the process's environment. A set-uid or set-gid program sees no variable at all.
 *
 * Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_OS_VARIABLES_H
#define ARCTALLY_RUNTIME_OS_VARIABLES_H

/* `list` is the process's own, which libc may not have published yet. Once start-up is over, pass
 * null: from then on libc's `environ` is the truth, even when it is null itself. */
void variables_use(char **list);

/* The present value, as getenv would give it. The text is the program's, so copy what must last. */
const char *variable_value(const char *name);

/* After a crash the environment may be overwritten. From now on it is probed before it is read. */
void variables_distrust_memory(void);

#endif
