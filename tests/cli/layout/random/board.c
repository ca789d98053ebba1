/* Starts a program on one of qemu's boards, and stops qemu when main returns. With -DINTERRUPTS,
 * interrupt(N) raises one that calls on_interruptN, and the second may nest on the first. */
#include <stddef.h>
#include <stdint.h>

#define KEPT __attribute__((used))

extern char data_image[], data_start[], data_end[], bss_end[], stack_top[];
int main(void);
void on_interrupt0(void);
void on_interrupt1(void);

volatile unsigned dice, sink;
void *volatile opaque;

KEPT void *memcpy(void *to, const void *from, size_t size) {
    for (size_t index = 0; index < size; index++) {
        ((volatile char *)to)[index] = ((const char *)from)[index];
    }
    return to;
}

KEPT void *memset(void *to, int byte, size_t size) {
    for (size_t index = 0; index < size; index++) {
        ((volatile char *)to)[index] = (char)byte;
    }
    return to;
}

/* Apart from its caller, which must first turn the floating-point unit on. */
__attribute__((noinline)) static void run(void) {
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(data_end, 0, (size_t)(bss_end - data_end));
    main();
}

#ifdef __riscv

#ifdef INTERRUPTS
/* The second is an exception within the first one's handler. */
KEPT __attribute__((interrupt("machine"), aligned(4))) static void inner_trap(void) {
    uint32_t place = 0;
    on_interrupt1();
    __asm__ volatile("csrr %0, mepc; addi %0, %0, 4; csrw mepc, %0" : "=&r"(place));
}

KEPT __attribute__((interrupt("machine"), aligned(4))) static void outer_trap(void) {
    uint32_t place = 0;
    uint32_t status = 0;
    __asm__ volatile("csrr %0, mepc; csrr %1, mstatus" : "=r"(place), "=r"(status));
    on_interrupt0();
    __asm__ volatile("csrw mepc, %0; csrs mstatus, %1" : : "r"(place + 4), "r"(status));
}

void interrupt(int number) {
    __asm__ volatile("csrw mtvec, %0; ecall"
                     :
                     : "r"(number == 0 ? outer_trap : inner_trap)
                     : "memory");
}
#endif

KEPT void reset(void) {
    enum { FINISHER = 0x100000, PASS = 0x5555 };
    run();
    *(volatile uint32_t *)FINISHER = PASS;
}

__asm__(".section .vectors, \"ax\"\n.global start\nstart:\n"
        ".option push\n.option norelax\nla gp, __global_pointer$\n.option pop\n"
        "la sp, stack_top\nli t0, 0x2000\ncsrs mstatus, t0\ncall reset\n1: j 1b\n.text");

#else

#define REGISTER(address) (*(volatile uint32_t *)(address))

KEPT void __aeabi_memcpy(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

KEPT void __aeabi_memclr(void *to, size_t size) {
    memset(to, 0, size);
}

KEPT void __aeabi_memcpy4(void *, const void *, size_t) __attribute__((alias("__aeabi_memcpy")));
KEPT void __aeabi_memcpy8(void *, const void *, size_t) __attribute__((alias("__aeabi_memcpy")));
KEPT void __aeabi_memclr4(void *, size_t) __attribute__((alias("__aeabi_memclr")));
KEPT void __aeabi_memclr8(void *, size_t) __attribute__((alias("__aeabi_memclr")));

void interrupt(int number) {
    REGISTER(0xE000E200) = 1U << number; /* pending */
    __asm__ volatile("dsb; isb" : : : "memory");
}

KEPT void start(void) {
#ifdef __ARM_FP
    REGISTER(0xE000ED88) = 0xF << 20;
    __asm__ volatile("dsb; isb" : : : "memory");
#endif
    REGISTER(0xE000E400) = 0x4080; /* priorities */
    REGISTER(0xE000E100) = 3;      /* enabled */
    run();
    __asm__ volatile("movs r0, #0x18; mov r1, %0; bkpt 0xAB" : : "l"(0x20026) : "r0", "r1");
}

KEPT __attribute__((section(".vectors"))) static void (*const vectors[18])(void) = {
    (void (*)(void))stack_top,
    start,
#ifdef INTERRUPTS
    [16] = on_interrupt0,
    on_interrupt1,
#endif
};

#endif
