/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/entry/forks.h"

#include "runtime/entry/dispositions.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/start.h"
#include "runtime/life/process.h"

void forks_begin_child(void)
{
    dispositions_after_fork();
    process_after_fork();
}

void forks_start(void)
{
    on_fork(NULL, forks_begin_child);
}

#if !defined(__GLIBC__) || GLIBC_MINOR >= 34
pid_t hook__Fork(void)
{
    pid_t child = NEXT(_Fork)();
    if (child == 0)
        forks_begin_child();
    return child;
}
#endif

#ifndef ARCTALLY_STATIC
static __thread bool in_daemon __attribute__((tls_model("initial-exec")));

static void end_daemon_parent(void)
{
    if (in_daemon)
        process_flush(ENDING_EXIT, 0);
}

/* The parent leaves by an _exit that no hook sees, just after the last of its fork handlers. */
int hook_daemon(int keep_directory, int keep_descriptors)
{
    in_daemon = true;
    if (on_fork(end_daemon_parent, NULL) != 0)
        end_daemon_parent();
    int result = NEXT(daemon)(keep_directory, keep_descriptors);
    in_daemon = false;
    if (result != 0)
        process_resume();
    return result;
}
#endif
