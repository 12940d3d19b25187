/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints all that a program can learn of its signals. It must read as it does uninstrumented. */
#include "scenario.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void quiet(int number)
{
    (void)number;
}

static const char *name_of(void (*handler)(int))
{
    return handler == SIG_DFL    ? "default"
           : handler == SIG_IGN  ? "ignored"
           : handler == SIG_ERR  ? "error"
           : handler == SIG_HOLD ? "held"
           : handler == quiet    ? "own"
                                 : "a stranger's";
}

static unsigned long long bits_of(const sigset_t *set)
{
    unsigned long long bits = 0;
    for (int number = 1; number <= 64; number++)
        bits |= (unsigned long long)(sigismember(set, number) == 1) << (number - 1);
    return bits;
}

static void show_mask(void)
{
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    printf("mask %llx\n", bits_of(&mask));
}

static void show(int number)
{
    struct sigaction action = {0};
    errno = 0;
    int result = sigaction(number, NULL, &action);
    printf("%d: %d, errno %d, %s, flags %x, mask %llx\n", number, result, errno,
           name_of(action.sa_handler), (unsigned)action.sa_flags, bits_of(&action.sa_mask));
}

static void play_at_start(void)
{
    printf("errno %d, dlerror %s, descriptor %d\n", errno, dlerror() ? "set" : "clear", dup(0));
    show_mask();
    for (int number = -1; number <= 66; number++)
        show(number);
}

static void try_setter(void (*(*set)(int, void (*)(int)))(int))
{
    static const int numbers[] = {SIGINT, SIGSEGV, SIGABRT, SIGCHLD, SIGKILL, 0, 99};
    void (*const handlers[])(int) = {quiet, SIG_DFL, SIG_DFL, SIG_IGN, quiet, SIG_DFL};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        for (size_t j = 0; j < sizeof handlers / sizeof *handlers; j++) {
            errno = 0;
            const char *before = name_of(set(numbers[i], handlers[j]));
            printf("was %s, errno %d; ", before, errno);
            show(numbers[i]);
        }
    }
}

static void play_setters(void)
{
    try_setter(signal);
    try_setter(sigset);
#ifdef __GLIBC__
    try_setter(sysv_signal);
    try_setter(ssignal);
#endif
    for (int i = 0; i < 2; i++)
        puts(name_of(sigset(SIGINT, SIG_HOLD)));
    show_mask();
    puts(name_of(sigset(SIGINT, SIG_DFL)));
    show_mask();
    sigignore(SIGHUP);
    show(SIGHUP);
    raise(SIGINT);
}

static void look_around(int number, siginfo_t *info, void *context)
{
    printf("code %d, value %d, interrupted mask %llx, ", info->si_code, info->si_value.sival_int,
           bits_of(&((ucontext_t *)context)->uc_sigmask));
    show_mask();
    show(number);
    errno = EDOM;
}

static void play_within_handlers(void)
{
    static const int numbers[] = {SIGTERM, SIGSEGV, SIGABRT};
    static const unsigned flags[] = {0, SA_NODEFER, SA_RESETHAND, SA_RESTART | SA_ONSTACK};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        for (size_t j = 0; j < sizeof flags / sizeof *flags; j++) {
            struct sigaction action = {.sa_sigaction = look_around,
                                       .sa_flags = (int)(SA_SIGINFO | flags[j])};
            sigaddset(&action.sa_mask, SIGUSR2);
            sigaction(numbers[i], &action, &action);
            sigqueue(getpid(), numbers[i], (union sigval){42});
            printf("errno %d; ", errno);
            show(numbers[i]);
        }
    }
}

static int pipe_ends[2];

static void feed_pipe(int number)
{
    (void)number;
    if (write(pipe_ends[1], "x", 1) != 1)
        _exit(98);
}

static void play_restarts(void)
{
    char byte;
    handle(SIGALRM, feed_pipe, (int)(SA_RESETHAND | SA_RESTART));
    if (pipe(pipe_ends) == 0)
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
    printf("read gave %zd\n", read(pipe_ends[0], &byte, 1));
    for (int interrupt = 1; interrupt >= 0; interrupt--) {
        siginterrupt(SIGALRM, interrupt);
        show(SIGALRM);
    }
}

