/* The smallest firmware that has a stack to bound: a main loop and one interrupt handler, which
 * call the same function. docs/stack.md builds it. */
#include <stdint.h>

#define UART_DATA (*(volatile uint8_t *)0x40004404)

static void send(const char *text) {
    for (; *text != '\0'; text++) {
        UART_DATA = (uint8_t)*text;
    }
}

static void report(unsigned count) {
    char line[64] = {(char)('0' + count % 10)};
    send(line);
}

void SysTick_Handler(void) {
    report(0);
}

int main(void) {
    for (unsigned count = 0;; count++) {
        report(count);
    }
}
