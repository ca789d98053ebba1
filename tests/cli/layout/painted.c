/* Runs `work` on a painted stack, and prints how many bytes of it were used. */
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define APART __attribute__((noinline))

enum { PAINT = 0xC5 };

static _Alignas(16) unsigned char stack[1 << 16];
static unsigned char *work_base;
static volatile int count = 5;

APART static int leaf(void) {
    volatile int words[24];
    for (int index = 0; index < 24; index++) {
        words[index] = index;
    }
    return words[count];
}

APART static int descend(int levels) {
    volatile int words[40];
    words[0] = levels;
    words[1] = levels > 1 ? descend(levels - 1) : leaf();
    return words[0] + words[1];
}

APART static void work(void) {
    /* Above the frame pointer lie its saved value and the return address. */
    work_base = (unsigned char *)__builtin_frame_address(0) + 2 * sizeof(void *);
    count = descend(count);
}

int main(void) {
    ucontext_t outer;
    ucontext_t inner;
    memset(stack, PAINT, sizeof stack);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    inner.uc_link = &outer;
    makecontext(&inner, work, 0);
    swapcontext(&outer, &inner);
    unsigned char *lowest = stack;
    while (*lowest == PAINT) {
        lowest++;
    }
    printf("%td\n", work_base - lowest);
    return 0;
}