static void show_stack(void)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("stack of %zu bytes, flags %d\n", stack.ss_size, stack.ss_flags);
}

static void change_stack(void)
{
    static char own[64 * 1024];
    stack_t before;
    show_stack();
    sigaltstack(&(stack_t){.ss_sp = own, .ss_size = sizeof own}, &before);
    show_stack();
    printf("%d\n", sigaltstack(&before, NULL));
    show_stack();
    printf("%d\n", sigaltstack(&(stack_t){.ss_sp = own, .ss_size = 1}, NULL));
}

static void play_alternate_stacks(void)
{
    change_stack();
    in_thread(change_stack, 0);
}

static void play_masks_of_threads(void)
{
    mask_signal(SIG_BLOCK, SIGUSR1);
    in_thread(show_mask, 0);
    show_mask();
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 32
    pthread_t thread;
    pthread_attr_t attributes;
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &set);
    pthread_create(&thread, &attributes, call_in_thread, (void *)show_mask);
    pthread_join(thread, NULL);
#endif
}

/* A garbage collector's write barrier: the handler opens the page, and the store is tried again. */
static volatile double *pages[2];
static uintptr_t faulting_frame;

static void open_page(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    if (info->si_addr == pages[0])
        *pages[1] = 2.5; /* A fault within a fault. */
    printf("on the thread's stack: %d\n", faulting_frame - (uintptr_t)&context < 64 * 1024);
    mprotect(info->si_addr, 1, PROT_READ | PROT_WRITE);
}

static void write_to_closed_page(void)
{
    faulting_frame = (uintptr_t)__builtin_frame_address(0);
    double in_register = (double)sink / 3;
    for (int i = 0; i < 2; i++)
        pages[i] = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *pages[0] = in_register;
    printf("%f %f\n", *pages[0], *pages[1]);
}

static void play_recovered_faults(void)
{
    struct sigaction action = {.sa_sigaction = open_page, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    write_to_closed_page();
    in_thread(write_to_closed_page, 0);
}

static sigjmp_buf recovery;

static void jump_back(int number)
{
    siglongjmp(recovery, number);
}

static void play_jumps_out_of_handler(void)
{
    handle(SIGSEGV, jump_back, 0);
    for (volatile int i = 0; i < 100; i++)
        if (!sigsetjmp(recovery, 1))
            fault();
    show_mask();
    show_stack();
}

static int descend(int kilobytes)
{
    volatile char room[1024] = {1};
    return kilobytes ? descend(kilobytes - 1) + room[0] : 0;
}

static void go_deep(int number)
{
    printf("%d went %d KB deep\n", number, descend(500));
}

static void raise_deep_signals(void)
{
    static const int numbers[] = {SIGUSR1, SIGSEGV, SIGABRT, SIGCHLD, SIGWINCH, SIGTSTP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        handle(numbers[i], go_deep, SA_ONSTACK);
        raise(numbers[i]);
        show(numbers[i]);
    }
}

/* With no alternate stack, SA_ONSTACK means the thread's own. */
static void play_deep_handlers(void)
{
    raise_deep_signals();
    in_thread(raise_deep_signals, 4 << 20);
}

static void play_no_zombies(void)
{
    handle(SIGCHLD, quiet, SA_ONSTACK | SA_RESTART | SA_NOCLDWAIT);
    if (!fork())
        _exit(0);
    printf("wait gives %d\n", wait(NULL) > 0);
}

SCENARIOS(SCENARIO(at_start, 1000), SCENARIO(setters, 1000), SCENARIO(within_handlers, 1000),
          SCENARIO(restarts, 1000), SCENARIO(alternate_stacks, 1000),
          SCENARIO(masks_of_threads, 1000), SCENARIO(recovered_faults, 1000),
          SCENARIO(jumps_out_of_handler, 1000), SCENARIO(deep_handlers, 1000),
          SCENARIO(no_zombies, 1000))
