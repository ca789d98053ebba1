/* Two mutator threads, each replacing random lists in a table of its own. */
#include "workload.h"

#include <pthread.h>

enum { THREADS = 2, SLOTS = 1 << 12, ROUNDS = 1200000, MAX_LENGTH = 32, SIZES = 4 };

typedef struct cell {
    struct cell *next;
    uint64_t words[]; /* one to four */
} cell;

typedef struct worker {
    pthread_t thread;
    uint64_t seed, sum;
} worker;

static strata_gc *heap;
static strata_gc_type cell_types[SIZES];
static strata_gc_type table_type;

static void make_list(strata_gc_mutator *mutator, cell **list, uint32_t shape) {
    cell *held = NULL;
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &held, 1);
    strata_gc_set(mutator, list, NULL);
    for (uint32_t i = 0; i <= shape % MAX_LENGTH; i++) {
        cell *newest = checked(strata_gc_allocate(mutator, &held, cell_types[i % SIZES]));
        newest->words[0] = shape % 1000 + i;
        strata_gc_store(mutator, newest, &newest->next, *list);
        strata_gc_set(mutator, list, newest);
    }
    strata_gc_pop(mutator, &frame);
}

/* Reads a list for the last time. */
static uint64_t retire(const cell *list) {
    uint64_t sum = 0;
    for (; list != NULL; list = list->next) {
        sum += list->words[0];
    }
    return sum;
}

static void *work(void *argument) {
    worker *self = argument;
    strata_gc_mutator *mutator = checked(strata_gc_attach(heap));
    struct {
        table *lists;
        cell *newest;
    } held = {NULL, NULL};
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &held, 2);
    checked(strata_gc_allocate_array(mutator, &held.lists, table_type, SLOTS));
    uint64_t seed = self->seed;
    uint64_t sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t index = next_random(&seed) % SLOTS;
        sum += retire(held.lists->items[index]);
        make_list(mutator, &held.newest, next_random(&seed));
        strata_gc_store(mutator, held.lists, &held.lists->items[index], held.newest);
    }
    self->sum = sum;
    strata_gc_detach(mutator);
    return NULL;
}

int main(int argc, char **argv) {
    heap = open_heap(argc > 1 ? argv[1] : NULL, 0);
    table_type = define_table(heap);
    for (size_t i = 0; i < SIZES; i++) {
        cell_types[i] = define_record(heap, "cell", sizeof(cell) + (1 + i) * sizeof(uint64_t),
                                      STRATA_GC_SLOT(cell, next));
    }
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i].seed = (uint64_t)i + 1;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) {
            return EXIT_FAILURE;
        }
    }
    uint64_t sum = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        sum += workers[i].sum;
    }
    print_results(checked(strata_gc_attach(heap)), sum);
    strata_gc_destroy(heap);
    return 0;
}
