/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A shared library for modules.c. */
#include <stdlib.h>
#include <unistd.h>

#include "../../include/arctally.h"
#include "../cases/hot.h"

#define EXPORTED __attribute__((visibility("default")))

static void (*last_call)(void);

EXPORTED void library_run(void)
{
    run(100);
}

EXPORTED void library_flush(void)
{
    arctally_flush();
}

EXPORTED void library_exec(void)
{
    execl("/bin/true", "true", (char *)NULL);
}

EXPORTED void library_call_last(void (*function)(void))
{
    last_call = function;
}

__attribute__((constructor)) static void begin(void)
{
    run(1);
}

__attribute__((destructor)) static void end(void)
{
    run(10);
    if (last_call)
        last_call();
}
