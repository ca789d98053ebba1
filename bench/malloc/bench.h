/* Small utilities shared by the C workloads. */
#ifndef BENCH_H
#define BENCH_H

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Linear congruential generator; returns a number below `bound`. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(((*state >> 32) * bound) >> 32);
}

static inline void require(int ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static inline void *checked(void *block) {
    require(block != NULL, "allocation");
    return block;
}

static inline void print_checksum(uint64_t sum) {
    printf("checksum %016" PRIx64 "\n", sum);
}

#endif
