/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Indirect-call sites remember addresses, at which another process may have other functions. */
#ifndef ARCTALLY_RUNTIME_COUNT_VALUES_H
#define ARCTALLY_RUNTIME_COUNT_VALUES_H

#include <stdbool.h>

/* Leaves only profile ids in the sites, which no thread may be using. False, with nothing changed,
 * if too many sites were used, or if an address has no id yet. Async-signal-safe. */
bool values_forget_addresses(void);

/* All sites are zero again. */
void values_after_fork(void);

#endif
