/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/loaded.h"

#include "base/system.h"
#include "runtime/os/machine.h"

#include <string.h>
#include <sys/mman.h>

/* struct r_debug_extended, which old headers lack. `next` is there from version 2. */
struct namespace
{
    struct r_debug debug;
    const struct namespace *next;
};

static uintptr_t dynamic_value(const Elf64_Dyn *entry, Elf64_Sxword tag)
{
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* glibc adds the library's base to these where it can write, and musl never does. */
static const void *dynamic_table(const struct link_map *library, Elf64_Sxword tag)
{
    uintptr_t address = dynamic_value(library->l_ld, tag);
    return (const void *)(address && address < library->l_addr ? address + library->l_addr
                                                               : address);
}

static const struct namespace *first_namespace(void)
{
#ifdef __GLIBC__
    const void *volatile debug = &_r_debug; /* The compiler is not to know its size. */
#else
    extern struct r_debug *_dl_debug_addr;
    const void *debug = _dl_debug_addr;
#endif
    return debug;
}

/* A signal handler may have interrupted dlclose, which unmaps a library before it unlists it. */
static const struct link_map *first_of(const struct namespace *space)
{
    return space->debug.r_state == RT_DELETE ? NULL : space->debug.r_map;
}

static int visit_all(struct dl_phdr_info *first, size_t size, void *visitor)
{
    (void)first, (void)size;
    const struct namespace *space = first_namespace();
    const struct link_map *executable = space->debug.r_map;
    for (; space; space = space->debug.r_version > 1 ? space->next : NULL)
        for (const struct link_map *library = first_of(space); library; library = library->l_next)
            if (library != executable && library->l_ld)
                ((loaded_visitor *)visitor)(library);
    return 1;
}

/* dl_iterate_phdr shows one namespace, but while it runs none of them gains or loses a library. */
void loaded_visit_libraries(loaded_visitor *visit)
{
    dl_iterate_phdr(visit_all, visit);
}

static uint32_t gnu_hash(const char *name)
{
    uint32_t hash = 5381;
    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    return hash;
}

static bool is_named(const struct link_map *library, const Elf64_Sym *symbol, const char *name)
{
    const char *names = dynamic_table(library, DT_STRTAB);
    return symbol->st_shndx != SHN_UNDEF && strcmp(names + symbol->st_name, name) == 0;
}

/* Few libraries have only the older kind of hash table. Its second word is the number of symbols.
 */
static const Elf64_Sym *search_all(const struct link_map *library, const char *name,
                                   const Elf64_Sym *previous)
{
    const uint32_t *table = dynamic_table(library, DT_HASH);
    const Elf64_Sym *symbols = dynamic_table(library, DT_SYMTAB);
    for (size_t i = previous ? (size_t)(previous - symbols) + 1 : 0; table && i < table[1]; i++)
        if (is_named(library, &symbols[i], name))
            return &symbols[i];
    return NULL;
}

/* The table is this header, a Bloom filter, each bucket's first symbol, and each symbol's hash. The
 * lowest bit of a hash marks a bucket's last symbol. */
const Elf64_Sym *loaded_find_symbol(const struct link_map *library, const char *name,
                                    const Elf64_Sym *previous)
{
    const struct {
        uint32_t buckets, first_symbol, filter_words, shift;
        uint64_t filter[];
    } *table = dynamic_table(library, DT_GNU_HASH);
    if (!table || !table->buckets)
        return search_all(library, name, previous);
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
    const uint32_t *hashes = buckets + table->buckets;

    uint32_t hash = gnu_hash(name);
    for (uint32_t i = buckets[hash % table->buckets]; i; i++) {
        uint32_t entry = hashes[i - table->first_symbol];
        if ((entry | 1) == (hash | 1)) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)dynamic_table(library, DT_SYMTAB) + i;
            if ((!previous || symbol > previous) && is_named(library, symbol, name))
                return symbol;
        }
        if (entry & 1)
            break;
    }
    return NULL;
}

static unsigned version_of(const struct link_map *library, const Elf64_Sym *symbol)
{
    const Elf64_Versym *versions = dynamic_table(library, DT_VERSYM);
    const Elf64_Sym *symbols = dynamic_table(library, DT_SYMTAB);
    return versions ? versions[symbol - symbols] : VER_NDX_GLOBAL;
}

/* Libraries ask for a version of libc's, which a definition with another version does not satisfy.
 */
void *loaded_find_export(const char *name)
{
    const struct link_map *executable = first_namespace()->debug.r_map;
    const Elf64_Sym *symbol = loaded_find_symbol(executable, name, NULL);
    bool is_found = symbol && version_of(executable, symbol) <= VER_NDX_GLOBAL;
    return is_found ? loaded_address(executable, symbol) : NULL;
}

/* The list starts with the libraries that are never unloaded, in the order of the search. */
void *loaded_find_next(const char *name)
{
    enum { OLD_VERSION = 0x8000 };
    for (const struct link_map *library = first_namespace()->debug.r_map;
         (library = library->l_next);) {
        for (const Elf64_Sym *symbol = NULL;
             (symbol = loaded_find_symbol(library, name, symbol));) {
            if (version_of(library, symbol) & OLD_VERSION)
                continue;
            void *address = loaded_address(library, symbol);
            bool is_indirect = ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
            return is_indirect ? ((void *(*)(void))address)() : address;
        }
    }
    return NULL;
}

void loaded_visit_references(const struct link_map *library,
                             void (*visit)(const struct link_map *library, void *const *word))
{
    static const unsigned char tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    for (size_t i = 0; i < 2; i++) {
        const Elf64_Rela *each = dynamic_table(library, tables[i][0]);
        for (size_t left = dynamic_value(library->l_ld, tables[i][1]) / sizeof *each; left--;
             each++)
            if (ELF64_R_SYM(each->r_info) && each->r_offset % sizeof(void *) == 0)
                visit(library, (void *const *)(library->l_addr + each->r_offset));
    }
}

/* What the loader left the page with. It protects only the whole pages of a RELRO segment. */
static int protection_of(const struct link_map *library, uintptr_t offset)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)library->l_addr;
    if (!machine_can_read(library->l_addr) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return PROT_NONE;
    const Elf64_Phdr *segment = (const Elf64_Phdr *)(library->l_addr + header->e_phoff);
    int protection = PROT_NONE;
    for (size_t left = header->e_phnum; left--; segment++) {
        uintptr_t end = segment->p_vaddr + segment->p_memsz;
        if (offset < segment->p_vaddr || offset >= end)
            continue;
        if (segment->p_type == PT_GNU_RELRO && offset < (end & -(uintptr_t)SMALLEST_PAGE))
            return PROT_READ;
        if (segment->p_type == PT_LOAD)
            protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                         (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

int loaded_store(const struct link_map *library, const void *word, uint64_t value)
{
    uintptr_t page = (uintptr_t)word & -(uintptr_t)SMALLEST_PAGE;
    int protection = protection_of(library, (uintptr_t)word - library->l_addr);
    if (protection == PROT_NONE)
        return EFAULT;
    int error = system_error(SYSTEM(mprotect, page, SMALLEST_PAGE, protection | PROT_WRITE));
    if (error)
        return error;
    __atomic_store_n((uint64_t *)word, value, __ATOMIC_RELEASE);
    SYSTEM(mprotect, page, SMALLEST_PAGE, protection);
    return 0;
}
