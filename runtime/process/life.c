/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/process/life.h"

#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/registry.h"
#include "runtime/process/settings.h"

#include <stdio.h>
#include <unistd.h>

static void flush_module(enum output_cause cause, int detail)
{
    if (cause == OUTPUT_SIGNAL)
        settings_distrust_memory();
    output_flush(cause, detail);
}

static void join(void *unused)
{
    (void)unused;
    output_start();
    registry_join();
}

bool life_begin(char **environment)
{
    if (!registry_find())
        return false;
    member.flush = flush_module;
    member.resume = output_resume;
    member.reset = output_reset;
    member.after_fork = output_after_fork;

    settings_read(environment);
    if (process_is_own())
        process_exclusively(join, NULL);
    else
        join(NULL); /* Loaded by the child of a raw system call, which never flushes. */
    settings_use_libc_environment();
    return true;
}

void life_fail_if_demanded(void)
{
    if (log_demands_failure()) {
        fflush(NULL);
        _exit(1);
    }
}
