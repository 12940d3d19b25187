/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The dynamic symbols and relocations of the modules in this process, as the loader keeps them. */
#ifndef ARCTALLY_RUNTIME_OS_LOADED_H
#define ARCTALLY_RUNTIME_OS_LOADED_H

#include <link.h>
#include <stdbool.h>

typedef void loaded_visitor(const struct link_map *library);

/* For an executable: calls `visit` for each library, under a lock of the loader's. Since glibc 2.35
 * that includes the libraries of dlmopen. */
void loaded_visit_libraries(loaded_visitor *visit);

/* Returns the library's definition of `name` that follows `previous`, or with null its first. There
 * is one for each version. */
const Elf64_Sym *loaded_find_symbol(const struct link_map *library, const char *name,
                                    const Elf64_Sym *previous);

/* As dlsym, which a program may have mocked, and which would change what dlerror says. The first
 * looks in the executable, for a function that libraries find in place of libc's. The second looks
 * in the libraries, for a function that libc has. Both are async-signal-safe. */
void *loaded_find_export(const char *name);
void *loaded_find_next(const char *name);

static inline void *loaded_address(const struct link_map *library, const Elf64_Sym *symbol)
{
    return (void *)(library->l_addr + symbol->st_value);
}

/* Calls `visit` for each word of the library that a relocation fills with a symbol's address. */
void loaded_visit_references(const struct link_map *library,
                             void (*visit)(const struct link_map *library, void *const *word));

/* Changes an aligned word of the library, even a read-only one. Returns 0 or an errno value. Two
 * threads must not do this at once. */
int loaded_store(const struct link_map *library, const void *word, uint64_t value);

#endif
