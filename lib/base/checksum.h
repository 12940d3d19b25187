/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The checksum of every stored format, and the id of a table. It must never change.
 *
 * Damage within one aligned group of eight bytes always changes it, and other damage does but for
 * chance. It is no defence against forgery. The same on every machine. Async-signal-safe. */
#ifndef ARCTALLY_BASE_CHECKSUM_H
#define ARCTALLY_BASE_CHECKSUM_H

#include "base/cursor.h"

/* Covers several pieces, when each call is given the result of the one before. */
uint64_t checksum_after(uint64_t earlier, struct span span);

static inline uint64_t checksum(struct span span)
{
    return checksum_after(0, span);
}

/* Covers a number in this machine's byte order. */
static inline uint64_t checksum_number(uint64_t earlier, uint64_t number)
{
    struct span bytes = {(const uint8_t *)&number, sizeof number};
    return checksum_after(earlier, bytes);
}

#endif
