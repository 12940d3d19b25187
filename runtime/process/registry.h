/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The modules of this process that have our runtime. */
#ifndef ARCTALLY_RUNTIME_PROCESS_REGISTRY_H
#define ARCTALLY_RUNTIME_PROCESS_REGISTRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether these bytes lie in a readable, executable segment of any such module. Async-signal-safe,
 * lock-free, safe beside dlclose; it uses general registers only and preserves errno. */
bool registry_is_code(uintptr_t address, size_t size);

#endif
