/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The part of machine.c that is for aarch64. Nothing else includes it. */
#ifndef ARCTALLY_RUNTIME_OS_MACHINE_AARCH64_H
#define ARCTALLY_RUNTIME_OS_MACHINE_AARCH64_H

__asm__(".pushsection .text.machine_call_on_stack, \"ax\"\n"
        ".balign 4\n"
        ".globl machine_call_on_stack\n"
        ".hidden machine_call_on_stack\n"
        ".type machine_call_on_stack, %function\n"
        "machine_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    stp x29, x30, [sp, -16]!\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset x29, -16\n"
        "    .cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    mov sp, x2\n"
        "    blr x1\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], 16\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size machine_call_on_stack, . - machine_call_on_stack\n"
        ".popsection");

#define RESTORER NULL /* The kernel has its own. */
#define RESTORER_FLAG 0
#define STACK_POINTER sp
#define RED_ZONE 0

/* A frame is the information, then the context. */
#define FRAME_CFA(info, context) (info)
#define FRAME_START(frame) ((uintptr_t)(frame)->info)

/* The context ends in a list of records. Where long vectors overflow it, one points to the rest. */
static inline void relocate_context(ucontext_t *context, uintptr_t distance)
{
    enum { EXTRA_RECORD = 0x45585401 };
    struct __attribute__((may_alias)) record {
        uint32_t magic, size;
        uintptr_t rest;
    } *record = (void *)context->uc_mcontext.__reserved;
    for (; record->magic; record = (void *)((uintptr_t)record + record->size))
        if (record->magic == EXTRA_RECORD)
            record->rest += distance;
}

static inline void jump_to_handler(const struct machine_frame *frame, void *handler)
{
    register uintptr_t x0 __asm__("x0") = (uintptr_t)frame->number;
    register void *x1 __asm__("x1") = frame->info;
    register void *x2 __asm__("x2") = frame->context;
    register void *x3 __asm__("x3") = frame->return_address;
    register uintptr_t x4 __asm__("x4") = frame->context->uc_mcontext.regs[29];
    register void *x16 __asm__("x16") = handler;
    __asm__ volatile("mov sp, x1; mov x30, x3; mov x29, x4; br x16"
                     :
                     : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x16)
                     : "memory");
}

/* Instructions that change nothing, but that valgrind takes for a request. */
static inline uintptr_t ask_valgrind(const uintptr_t request[6])
{
    register uintptr_t answer __asm__("x3") = 0;
    register const uintptr_t *x4 __asm__("x4") = request;
    __asm__ volatile("ror x12, x12, 3; ror x12, x12, 13; ror x12, x12, 51; ror x12, x12, 61\n"
                     "orr x10, x10, x10"
                     : "+r"(answer)
                     : "r"(x4)
                     : "memory");
    return answer;
}

#endif
