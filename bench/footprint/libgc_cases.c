/* Patterns of use under which a libgc may hold far more than the program has touched. */
#include "case.h"

#define GC_THREADS
#include <gc/gc.h>

static pthread_barrier_t barrier;

/* COUNT SIZE USED: a ring of pointer-free objects, each partly written, is replaced four times. */
static double libgc_sparse(const size_t *numbers) {
    size_t count = numbers[0];
    void **volatile ring = checked(GC_MALLOC(count * sizeof *ring));
    for (size_t i = 0; i < 4 * count; i++) {
        ring[i % count] = memset(checked(GC_MALLOC_ATOMIC(numbers[1])), 1, numbers[2]);
    }
    return resident_mib();
}

static void *hold_thirty_sizes(void *unused) {
    __attribute__((unused)) void *volatile held[30];
    for (size_t i = 0; i < 30; i++) {
        size_t size = 16 + i * 24;
        held[i] = i % 2 ? GC_MALLOC(size) : memset(checked(GC_MALLOC_ATOMIC(size)), 1, 16);
    }
    pthread_barrier_wait(&barrier);
    while (pause() < 0) {
    }
    return unused;
}

/* THREADS: they are idle while the main thread makes garbage. */
static double libgc_idle_threads(const size_t *numbers) {
    pthread_barrier_init(&barrier, NULL, (unsigned)numbers[0] + 1);
    for (size_t i = 0; i < numbers[0]; i++) {
        pthread_t thread;
        require(pthread_create(&thread, NULL, hold_thirty_sizes, NULL) == 0, "pthread_create");
    }
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 10000000; i++) {
        checked(GC_MALLOC(32));
    }
    return resident_mib();
}

int main(int count, char **arguments) {
    static const named_case cases[] = {
        {"libgc_sparse", libgc_sparse}, {"libgc_idle_threads", libgc_idle_threads}, {NULL, NULL}};
    GC_INIT();
    return run_case(cases, count, arguments);
}
