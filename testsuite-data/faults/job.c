/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the steps that its arguments name, in order. hot = 1000 for each `work`, `thread` and
 * `worker`. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void __gcov_dump(void);
void __gcov_reset(void);

static __thread volatile long sink;

__attribute__((noinline)) void hot(long divisor)
{
    sink += 1000 / divisor;
}

static void (*volatile call_hot)(long) = hot;

static void require(int condition)
{
    if (!condition)
        _exit(99);
}

static void work(void)
{
    for (int i = 0; i < 1000; i++)
        call_hot(1 + i % 4);
}

static void *work_in_thread(void *unused)
{
    work();
    return unused;
}

static void thread(void)
{
    pthread_t other;
    require(!pthread_create(&other, NULL, work_in_thread, NULL) && !pthread_join(other, NULL));
}

/* The child takes the remaining steps, and the parent waits for it. */
static void fork_and_wait(void)
{
    if (fork() == 0)
        return;
    wait(NULL);
    exit(0);
}

static void say(void)
{
    require(write(STDOUT_FILENO, "\n", 1) == 1);
}

/* Says that it is here, and goes on at the next byte of standard input, or at its end. */
static void pause_here(void)
{
    char byte;
    say();
    require(read(STDIN_FILENO, &byte, 1) >= 0);
}

static void die(void)
{
    raise(SIGKILL);
}

static void bad_exec(void)
{
    execl("/", "/", (char *)NULL);
}

static void close_all(void)
{
    for (int fd = 0; fd < 1024; fd++)
        close(fd);
}

static void close_high(void)
{
    for (int fd = STDERR_FILENO + 1; fd < 1024; fd++)
        close(fd);
}

/* Even the hard limit is low, and every number below it is a file of the program's own. */
static void use_up_descriptors(void)
{
    close_high();
    require(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16}));
    while (open("own.txt", O_WRONLY | O_CREAT, 0666) >= 0)
        continue;
}

static void reuse_descriptors(void)
{
    int own = open("own.txt", O_RDWR | O_CREAT, 0666);
    for (int fd = own + 1; fd < 1000; fd++)
        require(dup2(own, fd) == fd);
}

static void leave_folder(void)
{
    require(!chdir("/"));
}

static void raw_exit(void)
{
    syscall(SYS_exit_group, 0);
}

static void raw_exec(void)
{
    syscall(SYS_execve, "/bin/true", (char *[]){"true", NULL}, environ);
}

static void good_exec(void)
{
    execl("/bin/true", "true", (char *)NULL);
}

/* Threads that start later inherit the mask. */
static void block_signals(void)
{
    sigset_t all, seen;
    sigfillset(&all);
    require(!pthread_sigmask(SIG_BLOCK, &all, NULL) && !sigprocmask(SIG_BLOCK, NULL, &seen));
    require(sigismember(&seen, SIGBUS));
}

static void fault(void)
{
    static int *volatile nowhere;
    *nowhere = 1;
}

static void use_up_memory(void)
{
    require(!setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, 1 << 20}));
}

static void filter_opening(unsigned action)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    require(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    require(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

static void deny_opening(void)
{
    filter_opening(SECCOMP_RET_ERRNO | EPERM);
}

static void punish_opening(void)
{
    filter_opening(SECCOMP_RET_KILL_PROCESS);
}

static void give_up_root(void)
{
    enum { NOBODY = 65534 };
    require(!setgid(NOBODY) && !setuid(NOBODY));
}

static void enter_jail(void)
{
    require(!chroot("jail"));
}

static void forbid_writing(void)
{
    require(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}));
}

static void set_prefix(void)
{
    require(!setenv("GCOV_PREFIX", "moved", 1) && !setenv("GCOV_PREFIX_STRIP", "99", 1));
}

/* A child works and ends, and then the parent takes the remaining steps. */
static void worker(void)
{
    if (fork() == 0) {
        work();
        exit(0);
    }
    wait(NULL);
}

/* The parent ends at once, and the child takes the remaining steps. */
static void fork_and_leave(void)
{
    if (fork() != 0)
        exit(0);
}

/* The same, by a call that no hook can see. The child waits until it is an orphan. */
static void fork_unseen(void)
{
    pid_t parent = getpid();
    long child = SYS_clone;
#ifdef __x86_64__
    __asm__ volatile("syscall" : "+a"(child) : "D"(SIGCHLD), "S"(0) : "rcx", "r11", "memory");
#else
    register long number __asm__("x8") = child, flags __asm__("x0") = SIGCHLD;
    register long stack __asm__("x1") = 0;
    __asm__ volatile("svc 0" : "+r"(flags) : "r"(number), "r"(stack) : "memory");
    child = flags;
#endif
    if (child != 0)
        exit(0);
    while (getppid() == parent)
        usleep(1000);
}

/* Both processes do 1000 times `work` at the same moment, and then the child ends. */
static void race_raw_child(void)
{
    long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    for (int i = 0; i < 1000; i++)
        work();
    if (child == 0)
        exit(0);
    wait(NULL);
}

/* Where cases/wide.c is linked in under this name: counts on many pages. */
int wide_main(int argc, char **argv) __attribute__((weak));

static void go_wide(void)
{
    wide_main(1, (char *[]){"wide", NULL});
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {
    {"work", work},
    {"thread", thread},
    {"fork", fork_and_wait},
    {"say", say},
    {"pause", pause_here},
    {"kill", die},
    {"bad-exec", bad_exec},
    {"flush", __gcov_dump},
    {"reset", __gcov_reset},
    {"close-all", close_all},
    {"close-high", close_high},
    {"use-up-descriptors", use_up_descriptors},
    {"reuse-descriptors", reuse_descriptors},
    {"leave-folder", leave_folder},
    {"raw-exit", raw_exit},
    {"raw-exec", raw_exec},
    {"exec", good_exec},
    {"block-signals", block_signals},
    {"fault", fault},
    {"use-up-memory", use_up_memory},
    {"deny-opening", deny_opening},
    {"punish-opening", punish_opening},
    {"give-up-root", give_up_root},
    {"enter-jail", enter_jail},
    {"forbid-writing", forbid_writing},
    {"set-prefix", set_prefix},
    {"worker", worker},
    {"go-wide", go_wide},
    {"fork-and-leave", fork_and_leave},
    {"fork-unseen", fork_unseen},
    {"race-raw-child", race_raw_child},
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        size_t step = 0;
        while (strcmp(steps[step].name, argv[i]) != 0)
            require(++step < sizeof steps / sizeof *steps);
        steps[step].take();
    }
    return 0;
}
