/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program of many scenarios. With no argument it lists each one's name and true count of hot().
 * With a name it calls hot() 1000 times and then plays that scenario. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cases/hot.h"

struct scenario {
    const char *name;
    void (*play)(void);
    long calls;
};

/* clang-format off */
#define SCENARIO(name, calls) {#name, play_##name, calls}
/* clang-format on */

#define SCENARIOS(...)                                           \
    int main(int argc, char **argv)                              \
    {                                                            \
        static const struct scenario all[] = {__VA_ARGS__, {0}}; \
        return play(all, argc > 1 ? argv[1] : NULL);             \
    }

static int play(const struct scenario *each, const char *name)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    for (; each->name; each++) {
        if (!name) {
            printf("%s %ld\n", each->name, each->calls);
        } else if (strcmp(name, each->name) == 0) {
            run(1000);
            each->play();
            return 0;
        }
    }
    return name ? 99 : 0;
}

static inline void say(const char *text)
{
    if (write(STDOUT_FILENO, text, strlen(text)) < 0)
        _exit(98);
}

static inline void *call_in_thread(void *function)
{
    ((void (*)(void))function)();
    return NULL;
}

/* A size of 0 stands for the default. */
static inline void in_thread(void (*function)(void), size_t stack_size)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_size)
        pthread_attr_setstacksize(&attributes, stack_size);
    if (pthread_create(&thread, &attributes, call_in_thread, (void *)function) != 0)
        _exit(97);
    pthread_join(thread, NULL);
}

static inline void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigaction(number, &action, NULL);
}

static inline void mask_signal(int how, int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(how, &set, NULL);
}

static inline void await_child(pid_t child)
{
    int status = -1;
    waitpid(child, &status, 0);
    printf("child's status %#x\n", status);
}

static inline void fault(void)
{
    static volatile int *volatile nowhere;
    *nowhere = 1;
}

#endif
