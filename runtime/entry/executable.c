/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The start of an executable. */
#include "runtime/entry/dispositions.h"
#include "runtime/entry/exits.h"
#include "runtime/entry/forks.h"
#include "runtime/entry/gs_guard.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/redirect.h"
#include "runtime/entry/stacks.h"
#include "runtime/entry/start.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"

#include <errno.h>
#include <unistd.h>

static void start(char **environment)
{
    module_prepare(environment);
    this_module.member.registry->is_hooked = hooks_are_exported();
    dispositions_start();
    process_join();
    forks_start();
    exits_start();
    stacks_equip_thread(shard_of_thread(own_shards));
    gs_guard_start();
    redirect_start();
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
RUN_IN(".preinit_array", __arctally_start); /* Before the libraries' constructors too. */
#else
FIRST_CONSTRUCTOR(__arctally_start);
#endif
