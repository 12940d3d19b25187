/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The little that depends on the processor, and signals as the kernel sees them. Async-signal-safe.
 */
#ifndef ARCTALLY_RUNTIME_OS_MACHINE_H
#define ARCTALLY_RUNTIME_OS_MACHINE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LAST_SIGNAL = 64, SMALLEST_PAGE = 4096 };

/* No two living threads have the same. */
static inline uintptr_t thread_pointer(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

/* True only if libc knows that the process has never had another. */
bool machine_has_one_thread(void);

/* As getauxval. */
uintptr_t machine_auxiliary_value(unsigned long type);
size_t machine_page_size(void);

static inline uint64_t signal_bit(int number)
{
    return UINT64_C(1) << (number - 1);
}

/* Those that libc keeps for itself, between the last ordinary signal and SIGRTMIN. */
static inline uint64_t machine_signals_of_libc(void)
{
#ifdef __GLIBC__
    return signal_bit(32) | signal_bit(33);
#else
    return signal_bit(32) | signal_bit(33) | signal_bit(34);
#endif
}

/* As pthread_sigmask, libc's own signals included. Returns the mask before. */
uint64_t machine_mask_signals(int how, uint64_t signals);

/* The kernel's struct sigaction. */
struct machine_action {
    void *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

/* What runs `handler` with three arguments and every signal blocked. */
struct machine_action machine_action_for(void (*handler)(int, siginfo_t *, void *), int flags);
bool machine_set_action(int number, const struct machine_action *action,
                        struct machine_action *before);

/* Whether the eight bytes at `address` can be read, or written. The second overwrites them. */
bool machine_can_read(uintptr_t address);
bool machine_can_write(uintptr_t address);

/* Of the code that a signal interrupted. */
uintptr_t machine_stack_pointer(const ucontext_t *context);

/* Calls `function` on the stack that ends at `top`. */
void machine_call_on_stack(void *argument, void (*function)(void *), void *top);

/* Whether the kernel called a handler, and not some other handler. `frame` is the handler's
 * __builtin_dwarf_cfa(). */
bool machine_is_signal_frame(const siginfo_t *info, const void *context, const void *frame);

/* What the kernel put on a stack in order to call a handler. */
struct machine_frame {
    int number;
    siginfo_t *info;
    ucontext_t *context;
    void *return_address;
};

/* Moves a frame from the top of the alternate stack to the stack that was interrupted, where the
 * kernel puts it without SA_ONSTACK. False if there is no room. */
bool machine_move_frame(struct machine_frame *frame);

/* Starts `handler` on the frame, as the kernel does. */
__attribute__((noreturn)) void machine_enter_handler(const struct machine_frame *frame,
                                                     void *handler);

bool machine_under_valgrind(void);

/* Spares valgrind's users a warning about each change to this stack. */
void machine_announce_stack(void *memory, size_t size);

#endif
