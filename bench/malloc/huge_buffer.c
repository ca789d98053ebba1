/* workload: one buffer of 64 MiB is allocated, filled and freed, over and over. */
#include "bench.h"

enum { BYTES = 64 << 20, ROUNDS = 200 };

int main(void) {
    uint64_t sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        unsigned char *buffer = memset(checked(malloc(BYTES)), round, BYTES);
        sum += ((volatile unsigned char *)buffer)[BYTES - 1 - round];
        free(buffer);
    }
    print_checksum(sum);
}
