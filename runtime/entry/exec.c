/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Flushes before every exec, and counts on after one that fails. */
#include "runtime/entry/dispositions.h"
#include "runtime/entry/exec_list.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/masks.h"
#include "runtime/life/process.h"

static bool prepare(void)
{
    process_flush(ENDING_EXEC, 0);
    masks_reveal();
    return dispositions_uncover_ignored();
}

static int failed(bool was_uncovered, int result)
{
    if (was_uncovered)
        dispositions_cover_ignored();
    process_resume();
    return result;
}

#define FLUSH_THEN(call)                \
    ({                                  \
        bool was_uncovered = prepare(); \
        failed(was_uncovered, call);    \
    })

static int flush_and_execv(const char *path, char *const *arguments)
{
    return FLUSH_THEN(NEXT(execv)(path, arguments));
}

static int flush_and_execvp(const char *path, char *const *arguments)
{
    return FLUSH_THEN(NEXT(execvp)(path, arguments));
}

static int flush_and_execve(const char *path, char *const *arguments, char *const *environment)
{
    return FLUSH_THEN(NEXT(execve)(path, arguments, environment));
}

hook_type_execv hook_execv __attribute__((alias("flush_and_execv")));
hook_type_execvp hook_execvp __attribute__((alias("flush_and_execvp")));
hook_type_execve hook_execve __attribute__((alias("flush_and_execve")));

int hook_execvpe(const char *path, char *const *arguments, char *const *environment)
{
    return FLUSH_THEN(NEXT(execvpe)(path, arguments, environment));
}

int hook_fexecve(int file, char *const *arguments, char *const *environment)
{
    return FLUSH_THEN(NEXT(fexecve)(file, arguments, environment));
}

#if GLIBC_MINOR >= 34
int hook_execveat(int folder, const char *path, char *const *arguments, char *const *environment,
                  int flags)
{
    return FLUSH_THEN(NEXT(execveat)(folder, path, arguments, environment, flags));
}
#endif

int hook_execl(const char *path, const char *first, ...)
{
    EXEC_LIST(.plain = flush_and_execv);
}

int hook_execlp(const char *path, const char *first, ...)
{
    EXEC_LIST(.plain = flush_and_execvp);
}

int hook_execle(const char *path, const char *first, ...)
{
    EXEC_LIST(.with_environment = flush_and_execve);
}
