/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/pages.h"

#include "base/system.h"

#include <sys/mman.h>

void *pages_get(size_t size)
{
    long memory = SYSTEM(mmap, NULL, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return system_error(memory) ? NULL : (void *)memory;
}

void pages_put(void *memory, size_t size)
{
    SYSTEM(munmap, memory, size);
}

const struct scratch_source pages_source = {pages_get, pages_put};
