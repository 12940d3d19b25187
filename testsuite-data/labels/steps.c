/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes its steps from its arguments. `@NAME` sets a label and `@` ends it; `aN` and `bN` call
 * alpha or beta N times, and `tN` and `lN` call beta on each of two threads, or in ./library.so. */
#include <arctally.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned sink;
static volatile int is_spinning, ticks;
static pthread_t spinner;

void alpha(unsigned number)
{
    if (number > 2 && number % 2)
        sink += 1000 / number;
}

void beta(unsigned number)
{
    for (unsigned i = 0; i < number % 3; i++)
        sink++;
}

static void repeat(void (*function)(unsigned), long times)
{
    while (times--)
        function((unsigned)times);
}

static void *repeat_beta(void *times)
{
    repeat(beta, *(long *)times);
    return NULL;
}

static void *spin(void *unused)
{
    for (unsigned i = 0; is_spinning; i++)
        beta(i);
    return unused;
}

/* Wherever the signal finds the program, which may be inside arctally_label. */
static void change_label(int signal_number)
{
    static const char *const names[] = {"tick", "tock"};
    (void)signal_number;
    arctally_label(names[ticks++ % 2]); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    if (ticks < 200)
        ualarm(500, 0); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
}

static void run_under_timer(void)
{
    signal(SIGALRM, change_label);
    ualarm(500, 0);
    for (unsigned i = 0; ticks < 200 || i < 100; i++) {
        arctally_label("main");
        if (i < 100)
            repeat(alpha, 1000);
        repeat(beta, 1000);
    }
}

static void on_two_threads(long times)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, repeat_beta, &times);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

/* The child goes on with the steps, up to `exit`. Returns the step for the parent to go on from. */
static char **fork_child(char **step)
{
    if (!fork())
        return step;
    wait(NULL);
    while (strcmp(*step, "exit") != 0)
        step++;
    return step;
}

static void take_named_step(const char *step)
{
    if (!strcmp(step, "flush"))
        arctally_flush();
    else if (!strcmp(step, "reset"))
        arctally_reset();
    else if (!strcmp(step, "kill"))
        raise(SIGKILL);
    else if (!strcmp(step, "crash"))
        abort();
    else if (!strcmp(step, "exit"))
        exit(0);
    else if (!strcmp(step, "noexec"))
        execl("/nowhere", "nothing", (char *)NULL);
    else if (!strcmp(step, "spin"))
        is_spinning = 1, pthread_create(&spinner, NULL, spin, NULL);
    else if (!strcmp(step, "stop"))
        is_spinning = 0, pthread_join(spinner, NULL);
    else if (!strcmp(step, "timer"))
        run_under_timer();
    else if (!strcmp(step, "pause"))
        usleep(1000);
    else if (system(step) != 0) /* NOLINT(cert-env33-c): it is to start a program as others do. */
        exit(1);
}

int main(int argc, char **argv)
{
    for (char **step = argv + 1; step < argv + argc; step++) {
        long times = strtol(*step + 1, NULL, 10);
        if (**step == '@')
            arctally_label((*step)[1] ? *step + 1 : NULL);
        else if (times && **step == 't')
            on_two_threads(times);
        else if (times && **step == 'l')
            repeat((void (*)(unsigned))dlsym(dlopen("./library.so", RTLD_NOW), "delta"), times);
        else if (times)
            repeat(**step == 'a' ? alpha : beta, times);
        else if (!strcmp(*step, "fork"))
            step = fork_child(step);
        else
            take_named_step(*step);
    }
    return 0;
}
