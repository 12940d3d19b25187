/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The start of an executable. */
#include "runtime/process/life.h"
#include "runtime/process/registry.h"
#include "runtime/program/dispositions.h"
#include "runtime/program/exits.h"
#include "runtime/program/forks.h"
#include "runtime/program/hooks.h"
#include "runtime/program/stacks.h"

#include <errno.h>
#include <unistd.h>

static void start(char **environment)
{
    hooks_start();
    if (!life_begin(environment))
        return;
    member.registry->hosted = hooks_are_exported();
    forks_start();
    exits_start();
    stacks_equip_thread(shard_current());
    dispositions_start();
}

void __arctally_start(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv;
    int saved_errno = errno;
#ifndef __GLIBC__
    environment = environ; /* Only glibc passes it. */
#endif
    start(environment);
    errno = saved_errno;
}

#ifdef __GLIBC__
LIFE_RUN_IN(".preinit_array", __arctally_start); /* Before the libraries' constructors too. */
#else
LIFE_FIRST_CONSTRUCTOR(__arctally_start);
#endif
