/* workload: one thread allocates messages and another frees them. */
#include "bench.h"
#include <pthread.h>

enum { BATCHES = 2000, BATCH_SIZE = 4096, QUEUE_DEPTH = 16 };

static uint64_t *queue[QUEUE_DEPTH][BATCH_SIZE];
static int filled; /* batches waiting in the queue */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void wait_while_filled_is(int count) {
    pthread_mutex_lock(&lock);
    while (filled == count) {
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}

static void add_to_filled(int delta) {
    pthread_mutex_lock(&lock);
    filled += delta;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static void *produce(void *unused) {
    uint64_t seed = 1;
    for (int batch = 0; batch < BATCHES; batch++) {
        wait_while_filled_is(QUEUE_DEPTH);
        for (int i = 0; i < BATCH_SIZE; i++) {
            size_t words = 2 + random_below(&seed, i % 16 ? 14 : 126);
            uint64_t *message = checked(malloc(words * sizeof *message));
            message[0] = words;
            message[words - 1] = seed;
            queue[batch % QUEUE_DEPTH][i] = message;
        }
        add_to_filled(1);
    }
    return unused;
}

int main(void) {
    pthread_t producer;
    uint64_t sum = 0;
    require(pthread_create(&producer, NULL, produce, NULL) == 0, "pthread_create");
    for (int batch = 0; batch < BATCHES; batch++) {
        wait_while_filled_is(0);
        for (int i = 0; i < BATCH_SIZE; i++) {
            uint64_t *message = queue[batch % QUEUE_DEPTH][i];
            sum += message[message[0] - 1];
            free(message);
        }
        add_to_filled(-1);
    }
    pthread_join(producer, NULL);
    print_checksum(sum);
}
