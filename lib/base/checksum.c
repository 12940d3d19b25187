/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/checksum.h"

/* The fractions of the golden ratio and of the square root of 3. Both are odd. */
#define SPREAD UINT64_C(0x9e3779b97f4a7c15)
#define STIR UINT64_C(0xbb67ae8584caa73b)

enum { WORD = 8, STRIPE = 4 * WORD };

/* One-to-one in each argument, so a difference in one word can never cancel out. */
static inline uint64_t absorb(uint64_t state, uint64_t word)
{
    state += word * SPREAD;
    return (state << 29 | state >> 35) * STIR;
}

static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

uint64_t checksum_after(uint64_t earlier, struct span span)
{
    /* Four lanes, so that one multiplication need not wait for the last. */
    uint64_t a = 1, b = 2, c = 3, d = 4;
    size_t done = 0;
    for (; span.size - done >= STRIPE; done += STRIPE) {
        a = absorb(a, word_at(span.bytes + done));
        b = absorb(b, word_at(span.bytes + done + WORD));
        c = absorb(c, word_at(span.bytes + done + 2 * WORD));
        d = absorb(d, word_at(span.bytes + done + 3 * WORD));
    }
    uint64_t sum = absorb(absorb(absorb(absorb(absorb(earlier, span.size), a), b), c), d);

    for (; span.size - done >= WORD; done += WORD)
        sum = absorb(sum, word_at(span.bytes + done));
    uint64_t rest = 0;
    for (unsigned shift = 0; done < span.size; shift += 8)
        rest |= (uint64_t)span.bytes[done++] << shift;
    sum = absorb(sum, rest);
    return sum ^ sum >> 32;
}
