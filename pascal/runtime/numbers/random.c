/* The Mersenne Twister, MT19937, which Free Pascal uses too: one seed gives both the same numbers.
 * Setting `randseed` starts the sequence again, so the variable holds its complement once used. */
#include "pascal/runtime/system/system.h"

enum { WORDS = 624, MIDDLE = 397 };

uint32_t pas_randseed;

static uint32_t state[WORDS];
static uint32_t used_seed;
static int next = WORDS + 1;

static void seed(void) {
    state[0] = pas_randseed;
    for (uint32_t i = 1; i < WORDS; i++) {
        state[i] = 1812433253U * (state[i - 1] ^ state[i - 1] >> 30) + i;
    }
    used_seed = pas_randseed = ~pas_randseed;
    next = WORDS;
}

static void twist(void) {
    for (int i = 0; i < WORDS; i++) {
        uint32_t joined = (state[i] & 0x80000000U) | (state[(i + 1) % WORDS] & 0x7FFFFFFFU);
        state[i] = state[(i + MIDDLE) % WORDS] ^ joined >> 1 ^ (-(joined & 1) & 0x9908B0DFU);
    }
    next = 0;
}

int64_t pas_random_bits(pas_at at) {
    (void)at;
    if (next > WORDS || pas_randseed != used_seed) {
        seed();
    }
    if (next == WORDS) {
        twist();
    }
    uint32_t bits = state[next++];
    bits ^= bits >> 11;
    bits ^= bits << 7 & 0x9D2C5680U;
    bits ^= bits << 15 & 0xEFC60000U;
    return bits ^ bits >> 18;
}
