/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/pages.h"

#include <sys/mman.h>

void *pages_get(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void pages_put(void *memory, size_t size)
{
    munmap(memory, size);
}

const struct scratch_source pages_source = {pages_get, pages_put};
