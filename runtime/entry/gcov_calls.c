/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What GCC calls in place of fork and exec, and the names that need only exist. */
#include "runtime/entry/exec_list.h"
#include "runtime/entry/start.h"
#include "runtime/life/process.h"
#include "runtime/stock/libgcov.h"

#include <unistd.h>

/* Each object from stock GCC calls __gcov_exit from a destructor of priority 100. Those calls do
 * nothing, since the module then flushes once for all its objects. */
static bool is_ending;

static void note_ending(void)
{
    is_ending = true;
}

RUN_IN(".fini_array.00101", note_ending);

void __gcov_exit(void)
{
    if (!is_ending)
        process_flush(ENDING_FLUSH, 0);
}

void __gcov_merge_add(int64_t *counters, unsigned count)
{
    (void)counters, (void)count;
}

void __gcov_merge_topn(int64_t *, unsigned) __attribute__((alias("__gcov_merge_add")));
void __gcov_merge_ior(int64_t *, unsigned) __attribute__((alias("__gcov_merge_add")));
void __gcov_merge_time_profile(int64_t *, unsigned) __attribute__((alias("__gcov_merge_add")));

/* Our fork handler does the work. */
pid_t __gcov_fork(void)
{
    return fork();
}

/* An instrumented executable hooks every exec. In any other host, only these calls are seen. */
static void before_exec(void)
{
    if (!process_is_hooked())
        process_flush(ENDING_EXEC, 0);
}

static int after_exec(int result)
{
    if (!process_is_hooked())
        process_resume();
    return result;
}

int __gcov_execv(const char *path, char *const arguments[])
{
    before_exec();
    return after_exec(execv(path, arguments));
}

int __gcov_execvp(const char *path, char *const arguments[])
{
    before_exec();
    return after_exec(execvp(path, arguments));
}

int __gcov_execve(const char *path, char *const arguments[], char *const environment[])
{
    before_exec();
    return after_exec(execve(path, arguments, environment));
}

int __gcov_execl(const char *path, const char *first, ...)
{
    EXEC_LIST(.plain = __gcov_execv);
}

int __gcov_execlp(const char *path, const char *first, ...)
{
    EXEC_LIST(.plain = __gcov_execvp);
}

int __gcov_execle(const char *path, const char *first, ...)
{
    EXEC_LIST(.with_environment = __gcov_execve);
}
