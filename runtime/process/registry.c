/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/process/registry.h"

#include "base/pages.h"
#include "runtime/process/machine.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

#define NOTE_OWNER "arctally"
#define TEXT(macro) TEXT_OF(macro)
#define TEXT_OF(value) #value

struct member member;

struct note {
    ElfW(Nhdr) header;
    char owner[12];
    int32_t member; /* The distance from this field. */
};

/* clang-format off */
__asm__(".pushsection .note.arctally, \"a\", %note\n"
        ".balign 4\n"
        "own_note:\n"
        "    .long 9, 4, " TEXT(REGISTRY_VERSION) "\n"
        "    .asciz \"" NOTE_OWNER "\"\n"
        "    .balign 4\n"
        "    .long member - .\n"
        ".popsection");
/* clang-format on */
extern const struct note own_note __attribute__((visibility("hidden")));

static struct dl_phdr_info own_module;

/* A search, since mold puts notes of different alignments in one segment, which no walk can follow.
 */
static struct member *member_in_notes(uintptr_t at, const ElfW(Phdr) * segment)
{
    uintptr_t end = at + segment->p_memsz;
    for (; at + sizeof(struct note) <= end; at += _Alignof(struct note)) {
        const struct note *note = (const struct note *)at;
        if (note->header.n_namesz == own_note.header.n_namesz &&
            memcmp(note, &own_note, offsetof(struct note, member)) == 0)
            return (struct member *)((uintptr_t)&note->member + (uintptr_t)(intptr_t)note->member);
    }
    return NULL;
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *result)
{
    struct registry **found = result;
    (void)size;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr;
         segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (uintptr_t)&member - start < segment->p_memsz) {
            own_module.dlpi_addr = module->dlpi_addr;
            own_module.dlpi_phdr = module->dlpi_phdr;
            own_module.dlpi_phnum = module->dlpi_phnum;
        } else if (segment->p_type == PT_NOTE && !*found) {
            const struct member *other = member_in_notes(start, segment);
            *found = other ? other->registry : NULL;
        }
    }
    return *found && own_module.dlpi_phdr;
}

/* It may outlive the module that makes it. */
static struct registry *make_registry(void)
{
    struct registry *registry = pages_get(sizeof *registry);
    if (registry) {
        registry->pid = getpid();
        machine_announce_stack(registry->stack, sizeof registry->stack);
    }
    return registry;
}

bool registry_find(void)
{
    struct registry *found = NULL;
    dl_iterate_phdr(visit_module, &found);
    member.registry = found ? found : make_registry();
    return member.registry != NULL;
}

/* A segment is its first page and the number of its pages. No machine has smaller pages. */
enum { PAGE_BITS = 12, LENGTH_BITS = 24 };

static uint64_t pack_segment(const ElfW(Phdr) * segment)
{
    uintptr_t start = own_module.dlpi_addr + segment->p_vaddr;
    uint64_t first = start >> PAGE_BITS, last = (start + segment->p_memsz - 1) >> PAGE_BITS;
    return first << LENGTH_BITS | (last - first + 1);
}

/* With all places taken, calls into the module count as calls to uninstrumented code. */
static void replace_segment(struct registry *registry, uint64_t before, uint64_t after)
{
    for (uint32_t i = 0; i < REGISTRY_SEGMENTS; i++) {
        if (registry->segments[i] != before)
            continue;
        __atomic_store_n(&registry->segments[i], after, __ATOMIC_RELAXED);
        if (i >= registry->segment_count)
            __atomic_store_n(&registry->segment_count, i + 1, __ATOMIC_RELEASE);
        return;
    }
}

static void list_own_code(bool listed)
{
    for (size_t i = 0; i < own_module.dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &own_module.dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !segment->p_memsz || (~segment->p_flags & (PF_R | PF_X)))
            continue;
        uint64_t packed = pack_segment(segment);
        replace_segment(member.registry, listed ? 0 : packed, listed ? packed : 0);
    }
}

bool registry_is_code(uintptr_t address, size_t size)
{
    const struct registry *registry = member.registry;
    if (!registry)
        return false;
    uint32_t count = __atomic_load_n(&registry->segment_count, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t packed = __atomic_load_n(&registry->segments[i], __ATOMIC_RELAXED);
        uint64_t offset = address - (packed >> LENGTH_BITS << PAGE_BITS);
        uint64_t length = (packed & ((1 << LENGTH_BITS) - 1)) << PAGE_BITS;
        if (offset < length && size <= length - offset)
            return true;
    }
    return false;
}

static struct member **link_to(const struct member *target)
{
    struct member **link = &member.registry->members;
    while (*link != target)
        link = &(*link)->next;
    return link;
}

/* The list changes by one store, since another thread may fork at any moment. */
void registry_join(void)
{
    list_own_code(true);
    __atomic_store_n(link_to(NULL), &member, __ATOMIC_RELEASE);
}

void registry_leave(void)
{
    __atomic_store_n(link_to(&member), member.next, __ATOMIC_RELEASE);
    list_own_code(false);
    member.registry = NULL;
}
