/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The structures by which an object from stock GCC describes its counters to libgcov. */
#ifndef ARCTALLY_FORMAT_GCOV_INFO_H
#define ARCTALLY_FORMAT_GCOV_INFO_H

#include <stdint.h>

struct gcov_counters {
    uint32_t count;
    int64_t *values;
};

struct gcov_function {
    const struct gcov_info *owner;
    uint32_t ident, lineno_checksum, cfg_checksum;
    struct gcov_counters counters[]; /* One for each kind that the object has. */
};

struct gcov_info {
    uint32_t version;
    struct gcov_info *next; /* Left to the runtime. */
    uint32_t stamp;
    uint32_t checksum; /* Padding in GCC 11. */
    const char *gcda_path;
    /* One for each kind that this GCC knows, null if the object lacks it. gcov_functions follows.
     */
    void (*merge[])(int64_t *, unsigned);
};

struct gcov_functions {
    uint32_t count;
    const struct gcov_function *const *each;
};

#endif
