/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/modules/registry.h"

#include "base/number.h"
#include "base/pages.h"
#include "base/system.h"

#include <string.h>
#include <sys/auxv.h>

struct note {
    ElfW(Nhdr) header;
    char owner[12];
    int32_t member; /* The distance from this field. */
};

extern const struct note registry_note __attribute__((visibility("hidden")));

/* A search, since mold puts notes of different alignments in one segment, which no walk can follow.
 */
static struct member *member_in_notes(struct span notes)
{
    for (size_t at = 0; at + sizeof(struct note) <= notes.size; at += _Alignof(struct note)) {
        const struct note *note = (const struct note *)(notes.bytes + at);
        if (note->header.n_namesz == registry_note.header.n_namesz &&
            memcmp(note, &registry_note, offsetof(struct note, member)) == 0)
            return (struct member *)((uintptr_t)&note->member + (uintptr_t)(intptr_t)note->member);
    }
    return NULL;
}

static struct span build_id_in_notes(struct span notes, size_t alignment)
{
    struct cursor cursor = cursor_over(notes);
    cursor.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    while (cursor_left(&cursor)) {
        uint32_t name_size = cursor_u32(&cursor), size = cursor_u32(&cursor);
        uint32_t type = cursor_u32(&cursor);
        struct span name = cursor_span(&cursor, name_size);
        cursor_span(&cursor, -cursor_offset(&cursor) % alignment);
        struct span body = cursor_span(&cursor, size);
        if (type == NT_GNU_BUILD_ID && name.size == sizeof ELF_NOTE_GNU &&
            memcmp(name.bytes, ELF_NOTE_GNU, name.size) == 0)
            return body;
        cursor_span(&cursor, -cursor_offset(&cursor) % alignment);
    }
    return (struct span){0};
}

static bool holds_address(const struct dl_phdr_info *module, const void *address)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

uint64_t loaded_file_offset(const struct loaded_file *file, const void *address)
{
    for (size_t i = 0; i < file->segment_count; i++) {
        const ElfW(Phdr) *segment = &file->segments[i];
        uintptr_t within = (uintptr_t)address - file->base - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && within < segment->p_filesz)
            return segment->p_offset + within;
    }
    return 0;
}

struct search {
    struct member *member;
    size_t visited; /* The executable comes first. */
};

static int visit_module(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    struct search *search = context;
    struct member *member = search->member;
    struct loaded_file *file = &member->file;
    bool is_own = holds_address(module, member);
    if (is_own) {
        file->name = module->dlpi_name;
        file->base = module->dlpi_addr;
        file->segments = module->dlpi_phdr;
        file->segment_count = module->dlpi_phnum;
    }
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE)
            continue;
        struct span notes = {(const void *)(module->dlpi_addr + segment->p_vaddr),
                             segment->p_memsz};
        if (is_own && !file->build_id.size)
            file->build_id = build_id_in_notes(notes, segment->p_align == 8 ? 8 : 4);
        const struct member *other = member_in_notes(notes);
        file->is_in_instrumented_program |= other && !search->visited;
        if (other && other->registry && !other->registry->lies_in_library && !member->registry)
            member->registry = other->registry;
    }
    search->visited++;
    return member->registry && file->segments;
}

/* It may outlive the module that makes it, so it lies in that module's memory only as a last
 * resort.
 */
static struct registry *make_registry(void)
{
    static char spare[sizeof(struct registry) + sizeof(struct fork_marker)];
    struct registry *registry = pages_get(sizeof *registry);
    if (!registry) {
        registry = (struct registry *)round_up((uintptr_t)spare, sizeof(struct fork_marker));
#ifdef ARCTALLY_SHARED
        registry->lies_in_library = true;
#endif
    }
    registry->pid = (pid_t)SYSTEM(getpid);
    fork_marker_claim(&registry->fork_marker);
    machine_announce_stack(registry->stack, sizeof registry->stack);
    return registry;
}

void registry_find(struct member *member)
{
    struct loaded_file *file = &member->file;
    dl_iterate_phdr(visit_module, &(struct search){.member = member});
    if (!file->name || !*file->name)
        file->name = (const char *)machine_auxiliary_value(AT_EXECFN);
    if (!file->name)
        file->name = "";
    if (!member->registry)
        member->registry = make_registry();
}

/* A segment is its first page and the number of its pages. No machine has smaller pages. */
enum { PAGE_BITS = 12, LENGTH_BITS = 24 };

static uint64_t pack_segment(uintptr_t start, size_t size)
{
    uint64_t first = start >> PAGE_BITS, last = (start + size - 1) >> PAGE_BITS;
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

/* The loader uses addresses again, so a call site must not trust one that it saw earlier. */
static void list_code(const struct member *member, bool listed)
{
    for (size_t i = 0; i < member->file.segment_count; i++) {
        const ElfW(Phdr) *segment = &member->file.segments[i];
        if (segment->p_type != PT_LOAD || !segment->p_memsz || (~segment->p_flags & (PF_R | PF_X)))
            continue;
        uintptr_t start = member->file.base + segment->p_vaddr;
        uint64_t packed = pack_segment(start, segment->p_memsz);
        replace_segment(member->registry, listed ? 0 : packed, listed ? packed : 0);
        for (const struct member *other = member->registry->members; other; other = other->next)
            other->calls->forget_addresses(start, segment->p_memsz);
    }
}

bool registry_is_code(const struct registry *registry, uintptr_t address, size_t size)
{
    uint32_t count = registry ? __atomic_load_n(&registry->segment_count, __ATOMIC_ACQUIRE) : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t packed = __atomic_load_n(&registry->segments[i], __ATOMIC_RELAXED);
        uint64_t offset = address - (packed >> LENGTH_BITS << PAGE_BITS);
        uint64_t length = (packed & ((1 << LENGTH_BITS) - 1)) << PAGE_BITS;
        if (offset < length && size <= length - offset)
            return true;
    }
    return false;
}

static struct member **link_to(struct registry *registry, const struct member *target)
{
    struct member **link = &registry->members;
    while (*link != target)
        link = &(*link)->next;
    return link;
}

/* The list changes by one store, since another thread may fork at any moment. */
void registry_join(struct member *member)
{
    list_code(member, true);
    __atomic_store_n(link_to(member->registry, NULL), member, __ATOMIC_RELEASE);
}

void registry_leave(struct member *member)
{
    __atomic_store_n(link_to(member->registry, member), member->next, __ATOMIC_RELEASE);
    list_code(member, false);
    member->registry = NULL;
}

struct flush_cause registry_flush_cause(const struct registry *registry, enum ending ending,
                                        int detail)
{
    bool has_unseen_child = ending != ENDING_FLUSH && fork_marker_is_shared(&registry->fork_marker);
    return (struct flush_cause){ending, detail, has_unseen_child};
}

void registry_advance(struct registry *registry, enum process_event event)
{
    enum process_state seen = __atomic_load_n(&registry->state, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&registry->state, &seen, process_state_after(seen, event),
                                        false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
}

/* With no hooks, all that can be known is that every action is still as exec left it. */
bool registry_may_be_in_handler(const struct registry *registry)
{
    for (int number = 1; !registry->is_hooked && number <= LAST_SIGNAL; number++) {
        struct machine_action action = registry->host_bus_action;
        if (number != SIGBUS || !registry->catches_bus_errors)
            machine_set_action(number, NULL, &action);
        bool is_untouched =
            !action.flags && (action.handler == SIG_DFL || action.handler == SIG_IGN);
        if (!is_untouched && !(machine_signals_of_libc() & signal_bit(number)))
            return true;
    }
    return registry->may_be_in_handler;
}
