/* The switch between machine stacks, in assembly for each processor: push the registers that a
 * call must preserve, exchange stack pointers, and pop the other side's. */
#include "lib/frame/context.h"

#include <stdint.h>

/* Where a new context goes on. It has no caller, so a backtrace ends there. */
void strata_context_start(void);

#define BEGIN_FUNCTION(name)                                                                       \
    ".pushsection .text." #name ",\"ax\",%progbits\n"                                              \
    ".p2align 4\n"                                                                                 \
    ".globl " #name "\n"                                                                           \
    ".hidden " #name "\n"                                                                          \
    ".type " #name ",%function\n" #name ":\n"

#define END_FUNCTION(name) ".size " #name ",.-" #name "\n.popsection\n"

#if defined(__x86_64__)

typedef struct {
    uintptr_t padding; /* aligns the stack for the call of `arrive` */
    uintptr_t r15, r14;
    void *argument;                /* r13 */
    void (*start)(void *argument); /* r12 */
    uintptr_t rbx, rbp;
    void (*resume_at)(void);
} saved_registers;

_Static_assert(sizeof(saved_registers) == 64, "the assembly pushes eight words");

/* It leaves by a jump, which is predicted from its history. A return would be predicted to go back
 * to the stack just left. */
/* clang-format off */
__asm__(BEGIN_FUNCTION(strata_context_swap)
        "push %rbp\n"
        "push %rbx\n"
        "push %r12\n"
        "push %r13\n"
        "push %r14\n"
        "push %r15\n"
        "push %rax\n"
        "mov (%rsi), %rax\n"
        "mov %rsp, (%rsi)\n"
        "mov %rax, %rsp\n"
        "call *%rdx\n"
        "pop %rax\n"
        "pop %r15\n"
        "pop %r14\n"
        "pop %r13\n"
        "pop %r12\n"
        "pop %rbx\n"
        "pop %rbp\n"
        "pop %rcx\n"
        "mov $1, %eax\n"
        "jmp *%rcx\n"
        END_FUNCTION(strata_context_swap)

        BEGIN_FUNCTION(strata_context_start)
        ".cfi_startproc\n"
        ".cfi_undefined rip\n"
        "mov %r13, %rdi\n"
        "call *%r12\n"
        "ud2\n"
        ".cfi_endproc\n"
        END_FUNCTION(strata_context_start));
/* clang-format on */

#elif defined(__aarch64__)

typedef struct {
    void (*start)(void *argument); /* x19 */
    void *argument;                /* x20 */
    uintptr_t x21_to_x29[9];
    void (*resume_at)(void); /* x30 */
    double d8_to_d15[8];
} saved_registers;

_Static_assert(sizeof(saved_registers) == 160, "the assembly stores twenty words");

/* It leaves by a return, the one branch that needs no landing pad under branch protection. */
/* clang-format off */
__asm__(BEGIN_FUNCTION(strata_context_swap)
        "hint 34\n" /* bti c */
        "stp x19, x20, [sp, -160]!\n"
        "stp x21, x22, [sp, 16]\n"
        "stp x23, x24, [sp, 32]\n"
        "stp x25, x26, [sp, 48]\n"
        "stp x27, x28, [sp, 64]\n"
        "stp x29, x30, [sp, 80]\n"
        "stp d8, d9, [sp, 96]\n"
        "stp d10, d11, [sp, 112]\n"
        "stp d12, d13, [sp, 128]\n"
        "stp d14, d15, [sp, 144]\n"
        "ldr x3, [x1]\n"
        "mov x4, sp\n"
        "str x4, [x1]\n"
        "mov sp, x3\n"
        "blr x2\n"
        "ldp d14, d15, [sp, 144]\n"
        "ldp d12, d13, [sp, 128]\n"
        "ldp d10, d11, [sp, 112]\n"
        "ldp d8, d9, [sp, 96]\n"
        "ldp x29, x30, [sp, 80]\n"
        "ldp x27, x28, [sp, 64]\n"
        "ldp x25, x26, [sp, 48]\n"
        "ldp x23, x24, [sp, 32]\n"
        "ldp x21, x22, [sp, 16]\n"
        "ldp x19, x20, [sp], 160\n"
        "mov w0, 1\n"
        "ret\n"
        END_FUNCTION(strata_context_swap)

        BEGIN_FUNCTION(strata_context_start)
        ".cfi_startproc\n"
        ".cfi_undefined x30\n"
        "mov x0, x20\n"
        "blr x19\n"
        "brk 0\n"
        ".cfi_endproc\n"
        END_FUNCTION(strata_context_start));
/* clang-format on */

#else
#error "tasks need x86-64 or AArch64"
#endif

void *strata_context_make(void *top, void (*start)(void *argument), void *argument) {
    saved_registers *saved = (saved_registers *)top - 1;
    *saved = (saved_registers){
        .start = start,
        .argument = argument,
        .resume_at = strata_context_start,
    };
    return saved;
}
