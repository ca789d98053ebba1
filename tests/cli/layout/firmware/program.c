/* Each piece of work uses stack that the compiler's call graph does not show. WORK picks one. */
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#define APART __attribute__((noinline))

struct six_words {
    int words[6];
};

void runs_on(void);

volatile int number = 3;
volatile float single = 3;
volatile double twice = 7;
volatile uint64_t wide = 1000000007000000009;
char text[64];

APART void with_switch(void) {
    switch (number) {
    case 0:
        text[1] = 9;
        break;
    case 1:
        number = 40;
        break;
    case 2:
        text[7]++;
        break;
    case 3:
        number += 5;
        break;
    case 4:
        text[3] ^= 2;
        break;
    case 5:
        number <<= 2;
        break;
    default:
        break;
    }
}

APART void with_float_division(void) {
    single = single / (float)number;
}

APART void with_double_division(void) {
    twice = twice / 3.5;
}

APART void with_long_division(void) {
    wide = wide / (wide >> 25);
}

APART void with_memcpy(void) {
    memcpy(text, text + 32, (size_t)number * 8);
}

APART int first_of(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    volatile int first = va_arg(arguments, int);
    va_end(arguments);
    return first;
}

APART void with_variable_arguments(void) {
    number = first_of(1, number);
}

APART int word_of(struct six_words value) {
    volatile int word = value.words[number];
    return word;
}

APART void with_split_argument(void) {
    number = word_of((struct six_words){{number, 2, 3, 4, 5, 6}});
}

APART void with_assembly(void) {
    runs_on();
}

/* hook.c replaces it. */
__attribute__((weak)) void hook(void) {
}

APART void with_weak_function(void) {
    hook();
}

void tick(void) {
    volatile char buffer[24];
    buffer[number] = 1;
    text[0] = buffer[0];
}

#ifndef WORK
#define WORK with_switch
#endif

int main(void) {
    WORK();
    return 0;
}
