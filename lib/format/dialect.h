/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What .gcda and .gcno files share: a header, then records, in a dialect that GCC's version
 * decides.
 *
 * Nothing else knows how the versions differ. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_DIALECT_H
#define ARCTALLY_FORMAT_DIALECT_H

#include "base/cursor.h"

enum { OLDEST_GCC = 11 };

#define GCDA_MAGIC UINT32_C(0x67636461)
#define GCNO_MAGIC UINT32_C(0x67636e6f)

#define TAG_FUNCTION UINT32_C(0x01000000)
#define TAG_BLOCKS UINT32_C(0x01410000)
#define TAG_ARCS UINT32_C(0x01430000)
#define TAG_LINES UINT32_C(0x01450000)
#define TAG_CONDITIONS UINT32_C(0x01470000)
#define TAG_PATHS UINT32_C(0x01490000)
#define TAG_SUMMARY UINT32_C(0xa1000000)
#define TAG_COUNTERS(kind) (UINT32_C(0x01a10000) + ((uint32_t)(kind) << 17))

struct dialect {
    unsigned major, minor; /* Of GCC. */
    unsigned kinds;        /* How many counter kinds it has. */
    unsigned length_unit;  /* The bytes that a length of 1 stands for, in records and strings. */
    bool has_checksum;     /* In the header, and in gcov_info. */
};

/* False if the word is no version, or is older than OLDEST_GCC. A GCC newer than any we know is
 * taken to write as the newest does; if it does not, its records will be refused. */
bool dialect_of(uint32_t version, struct dialect *dialect);

enum { VERSION_TEXT_SIZE = 5 };

/* The four letters of a version, such as "B22*". */
static inline const char *gcov_version_text(uint32_t version, char text[VERSION_TEXT_SIZE])
{
    for (int i = 0; i < VERSION_TEXT_SIZE; i++, version <<= 8)
        text[i] = (char)(version >> 24);
    return text;
}

struct gcov_header {
    uint32_t version, stamp, checksum; /* The last is 0 where the dialect has none. */
    struct dialect dialect;
    bool big_endian;
};

bool gcov_has_magic(struct span file, uint32_t magic);

/* Also sets the cursor's byte order. */
bool gcov_read_header(struct cursor *cursor, uint32_t magic, struct gcov_header *header);

struct gcov_record {
    size_t offset; /* Of its tag. */
    uint32_t tag;
    size_t size;   /* In bytes, as declared. */
    bool all_zero; /* It declares `size` bytes of zeros, and has no body. */
    struct cursor body;
};

/* False on damage, and after the zero word that closes a .gcda. */
bool gcov_read_record(struct cursor *cursor, const struct dialect *dialect,
                      struct gcov_record *record);

/* The counter_kind that a tag stands for, or a number not below dialect->kinds. */
static inline uint32_t gcov_tag_kind(uint32_t tag)
{
    uint32_t distance = tag - TAG_COUNTERS(0);
    return distance % (1U << 17) ? UINT32_MAX : distance >> 17;
}

/* Null for the string of length 0, which ends a list, and on damage. */
const char *gcov_read_string(struct cursor *cursor, const struct dialect *dialect);

/* The low word comes first, in either byte order. The caller has checked that it is there. */
static inline int64_t gcov_counter_at(const uint8_t *bytes, bool big_endian)
{
    uint64_t bits;
    __builtin_memcpy(&bits, bytes, sizeof bits);
    if (big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        bits = __builtin_bswap64(bits);
    return (int64_t)(big_endian ? bits << 32 | bits >> 32 : bits);
}

static inline int64_t gcov_read_counter(struct cursor *cursor)
{
    struct span span = cursor_span(cursor, sizeof(int64_t));
    return span.size ? gcov_counter_at(span.bytes, cursor->big_endian) : 0;
}

#endif
