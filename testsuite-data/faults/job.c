/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the steps that its arguments name, in order. hot = 1000 for each `work` and `thread`. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

/* Even the hard limit is low, and every number below it is a file of the program's own. */
static void use_up_descriptors(void)
{
    for (int fd = STDERR_FILENO + 1; fd < 1024; fd++)
        close(fd);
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
    {"use-up-descriptors", use_up_descriptors},
    {"reuse-descriptors", reuse_descriptors},
    {"leave-folder", leave_folder},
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
