/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each way to die of a signal, with and without the program's own handlers. */
#include "scenario.h"

#include <assert.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>

static void note(int number)
{
    (void)number;
    run(100);
    say("handled\n");
}

static void play_abort(void)
{
    abort();
}

static void play_assert(void)
{
    close(STDERR_FILENO); /* The message has the program's name. */
    assert(sink < 0);
}

static void play_abort_handled(void)
{
    handle(SIGABRT, note, 0);
    abort();
}

static void play_assert_handled(void)
{
    handle(SIGABRT, note, 0);
    play_assert();
}

static void play_abort_ignored(void)
{
    signal(SIGABRT, SIG_IGN);
    abort();
}

static void play_assert_ignored(void)
{
    signal(SIGABRT, SIG_IGN);
    play_assert();
}

static void play_assert_blocked(void)
{
    mask_signal(SIG_BLOCK, SIGABRT);
    play_assert();
}

static void play_null_pointer(void)
{
    fault();
}

static void play_wild_pointer(void)
{
    *(volatile int *)(UINT64_C(0x0123) << 48 | (uint64_t)sink * 8) = 1;
}

static void play_bus_error(void)
{
    int empty = memfd_create("empty", 0);
    *(volatile char *)mmap(NULL, 1, PROT_WRITE, MAP_SHARED, empty, 0) = 1;
}

static void play_division(void)
{
    static volatile int zero;
    sink /= zero;
}

static void play_trap(void)
{
    __builtin_trap();
}

static void play_broken_pipe(void)
{
    int ends[2];
    if (pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "x", 1) < 0)
        say("survived\n");
}

static void play_timer(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1000}, NULL);
    pause();
    say("survived\n");
}

static void play_in_sigsuspend(void)
{
    sigset_t none;
    sigemptyset(&none);
    mask_signal(SIG_BLOCK, SIGTERM);
    raise(SIGTERM);
    sigsuspend(&none);
    say("survived\n");
}

static void end_by(int number)
{
    pid_t child = fork();
    if (child == 0) {
        run(10);
        raise(number);
        _exit(0);
    }
    await_child(child);
}

static void play_every_signal(void)
{
    for (int number = 1; number <= SIGSYS; number++)
        if (number != SIGKILL && (number < SIGSTOP || number > SIGTTOU))
            end_by(number);
    end_by(SIGRTMIN);
    end_by(SIGRTMIN + 20);
}

static void play_fault_in_thread(void)
{
    in_thread(fault, 0);
}

static pthread_barrier_t all_have_counted;

static void *count_then_fault(void *unused)
{
    run(100);
    pthread_barrier_wait(&all_have_counted);
    fault();
    return unused;
}

static void play_threads_fault_together(void)
{
    pthread_t thread;
    pthread_barrier_init(&all_have_counted, NULL, 4);
    for (int i = 0; i < 3; i++)
        pthread_create(&thread, NULL, count_then_fault, NULL);
    count_then_fault(NULL);
}

__attribute__((noinline)) static long descend(long depth)
{
    volatile char frame[512];
    frame[0] = (char)depth;
    return sink < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void play_overflow(void)
{
    sink = descend(0);
}

static void play_overflow_in_thread(void)
{
    in_thread(play_overflow, 256 * 1024);
}

static void play_overflow_in_later_thread(void)
{
    in_thread(hot, 256 * 1024);
    play_overflow_in_thread();
}

/* The kernel finds no room for the handler, so it must not run. */
static void play_overflow_with_handler(void)
{
    handle(SIGSEGV, note, 0);
    play_overflow_in_thread();
}

static void play_overflow_with_handler_but_no_stack(void)
{
    handle(SIGSEGV, note, SA_ONSTACK);
    play_overflow_in_thread();
}

static void set_own_stack(void)
{
    static char stack[64 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

static void play_overflow_on_own_stack(void)
{
    set_own_stack();
    handle(SIGSEGV, note, SA_ONSTACK | SA_RESETHAND);
    play_overflow();
}

static void play_overflow_after_own_stack(void)
{
    set_own_stack();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    play_overflow();
}

static void restore_and_raise(int number)
{
    note(number);
    signal(number, SIG_DFL);
    raise(number);
}

static void play_handler_raises_again(void)
{
    signal(SIGSEGV, restore_and_raise);
    fault();
}

static void play_handler_for_once_faults_again(void)
{
    handle(SIGSEGV, note, SA_RESETHAND);
    fault();
}

static void play_handler_for_once_then_default(void)
{
    handle(SIGINT, note, SA_RESETHAND | SA_NODEFER);
    raise(SIGINT);
    run(10);
    raise(SIGINT);
}

static void play_handler_put_back(void)
{
    struct sigaction before;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = note}, &before);
    raise(SIGTERM);
    sigaction(SIGTERM, &before, NULL);
    raise(SIGTERM);
}

/* system ignores the signal for a while, by calls that no hook sees. */
static void play_after_system(void)
{
    if (system("exit 0") == 0) /* NOLINT(cert-env33-c) */
        raise(SIGINT);
}

static void play_environment_overwritten(void)
{
    for (char **entry = environ; *entry; entry++)
        *entry = (char *)0x4141414141;
    fault();
}

SCENARIOS(SCENARIO(abort, 1000), SCENARIO(assert, 1000), SCENARIO(abort_handled, 1100),
          SCENARIO(assert_handled, 1100), SCENARIO(abort_ignored, 1000),
          SCENARIO(assert_ignored, 1000), SCENARIO(assert_blocked, 1000),
          SCENARIO(null_pointer, 1000), SCENARIO(wild_pointer, 1000), SCENARIO(bus_error, 1000),
          SCENARIO(division, 1000), SCENARIO(trap, 1000), SCENARIO(broken_pipe, 1000),
          SCENARIO(timer, 1000), SCENARIO(in_sigsuspend, 1000), SCENARIO(every_signal, 1280),
          SCENARIO(fault_in_thread, 1000), SCENARIO(threads_fault_together, 1400),
          SCENARIO(overflow, 1000), SCENARIO(overflow_in_thread, 1000),
          SCENARIO(overflow_in_later_thread, 1001), SCENARIO(overflow_with_handler, 1000),
          SCENARIO(overflow_with_handler_but_no_stack, 1000), SCENARIO(overflow_on_own_stack, 1100),
          SCENARIO(overflow_after_own_stack, 1000), SCENARIO(handler_raises_again, 1100),
          SCENARIO(handler_for_once_faults_again, 1100),
          SCENARIO(handler_for_once_then_default, 1110), SCENARIO(handler_put_back, 1100),
          SCENARIO(after_system, 1000), SCENARIO(environment_overwritten, 1000))
