/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Flush, reset and label, by each name that a program may know them. Any module's copy acts on all.
 */
#include "runtime/life/label.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"
#include "runtime/os/loaded.h"

#define EXPORTED __attribute__((visibility("default")))

static void flush(void)
{
    process_flush(ENDING_FLUSH, 0);
}

static void reset(void)
{
    process_reset();
}

static void label(const char *name)
{
    process_label(name);
}

EXPORTED void arctally_flush(void) __attribute__((alias("flush")));
EXPORTED void arctally_reset(void) __attribute__((alias("reset")));
EXPORTED void arctally_label(const char *name) __attribute__((alias("label")));

/* For arctally.h, whose own functions have the names above. */
EXPORTED void __arctally_flush(void) __attribute__((alias("flush")));
EXPORTED void __arctally_reset(void) __attribute__((alias("reset")));
EXPORTED void __arctally_label(const char *name) __attribute__((alias("label")));

#if defined ARCTALLY_SHARED || defined ARCTALLY_STATIC

/* A library's link hides these: see launcher/link/private.s. */
EXPORTED void __gcov_dump(void) __attribute__((alias("flush")));
EXPORTED void __gcov_reset(void) __attribute__((alias("reset")));

#else

static void call_own(const struct link_map *library, const char *name)
{
    const Elf64_Sym *symbol = loaded_find_symbol(library, name, NULL);
    if (symbol)
        ((void (*)(void))loaded_address(library, symbol))();
}

static void dump_library(const struct link_map *library)
{
    call_own(library, "__gcov_dump");
}

static void reset_library(const struct link_map *library)
{
    call_own(library, "__gcov_reset");
}

/* A library that was linked with libgcov has these two names as well, and calls them around an
 * exec. The loader gives it the executable's, so a call from outside our modules is passed on. */
static void pass_on(const void *caller, loaded_visitor *call)
{
    if (!registry_is_code(this_module.member.registry, (uintptr_t)caller, 1))
        loaded_visit_libraries(call);
}

EXPORTED void __gcov_dump(void);
EXPORTED void __gcov_reset(void);

void __gcov_dump(void)
{
    flush();
    pass_on(__builtin_return_address(0), dump_library);
}

void __gcov_reset(void)
{
    reset();
    pass_on(__builtin_return_address(0), reset_library);
}

#endif

/* Fills the common blocks of arctally.f90, which gfortran aligns for the widest vectors. */
EXPORTED _Alignas(64) void (*__arctally_requests[2])(void) = {flush, reset};
EXPORTED _Alignas(64) void (*__arctally_label_request)(const char *name) = label;
