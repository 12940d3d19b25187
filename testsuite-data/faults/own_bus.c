/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Says what it sees of SIGBUS while it blocks, sends and catches it, and then dies of a real one.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile sig_atomic_t caught;

static void note(int number)
{
    caught += number == SIGBUS;
}

static void *show(void *when)
{
    sigset_t blocked, pending;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    printf("%s: blocked %d, pending %d, caught %d\n", (const char *)when,
           sigismember(&blocked, SIGBUS), sigismember(&pending, SIGBUS), (int)caught);
    return NULL;
}

static void change(int how, int number)
{
    sigset_t set;
    sigemptyset(&set);
    if (number)
        sigaddset(&set, number);
    else
        sigfillset(&set);
    sigprocmask(how, &set, NULL);
}

int main(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    signal(SIGBUS, note);
    change(SIG_BLOCK, 0);
    pthread_t other;
    pthread_create(&other, NULL, show, "in a thread");
    pthread_join(other, NULL);
    kill(getpid(), SIGBUS);
    show("sent");
    change(SIG_UNBLOCK, SIGBUS);
    raise(SIGBUS);
    show("alone unblocked");

    change(SIG_BLOCK, 0);
    raise(SIGBUS);
    sigset_t all;
    sigfillset(&all);
    printf("waited for %d\n", sigwaitinfo(&all, NULL));
    change(SIG_BLOCK, 0);
    change(SIG_UNBLOCK, SIGSEGV);
    raise(SIGBUS);
    show("alone blocked");

    change(SIG_UNBLOCK, 0);
    signal(SIGBUS, SIG_DFL);
    volatile char *beyond = mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    return *beyond;
}
