/* workload: churn of 64 KiB to 16 MiB blocks, every page of which is used. */
#include "bench.h"

enum { SLOTS = 48, REPLACEMENTS = 6000, STRIDE = 4096 };

int main(void) {
    unsigned char *blocks[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    uint64_t seed = 1, sum = 0;
    for (int i = 0; i < REPLACEMENTS; i++) {
        uint32_t slot = random_below(&seed, SLOTS);
        for (size_t at = 0; at < sizes[slot]; at += STRIDE) {
            sum += blocks[slot][at];
        }
        free(blocks[slot]);

        uint32_t base = 65536u << random_below(&seed, 8);
        size_t size = base + random_below(&seed, base);
        int zeroed = i % 8 == 0;
        unsigned char *block = checked(zeroed ? calloc(1, size) : malloc(size));
        for (size_t at = 0; at < size; at += STRIDE) {
            require(!zeroed || block[at] == 0, "calloc returns zeros");
            block[at] = (unsigned char)i;
        }
        blocks[slot] = block;
        sizes[slot] = size;
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        free(blocks[slot]);
    }
    print_checksum(sum);
}
