/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each way to make a child or to become another program. */
#include "scenario.h"

#include <fcntl.h>
#include <pty.h>
#include <sched.h>
#include <spawn.h>

#define SCRIPT "echo $0 $1 ${WORD-unset}"
static char *const arguments[] = {"sh", "-c", SCRIPT, "zero", "one", NULL};
static char *const environment[] = {"WORD=set", NULL};

static void play_execl(void)
{
    execl("/bin/sh", "sh", "-c", SCRIPT, "zero", "one", (char *)NULL);
}

static void play_execlp(void)
{
    execlp("sh", "sh", "-c", SCRIPT, "zero", "one", (char *)NULL);
}

static void play_execle(void)
{
    execle("/bin/sh", "sh", "-c", SCRIPT, "zero", "one", (char *)NULL, environment);
}

static void play_execv(void)
{
    execv("/bin/sh", arguments);
}

static void play_execvp(void)
{
    execvp("sh", arguments);
}

static void play_execve(void)
{
    execve("/bin/sh", arguments, environment);
}

static void play_execvpe(void)
{
    execvpe("sh", arguments, environment);
}

static void play_fexecve(void)
{
    fexecve(open("/bin/sh", O_RDONLY), arguments, environment);
}

static void play_execveat(void)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
    execveat(AT_FDCWD, "/bin/sh", arguments, environment, 0);
#endif
}

static void play_exec_in_thread(void)
{
    in_thread(play_execv, 0);
}

static void play_exec_fails(void)
{
    for (int i = 0; i < 3; i++) {
        int result = execv("/no/such/program", arguments);
        printf("%d, errno %d\n", result, errno);
        run(100);
    }
}

static void play_exec_keeps_signals_and_descriptors(void)
{
    signal(SIGHUP, SIG_IGN);
    mask_signal(SIG_BLOCK, SIGUSR1);
    execlp("env", "env", "--list-signal-handling", "ls", "/proc/self/fd", (char *)NULL);
}

static void both_count(pid_t child, void (*end)(int))
{
    if (child == 0) {
        run(10);
        end(3);
    }
    await_child(child);
    run(100);
}

static void play_fork(void)
{
    both_count(fork(), exit);
}

static void play__Fork(void)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ < 34
    play_fork();
#else
    both_count(_Fork(), _exit);
#endif
}

static void play_forkpty(void)
{
    int terminal;
    both_count(forkpty(&terminal, NULL, NULL, NULL), _exit);
}

static int cloned(void *unused)
{
    (void)unused;
    run(10);
    return 3;
}

static void play_clone(void)
{
    static _Alignas(16) char stack[64 * 1024];
    both_count(clone(cloned, stack + sizeof stack, SIGCHLD, NULL), _exit);
}

static void play_fork_in_thread(void)
{
    in_thread(play_fork, 0);
}

static void start_threads(int status)
{
    in_thread(hot, 0);
    in_thread(hot, 0);
    exit(status);
}

static void play_child_starts_threads(void)
{
    in_thread(hot, 0);
    both_count(fork(), start_threads);
}

static void fork_again(int status)
{
    play_fork();
    exit(status);
}

static void play_grandchild(void)
{
    both_count(fork(), fork_again);
}

static void crash(int status)
{
    (void)status;
    fault();
}

static void play_child_crashes(void)
{
    both_count(fork(), crash);
}

static void play_fork_handlers(void)
{
    pthread_atfork(hot, hot, hot);
    play_fork();
}

/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
static void play_vfork_exec(void)
{
    pid_t child = vfork();
    if (child == 0) {
        execv("/bin/sh", arguments);
        _exit(127);
    }
    both_count(child, _exit);
}

static void ignore(int number)
{
    (void)number;
}

static void play_vfork_child_sets_signals(void)
{
    handle(SIGTERM, ignore, SA_RESETHAND);
    pid_t child = vfork();
    if (child == 0) {
        signal(SIGTERM, SIG_DFL);
        execv("/no/such/program", arguments);
        _exit(127);
    }
    raise(SIGTERM);
    both_count(child, _exit);
    raise(SIGTERM);
}
/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */

static void play_posix_spawn(void)
{
    pid_t child = -1;
    posix_spawnp(&child, "sh", NULL, NULL, arguments, environment);
    both_count(child, _exit);
}

#ifdef __GLIBC__
enum { FORKS_OF_DAEMON = 1 };
#else
enum { FORKS_OF_DAEMON = 2 };
#endif

static void play_daemon(void)
{
    pthread_atfork(hot, hot, hot);
    if (daemon(0, 0) == 0)
        run(10);
}

SCENARIOS(SCENARIO(execl, 1000), SCENARIO(execlp, 1000), SCENARIO(execle, 1000),
          SCENARIO(execv, 1000), SCENARIO(execvp, 1000), SCENARIO(execve, 1000),
          SCENARIO(execvpe, 1000), SCENARIO(fexecve, 1000), SCENARIO(execveat, 1000),
          SCENARIO(exec_in_thread, 1000), SCENARIO(exec_fails, 1300),
          SCENARIO(exec_keeps_signals_and_descriptors, 1000), SCENARIO(fork, 1110),
          SCENARIO(_Fork, 1110), SCENARIO(forkpty, 1110), SCENARIO(clone, 1110),
          SCENARIO(fork_in_thread, 1110), SCENARIO(child_starts_threads, 1113),
          SCENARIO(grandchild, 1220), SCENARIO(child_crashes, 1110), SCENARIO(fork_handlers, 1113),
          SCENARIO(vfork_exec, 1100), SCENARIO(vfork_child_sets_signals, 1100),
          SCENARIO(posix_spawn, 1100), SCENARIO(daemon, 1010 + 3 * FORKS_OF_DAEMON))
