/* workload: four threads each replace blocks of 1 to 256 KiB, and touch only their ends. */
#include "bench.h"
#include <pthread.h>

enum { THREADS = 4, SLOTS = 64, REPLACEMENTS = 3000000 };

static void *replace(void *result) {
    unsigned char *blocks[SLOTS] = {0};
    uint64_t seed = *(uint64_t *)result;
    uint64_t sum = 0;
    for (int i = 0; i < REPLACEMENTS; i++) {
        unsigned char **slot = &blocks[random_below(&seed, SLOTS)];
        sum += *slot != NULL ? **slot : 0;
        free(*slot);
        uint32_t base = 1024U << random_below(&seed, 8);
        size_t size = base + random_below(&seed, base);
        *slot = checked(malloc(size));
        (*slot)[0] = (*slot)[size - 1] = (unsigned char)i;
    }
    for (int i = 0; i < SLOTS; i++) {
        free(blocks[i]);
    }
    *(uint64_t *)result = sum;
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    uint64_t results[THREADS];
    uint64_t sum = 0;
    for (int t = 0; t < THREADS; t++) {
        results[t] = (uint64_t)t + 1;
        require(pthread_create(&threads[t], NULL, replace, &results[t]) == 0, "pthread_create");
    }
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        sum += results[t];
    }
    print_checksum(sum);
}
