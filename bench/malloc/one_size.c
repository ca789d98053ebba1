/* workload: plain loops of malloc and free, each with blocks of one size. */
#include "bench.h"

enum { BATCH = 100 };

static uint64_t sum;

static void one_at_a_time(size_t size, int count) {
    for (int i = 0; i < count; i++) {
        volatile unsigned char *block = checked(malloc(size));
        block[0] = (unsigned char)i;
        sum += block[0];
        free((void *)block);
    }
}

static void in_batches(size_t size, int count) {
    unsigned char *blocks[BATCH];
    for (int done = 0; done < count; done += BATCH) {
        for (int i = 0; i < BATCH; i++) {
            blocks[i] = checked(malloc(size));
            blocks[i][0] = (unsigned char)i;
        }
        for (int i = 0; i < BATCH; i++) {
            sum += blocks[i][0];
            free(blocks[i]);
        }
    }
}

int main(void) {
    static const size_t sizes[] = {16, 64, 256, 1000, 4000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        one_at_a_time(sizes[i], 8000000);
        in_batches(sizes[i], 4000000);
    }
    print_checksum(sum);
}
