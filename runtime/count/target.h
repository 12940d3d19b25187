/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Which function an indirect call is about to reach. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_COUNT_TARGET_H
#define ARCTALLY_RUNTIME_COUNT_TARGET_H

#include <stdint.h>

/* Its profile id, ABI_ID_PENDING, or 0 if we did not instrument it. Any address may be given. */
uint32_t target_id(uintptr_t address);

#endif
