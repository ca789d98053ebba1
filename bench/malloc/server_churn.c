/* workload: short-lived threads replace blocks left by threads that exited. */
#include "bench.h"
#include <pthread.h>

enum { THREADS = 2, GENERATIONS = 150, SLOTS = 20000, REQUESTS = 50000 };

/* State that each thread inherits from its predecessor. */
static struct shard {
    _Alignas(128) uint64_t seed;
    uint64_t sum;
    uint64_t *slots[SLOTS];
} shards[THREADS];

static void *serve(void *argument) {
    struct shard *shard = argument;
    for (int i = 0; i < REQUESTS; i++) {
        uint64_t **slot = &shard->slots[random_below(&shard->seed, SLOTS)];
        if (*slot) {
            shard->sum += (*slot)[(*slot)[0] - 1];
        }
        free(*slot);
        size_t words = 2 + random_below(&shard->seed, 124);
        *slot = checked(malloc(words * sizeof **slot));
        (*slot)[0] = words;
        (*slot)[words - 1] = shard->seed;
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    uint64_t sum = 0;
    for (int t = 0; t < THREADS; t++) {
        shards[t].seed = t + 1;
    }
    for (int generation = 0; generation < GENERATIONS; generation++) {
        for (int t = 0; t < THREADS; t++) {
            require(pthread_create(&threads[t], NULL, serve, &shards[t]) == 0, "pthread_create");
        }
        for (int t = 0; t < THREADS; t++) {
            pthread_join(threads[t], NULL);
        }
    }
    for (int t = 0; t < THREADS; t++) {
        sum += shards[t].sum;
        for (int i = 0; i < SLOTS; i++) {
            free(shards[t].slots[i]);
        }
    }
    print_checksum(sum);
}
