/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The part of machine.c that is for x86-64. Nothing else includes it. */
#ifndef ARCTALLY_RUNTIME_OS_MACHINE_X86_64_H
#define ARCTALLY_RUNTIME_OS_MACHINE_X86_64_H

__asm__(".pushsection .text.machine_call_on_stack, \"ax\"\n"
        ".globl machine_call_on_stack\n"
        ".hidden machine_call_on_stack\n"
        ".type machine_call_on_stack, @function\n"
        "machine_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    mov %rdx, %rsp\n"
        "    call *%rsi\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size machine_call_on_stack, . - machine_call_on_stack\n"
        ".popsection");

/* Where a handler returns to. Debuggers know a signal frame by this name, and unwinders by these
 * very instructions, provided that the byte before them belongs to no function. */
__asm__(".pushsection .text.__restore_rt, \"ax\"\n"
        "    nop\n"
        ".type __restore_rt, @function\n"
        "__restore_rt:\n"
        "    movq $15, %rax\n"
        "    syscall\n"
        ".size __restore_rt, . - __restore_rt\n"
        ".popsection");
void __restore_rt(void) __attribute__((visibility("hidden")));

#define RESTORER __restore_rt
#define RESTORER_FLAG 0x04000000
#define STACK_POINTER gregs[REG_RSP]
#define RED_ZONE 128

/* A frame is the return address, the context, the information, then the vector registers. */
#define FRAME_CFA(info, context) (context)
#define FRAME_START(frame) ((uintptr_t)(frame)->context - sizeof(void *))

static inline void relocate_context(ucontext_t *context, uintptr_t distance)
{
    if (context->uc_mcontext.fpregs)
        context->uc_mcontext.fpregs = (void *)((uintptr_t)context->uc_mcontext.fpregs + distance);
}

static inline void jump_to_handler(const struct machine_frame *frame, void *handler)
{
    __asm__ volatile("lea -8(%%rdx), %%rsp; jmp *%%rcx"
                     :
                     : "D"(frame->number), "S"(frame->info), "d"(frame->context), "c"(handler),
                       "a"(0)
                     : "memory");
}

/* Instructions that change nothing, but that valgrind takes for a request. */
static inline uintptr_t ask_valgrind(const uintptr_t request[6])
{
    uintptr_t answer = 0;
    __asm__ volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi\n"
                     "xchg %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(request)
                     : "cc", "memory");
    return answer;
}

#endif
