/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Flush and reset, by each name that a program may know them. Any module's copy acts on all. */
#include "runtime/life/process.h"

#define EXPORTED __attribute__((visibility("default")))

static void flush(void)
{
    process_flush(ENDING_FLUSH, 0);
}

static void reset(void)
{
    process_reset();
}

EXPORTED void arctally_flush(void) __attribute__((alias("flush")));
EXPORTED void arctally_reset(void) __attribute__((alias("reset")));

/* For arctally.h, whose own functions have the names above. */
EXPORTED void __arctally_flush(void) __attribute__((alias("flush")));
EXPORTED void __arctally_reset(void) __attribute__((alias("reset")));

EXPORTED void __gcov_dump(void) __attribute__((alias("flush")));
EXPORTED void __gcov_reset(void) __attribute__((alias("reset")));

/* Fills the common block of arctally.f90, which gfortran aligns for the widest vectors. */
EXPORTED _Alignas(64) void (*__arctally_requests[2])(void) = {flush, reset};
