/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the plugin's output and the runtime agree on. Any change here needs a new ABI number.
 *
 * An object file adds to three sections, which the linker gathers for each module:
 *
 *   arctally_objects   an abi_object for each source compiled, which leads to its table (table.h)
 *   arctally_units     an abi_unit for each block of counters, which leads to its layout (derive.h)
 *   arctally_counters  the counters. Each thread counts in a copy of this section, its shard. */
#ifndef ARCTALLY_FORMAT_ABI_H
#define ARCTALLY_FORMAT_ABI_H

#include <stdint.h>

#define ABI_OBJECTS_SECTION "arctally_objects"
#define ABI_UNITS_SECTION "arctally_units"
#define ABI_COUNTERS_SECTION "arctally_counters"

/* Tables and layouts. In .rodata they would spread the program's own constants over more pages. */
#define ABI_TABLES_SECTION ".arctally.tables"

/* Objects refer to these, so that the wrong runtime, or none, is a link error that explains itself.
 * Only the runtime for executables defines the second. */
#define ABI_VERSION_SYMBOL "__arctally_needs_runtime_abi_1"
#define ABI_EXECUTABLE_SYMBOL "__arctally_compile_with_fPIC_for_a_shared_library"

/* A hidden string: the `dir` argument. Empty unless some object was compiled with one. */
#define ABI_DIRECTORY_SYMBOL "__arctally_directory"
#define ABI_DIRECTORY_SECTION "arctally_directory" /* Holds it, where a stripped file keeps it. */

/* Added to a thread's offset, so that 0 can mean that it has none yet. */
#define ABI_ATTACHED (UINT64_C(1) << 63)

/* The system call that sets the base of %gs on x86-64. musl-gcc has no <asm/prctl.h>. */
enum { ABI_ARCH_PRCTL = 158, ABI_SET_GS = 0x1001, ABI_GET_GS = 0x1004 };

/* Each int32_t here is the distance from itself to what it names, so nothing needs relocating. */
struct abi_object {
    uint64_t id; /* The checksum of the table. Layouts name objects by it. */
    int32_t table;
    uint32_t table_size;
};

struct abi_unit {
    int32_t counters;
    uint32_t words;
    int32_t layout;
    uint32_t layout_size;
    uint32_t sites; /* How many abi_sites are among the words. */
    uint32_t flags;
};

enum { ABI_UNIT_USES_GS = 1 };

/* A top-N or indirect-call site in a shard. Compiled code does no more than
 *
 *     if (value != site->value) miss(site, value);
 *     site->total++;
 *
 * While a site has seen one value it needs no table. A sampled site is instead
 *
 *     if (--site->countdown < 0) sample(site, value);
 *
 * and a sample adds in advance for the calls that it will skip. */
struct abi_site {
    int64_t value;
    uint64_t total;
    int64_t table; /* The distance to its abi_values in the shard's pool, or 0. */
    uint32_t id;   /* Indirect calls, with no table: the profile id of `value`. */
    int32_t countdown;
};

enum { ABI_SITE_WORDS = 4, ABI_VALUES = 32, ABI_BUCKET_BITS = 6 };

/* A value's bucket is the top bits of its product with this. */
#define ABI_HASH UINT64_C(0x9e3779b97f4a7c15)

/* Profile ids have 31 bits and are never 0, which stands for a target that is not instrumented. */
#define ABI_ID_PENDING UINT32_MAX /* A PLT entry that was not bound yet. */

/* The count of the entry that holds site->value is kept as count - site->total + ABI_RUNNING. So
 * one store starts or ends a run, and a process can be killed between any two. */
#define ABI_RUNNING (UINT64_C(3) << 62)

struct abi_values {
    uint32_t used;    /* Entries. */
    uint32_t running; /* The entry that holds site->value. */
    /* One more entry takes the calls that libgcov would not count at all. */
    uint64_t counts[ABI_VALUES + 1];
    int64_t values[ABI_VALUES];
    uint32_t ids[ABI_VALUES];
    uint32_t buckets[1 << ABI_BUCKET_BITS]; /* For each hash, a bit for each entry that has it. */
};

/* The eight bytes before a function that may be called indirectly: this, then its profile id.
 * On x86-64 they decode as a no-op. */
#define ABI_TAG UINT32_C(0xd7841f0f)

#endif
