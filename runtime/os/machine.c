/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/machine.h"

#include "base/system.h"

#include <string.h>
#include <sys/auxv.h>

#if defined(__x86_64__)
#include "runtime/os/machine_x86_64.h"
#elif defined(__aarch64__)
#include "runtime/os/machine_aarch64.h"
#endif

/* glibc has a second name for it, which no test is likely to mock. */
#ifdef __GLIBC__
extern __typeof__(getauxval) __getauxval;
#define getauxval __getauxval
#endif

/* Since glibc 2.32. A weak reference takes nothing from a static libc. */
extern char __libc_single_threaded __attribute__((weak));

bool machine_has_one_thread(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

uintptr_t machine_auxiliary_value(unsigned long type)
{
    return getauxval(type);
}

size_t machine_page_size(void)
{
    return machine_auxiliary_value(AT_PAGESZ);
}

uint64_t machine_mask_signals(int how, uint64_t signals)
{
    uint64_t before = 0;
    SYSTEM(rt_sigprocmask, how, &signals, &before, sizeof signals);
    return before;
}

struct machine_action machine_action_for(void (*handler)(int, siginfo_t *, void *), int flags)
{
    return (struct machine_action){
        .handler = (void *)handler,
        .flags = (unsigned)(flags | SA_SIGINFO | RESTORER_FLAG),
        .restorer = RESTORER,
        .mask = UINT64_MAX,
    };
}

bool machine_set_action(int number, const struct machine_action *action,
                        struct machine_action *before)
{
    return SYSTEM(rt_sigaction, number, action, before, sizeof action->mask) == 0;
}

/* The kernel fetches the new mask before it finds that the request makes no sense. valgrind
 * would report that as the program's error. */
bool machine_can_read(uintptr_t address)
{
    if (machine_under_valgrind())
        return address != 0;
    return address != 0 && SYSTEM(rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) != -EFAULT;
}

bool machine_can_write(uintptr_t address)
{
    return SYSTEM(rt_sigprocmask, SIG_BLOCK, NULL, address, sizeof(uint64_t)) == 0;
}

uintptr_t machine_stack_pointer(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.STACK_POINTER;
}

bool machine_is_signal_frame(const siginfo_t *info, const void *context, const void *frame)
{
    (void)info, (void)context;
    return FRAME_CFA(info, context) == frame;
}

static bool has_room(uintptr_t start, size_t size)
{
    for (size_t left = size; left > SMALLEST_PAGE; left -= SMALLEST_PAGE)
        if (!machine_can_write(start + left - sizeof(uint64_t)))
            return false;
    return machine_can_write(start);
}

bool machine_move_frame(struct machine_frame *frame)
{
    enum { ALIGNMENT = 64 }; /* Of saved vector registers. */
    const stack_t *stack = &frame->context->uc_stack;
    uintptr_t start = FRAME_START(frame), end = (uintptr_t)stack->ss_sp + stack->ss_size;
    uintptr_t new_end = machine_stack_pointer(frame->context) - RED_ZONE;
    uintptr_t distance = (new_end - end) & -(uintptr_t)ALIGNMENT;
    if (!has_room(start + distance, end - start))
        return false;

    memcpy((void *)(start + distance), (const void *)start, end - start);
    frame->info = (void *)((uintptr_t)frame->info + distance);
    frame->context = (void *)((uintptr_t)frame->context + distance);
    relocate_context(frame->context, distance);
    return true;
}

void machine_enter_handler(const struct machine_frame *frame, void *handler)
{
    jump_to_handler(frame, handler);
    __builtin_unreachable();
}

enum { VALGRIND_IS_RUNNING = 0x1001, VALGRIND_ADD_STACK = 0x1501 };

bool machine_under_valgrind(void)
{
    return ask_valgrind((const uintptr_t[6]){VALGRIND_IS_RUNNING}) != 0;
}

void machine_announce_stack(void *memory, size_t size)
{
    uintptr_t start = (uintptr_t)memory;
    ask_valgrind((const uintptr_t[6]){VALGRIND_ADD_STACK, start, start + size});
}
