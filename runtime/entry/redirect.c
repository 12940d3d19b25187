/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/redirect.h"

#include "runtime/entry/hooks.h"
#include "runtime/entry/threads.h"
#include "runtime/modules/sections.h"
#include "runtime/os/loaded.h"
#include "runtime/os/log.h"

#include <dlfcn.h>
#include <string.h>
#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

#if !HAS_THUNKS

void redirect_start(void)
{
}

#else

#define NAME_AND_HANDLER(type, name, parameters) {#name, via_##name},
static const struct {
    char name[16];
    void *handler;
} functions[] = {HOOKED_VIA(NAME_AND_HANDLER)};

static void store(const struct link_map *library, const void *word, uintptr_t value)
{
    int error = loaded_store(library, word, value);
    if (error)
        log_error(error,
                  "threads may lose counts, since %s cannot be changed in memory: %m; compile "
                  "the program with --addressing=tls",
                  library->l_name);
}

static void redirect_definitions(const struct link_map *library)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        for (const Elf64_Sym *symbol = NULL;
             (symbol = loaded_find_symbol(library, functions[i].name, symbol));) {
            if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
                continue;
            void *original = loaded_address(library, symbol);
            void *thunk = thunk_for(functions[i].handler, original);
            if (thunk != original)
                store(library, &symbol->st_value, (uintptr_t)thunk - library->l_addr);
        }
    }
}

static void redirect_reference(const struct link_map *library, void *const *word)
{
    void *thunk = thunk_of(*word);
    if (thunk)
        store(library, word, (uintptr_t)thunk);
}

static void redirect_references(const struct link_map *library)
{
    loaded_visit_references(library, redirect_reference);
}

#ifdef __GLIBC__
static bool is_glibc_at_least(int minor)
{
    const char *version = gnu_get_libc_version();
    return version[0] > '2' || (version[2] - '0') * 10 + version[3] - '0' >= minor;
}
#endif

/* From 2.34 glibc makes its threads by an internal call. A program that was built for an older one
 * has no hooks on the functions that lead there. */
static bool lacks_hooks_for_this_libc(void)
{
#if defined __GLIBC__ && GLIBC_MINOR < 34
    return is_glibc_at_least(34);
#else
    return false;
#endif
}

void redirect_start(void)
{
    bool sees_threads = loaded_find_export("pthread_create") == (void *)own_pthread_create;
    if (!module_uses_gs() || (sees_threads && !lacks_hooks_for_this_libc()))
        return;
    loaded_visit_libraries(redirect_definitions);
    loaded_visit_libraries(redirect_references); /* What the loader has bound already. */
}

#ifdef __GLIBC__

/* dlmopen loads another libc, and runs constructors before it returns. To get between the two, one
 * of the loader's variables, which only libc refers to, is turned into an indirect function. The
 * loader then calls this for the variable's address while it relocates the new libc: when all the
 * new libraries are mapped, and before those that need libc are bound. */
#define TRIPWIRE "_dl_argv"
static void *tripwire_variable;

static void *resolve_tripwire(void)
{
    loaded_visit_libraries(redirect_definitions);
    return tripwire_variable;
}

static void set_tripwire(const struct link_map *library)
{
    const Elf64_Sym *symbol =
        tripwire_variable ? NULL : loaded_find_symbol(library, TRIPWIRE, NULL);
    if (!symbol)
        return;
    Elf64_Sym changed = *symbol;
    changed.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_GNU_IFUNC);
    uint64_t first_word;
    memcpy(&first_word, &changed, sizeof first_word);
    if (loaded_store(library, symbol, first_word) != 0)
        return;
    tripwire_variable = loaded_address(library, symbol);
    store(library, &symbol->st_value, (uintptr_t)resolve_tripwire - library->l_addr);
}

/* Such a handle makes dlsym find libc's own functions. */
static bool names_libc(const char *path)
{
    static const char names[][16] = {"libc.so.6", "libpthread.so.0", "librt.so.1"};
    for (size_t i = 0; path && i < sizeof names / sizeof *names; i++)
        if (strcmp(path, names[i]) == 0)
            return true;
    return false;
}

/* The loader takes the search path, $ORIGIN and the namespace from its caller, whom it knows by the
 * return address. So these two must end in a jump, and leave no frame. */
void *hook_dlopen(const char *path, int flags)
{
    if (((flags & RTLD_DEEPBIND) || names_libc(path)) && module_uses_gs())
        loaded_visit_libraries(redirect_definitions);
    return NEXT(dlopen)(path, flags);
}

void *via_dlmopen(long space, const char *path, int flags, thunk_target next)
{
    if (module_uses_gs() && (space != LM_ID_BASE || (flags & RTLD_DEEPBIND)))
        loaded_visit_libraries(space == LM_ID_BASE ? redirect_definitions : set_tripwire);
    if (module_uses_gs() && space != LM_ID_BASE && !(tripwire_variable && is_glibc_at_least(35)))
        log_warning(0, "threads that a library of dlmopen makes may lose counts with this libc; "
                       "compile the program with --addressing=tls");
    return TARGET(dlmopen, next)(space, path, flags);
}

HOOK_VIA(void *, dlmopen, (long a, const char *b, int c), a, b, c)

#endif
#endif
