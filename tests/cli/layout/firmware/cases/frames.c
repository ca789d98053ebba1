/* Takes one interrupt with the largest exception frame that the processor has. With -mcmse it is a
 * non-secure one, whose missing vector then leads to the secure fault handler. */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

extern char stack_top[];

__attribute__((naked)) static void stop(void) {
    __asm__("movs r0, #0x18; ldr r1, =0x20026; bkpt 0xAB; b .; .ltorg");
}

#if __ARM_FEATURE_CMSE == 3
__attribute__((naked, used)) static void call_non_secure(void) {
    __asm__("bxns lr");
}
#endif

void start(void) {
    REGISTER(0xE000ED88) = 0xF << 20; /* the floating-point unit, or Helium */
#if __ARM_FEATURE_CMSE == 3
    REGISTER(0xE000EF34) |= 1 << 26; /* FPCCR.TS */
    REGISTER(0xE000E380) = 1;        /* the interrupt is non-secure */
#endif
    REGISTER(0xE000E100) = 1;
    __asm__ volatile("dsb; isb\n" USE_UNIT "\npush {r0}; str %1, [%0]; dsb; isb; pop {r0}"
                     :
                     : "r"(0xE000E200), "r"(1)
                     : "memory");
}

__attribute__((used, section(".vectors"))) static void (*const vectors[17])(void) = {
    (void (*)(void))stack_top, start, [3] = stop, [16] = stop};
