/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "base/system.h"

#include "base/checksum.h"
#include "base/number.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec time = {0};
    SYSTEM(clock_gettime, clock, &time);
    return (int64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

int64_t system_time(void)
{
    return read_clock(CLOCK_REALTIME);
}

int64_t system_uptime(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t system_random(void)
{
    enum { WITHOUT_WAITING = 1 }; /* GRND_NONBLOCK */
    uint64_t random = 0;
    if (SYSTEM(getrandom, &random, sizeof random, WITHOUT_WAITING) != sizeof random) {
        /* Early in boot, or under a filter. The stack's address is random too. */
        random = checksum_number((uintptr_t)&random, (uint64_t)SYSTEM(getpid));
        random = checksum_number(random, (uint64_t)system_time());
    }
    return random ? random : 1;
}
