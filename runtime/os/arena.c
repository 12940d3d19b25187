/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/arena.h"

#include "base/number.h"
#include "base/pages.h"
#include "base/system.h"
#include "runtime/os/machine.h"

#include <sys/mman.h>

enum { MOST_PIECES_AT_ONCE = 256, PLACEMENT_TRIES = 40 };

static uintptr_t map_private(uintptr_t address, size_t size, int flags)
{
    long memory = SYSTEM(mmap, address, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    if (system_error(memory))
        return 0;
    /* A thread is to cost the pages that it touches, and not 2 MB for each. */
    SYSTEM(madvise, memory, size, MADV_NOHUGEPAGE);
    return (uintptr_t)memory;
}

bool pages_replace(void *memory, size_t size)
{
    return map_private((uintptr_t)memory, size, MAP_FIXED);
}

int pages_move(void *memory, size_t size, void *place)
{
    int error =
        system_error(SYSTEM(mremap, memory, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place));
    if (error)
        pages_put(memory, size);
    return error;
}

/* Left alone the kernel maps above an executable, unless that is a static PIE or was started
 * through the loader. Then this tries addresses that lie ever further up. */
static bool grow(struct arena *arena, size_t size)
{
    uintptr_t hint = 0,
              base = arena->end ? arena->end : round_up(arena->floor, machine_page_size());
    for (size_t try = 0, step = size; try < PLACEMENT_TRIES; try++, step *= 2) {
        uintptr_t memory = map_private(hint, size, 0);
        if (!memory)
            return false;
        if (memory > arena->floor) {
            arena->next = memory;
            arena->end = memory + size;
            return true;
        }
        pages_put((void *)memory, size);
        hint = base + step;
    }
    return false;
}

void *arena_take(struct arena *arena, size_t size)
{
    size_t batch = arena->pieces < MOST_PIECES_AT_ONCE ? arena->pieces : MOST_PIECES_AT_ONCE;
    if (arena->next == arena->end && !(batch > 1 && grow(arena, batch * size)) &&
        !grow(arena, size))
        return NULL;
    arena->pieces++;
    arena->next += size;
    return (void *)(arena->next - size);
}

void arena_trim(struct arena *arena)
{
    if (arena->next < arena->end)
        pages_put((void *)arena->next, arena->end - arena->next);
    arena->end = arena->next;
}
