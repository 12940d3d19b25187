/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where the cold paths of compiled code enter the runtime.
 *
 * A call that GCC knows of would cost its function a frame and its registers, on the hot path too.
 * So compiled code hides the call in an asm, and steps over its red zone first:
 *
 *     lea -128(%rsp), %rsp
 *     call stub
 *
 * %r11 is an address and %rax a value. A stub changes only %r10, %r11 and the flags, and returns
 * with the stack as it was before the `lea`. */
#ifdef __x86_64__

#include <cet.h>

#define RED_ZONE 128

#define ARCH_PRCTL 158
#define SET_GS 0x1001

#define SITE_TOTAL 8
#define SITE_TABLE 16
#define TABLE_RUNNING 4
#define TABLE_COUNTS 8
#define TABLE_VALUES 272
#define TABLE_BUCKETS 656

.macro label name
    .globl \name
    .hidden \name
    .type \name, @function
\name:
.endm

.macro stub_frame
    .cfi_startproc
    .cfi_def_cfa_offset RED_ZONE + 8
    .cfi_offset %rip, -RED_ZONE - 8
.endm

/* The entry for code that uses %gs, whose address is still in the counter section. */
.macro gs_entry name
#ifndef ARCTALLY_SHARED
    label \name\()_gs
    add %fs:__arctally_gs@tpoff, %r11
#endif
.endm

/* A site that meets a value already in its table: ends one run and starts another, as values.c. */
.macro miss name
    .p2align 4
    stub_frame
    gs_entry \name\()_stub
    label \name\()_stub
    mov SITE_TABLE(%r11), %r10
    test %r10, %r10
    jz 4f
    add %r11, %r10
    /* Signals leave our own red zone alone. */
    mov %rcx, -8(%rsp)
    mov %rdx, -16(%rsp)
    mov %rax, %rcx
    imul hash(%rip), %rcx
    shr $58, %rcx
    mov TABLE_BUCKETS(%r10,%rcx,4), %edx
1:  bsf %edx, %ecx
    jz 3f
    cmp TABLE_VALUES(%r10,%rcx,8), %rax
    jne 2f
    mov %rax, (%r11)
    mov SITE_TOTAL(%r11), %rdx
    sub running(%rip), %rdx
    mov TABLE_RUNNING(%r10), %r11d
    add %rdx, TABLE_COUNTS(%r10,%r11,8)
    sub %rdx, TABLE_COUNTS(%r10,%rcx,8)
    mov %ecx, TABLE_RUNNING(%r10)
    mov -8(%rsp), %rcx
    mov -16(%rsp), %rdx
    ret $RED_ZONE
2:  btr %ecx, %edx
    jmp 1b
3:  mov -8(%rsp), %rcx
    mov -16(%rsp), %rdx
4:  lea \name(%rip), %r10
    jmp call_c
    .cfi_endproc
    .size \name\()_stub, . - \name\()_stub
.endm

.macro forward name, function
    label \name
    lea \function(%rip), %r10
    jmp call_c
    .cfi_endproc
    .size \name, . - \name
.endm

    .text
    miss __arctally_topn_miss
    miss __arctally_indirect_miss

    stub_frame
    gs_entry __arctally_topn_sample_stub
    forward __arctally_topn_sample_stub, __arctally_topn_sample

    stub_frame
    gs_entry __arctally_indirect_sample_stub
    forward __arctally_indirect_sample_stub, __arctally_indirect_sample

    stub_frame
    forward __arctally_enter_stub, __arctally_enter_slowly

/* Before a system call, whose number is in %eax and whose first argument in %edi. This one changes
 * only the flags. */
    stub_frame
    label __arctally_system_call_stub
    cmp $ARCH_PRCTL, %eax
    jne 1f
    cmp $SET_GS, %edi
    jne 1f
    push %r10
    push %r11
    lea -RED_ZONE(%rsp), %rsp
    .cfi_adjust_cfa_offset RED_ZONE + 16
    lea __arctally_announce_gs_write(%rip), %r10
    call call_c
    pop %r11
    pop %r10
    .cfi_adjust_cfa_offset -RED_ZONE - 16
1:  ret $RED_ZONE
    .cfi_endproc
    .size __arctally_system_call_stub, . - __arctally_system_call_stub

/* %r11 = (*%r10)(%r11, %rax), for a function that uses general registers only. */
    .type call_c, @function
call_c:
    stub_frame
    push %rbp
    .cfi_def_cfa_offset RED_ZONE + 16
    .cfi_offset %rbp, -RED_ZONE - 16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9
    push %\register
    .endr
    and $-16, %rsp
    mov %r11, %rdi
    mov %rax, %rsi
    call *%r10
    mov %rax, %r11
    lea -56(%rbp), %rsp
    .irp register, r9, r8, rdi, rsi, rdx, rcx, rax, rbp
    pop %\register
    .endr
    .cfi_def_cfa %rsp, RED_ZONE + 8
    ret $RED_ZONE
    .cfi_endproc
    .size call_c, . - call_c

/* x87, SSE, AVX and the three parts of AVX-512. */
#define STATE_PARTS 0xe7
#define LEGACY_STATE 512

/* thread_call_preserving. The x87 stack is emptied for the callee, as the ABI asks. */
    label __arctally_call_preserving
    .cfi_startproc
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    push %rdi
    push %rsi
    call __arctally_state_size
    push %rax
    test %eax, %eax
    jz 1f
    mov %eax, %eax
    sub %rax, %rsp
    and $-64, %rsp
    .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
    movq $0, LEGACY_STATE + \offset(%rsp)
    .endr
    mov $STATE_PARTS, %eax
    xor %edx, %edx
    xsave (%rsp)
    jmp 2f
1:  sub $LEGACY_STATE, %rsp
    and $-16, %rsp
    fxsave (%rsp)
2:  emms
    mov -16(%rbp), %rdi
    call *-8(%rbp)
    mov %rax, %rcx
    cmpl $0, -24(%rbp)
    je 3f
    mov $STATE_PARTS, %eax
    xor %edx, %edx
    xrstor (%rsp)
    jmp 4f
3:  fxrstor (%rsp)
4:  mov %rcx, %rax
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size __arctally_call_preserving, . - __arctally_call_preserving

    .section .rodata
    .p2align 3
hash:
    .quad 0x9e3779b97f4a7c15 /* ABI_HASH */
running:
    .quad 0xc000000000000000 /* ABI_RUNNING */

#elif defined __aarch64__
/* No code, so nothing here stands in the way of BTI, PAC or the guarded control stack. */
    .section .note.gnu.property, "a"
    .p2align 3
    .long 4, 16, 5
    .asciz "GNU"
    .long 0xc0000000, 4, 7, 0
#endif

    .section .note.GNU-stack, "", %progbits
