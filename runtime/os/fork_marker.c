/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/fork_marker.h"

#include "base/number.h"
#include "base/system.h"
#include "runtime/os/limits.h"
#include "runtime/os/machine.h"
#include "store/file.h"

#include <fcntl.h>
#include <time.h>

/* The pauses double, and add up to about a fifth of a second. */
enum { FIRST_PAUSE_NS = 100000, LAST_PAUSE_NS = 128 * NS_PER_MS };

static bool is_page_shared(int page_map, const volatile void *address)
{
    const uint64_t present = UINT64_C(1) << 63, exclusive = UINT64_C(1) << 56;
    uint64_t entry = 0;
    file_read_at(page_map, &entry, sizeof entry,
                 (uintptr_t)address / machine_page_size() * sizeof entry);
    return (entry & (present | exclusive)) == present;
}

/* Returns EBUSY for yes. Before Linux 4.2 every page looks shared, even the stack's. */
static int examine(void *marker)
{
    int page_map = file_open("/proc/self/pagemap", O_RDONLY);
    if (page_map < 0)
        return -page_map;
    struct timespec pause = {.tv_nsec = FIRST_PAUSE_NS};
    bool is_shared = is_page_shared(page_map, marker) && !is_page_shared(page_map, &pause);
    for (; is_shared && pause.tv_nsec <= LAST_PAUSE_NS; pause.tv_nsec *= 2) {
        SYSTEM(nanosleep, &pause, NULL);
        is_shared = is_page_shared(page_map, marker);
    }
    file_close(page_map);
    return is_shared ? EBUSY : 0;
}

bool fork_marker_is_shared(const struct fork_marker *marker)
{
    return run_despite_limits(examine, (void *)marker) == EBUSY;
}
