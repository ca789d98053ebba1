#include "neighbours.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct worker {
    pthread_t thread;
    size_t number;
    thread_job *job;
} worker;

static void *work(void *argument) {
    const worker *self = argument;
    strata_gc_mutator *own = strata_gc_attach(heap);
    REQUIRE(own != NULL);
    self->job(own, self->number);
    strata_gc_detach(own);
    return NULL;
}

static void start_workers(worker *workers, size_t count, thread_job *job) {
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.number = i, .job = job};
        REQUIRE(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
}

static void join_workers(const worker *workers, size_t count) {
    strata_gc_enter_blocking(mutator);
    for (size_t i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    strata_gc_leave_blocking(mutator);
}

void run_threads(thread_job *job) {
    worker workers[THREADS];
    start_workers(workers, THREADS, job);
    join_workers(workers, THREADS);
}

enum { NEIGHBOURS = 2, LIST_LENGTH = 20, REST_MICROSECONDS = 1000 };

static worker neighbours[NEIGHBOURS];
static strata_gc_type neighbour_type;
static atomic_bool are_wanted;

static const pair *untagged(const pair *reference) {
    return (const pair *)((uintptr_t)reference & ~options.tag_mask);
}

static void make_list(strata_gc_mutator *own, pair **held) {
    for (long i = 1; i <= LIST_LENGTH; i++) {
        pair *newest = strata_gc_allocate(own, &held[1], neighbour_type);
        REQUIRE(newest != NULL);
        newest->number = i;
        strata_gc_store(own, newest, &newest->right, i > 1 ? held[0] : NULL);
        held[0] = held[1];
    }
}

static void be_busy(strata_gc_mutator *own, size_t number) {
    pair *held[2] = {NULL, NULL};
    strata_gc_frame frame;
    strata_gc_push(own, &frame, held, 2);
    while (are_wanted) {
        make_list(own, held);
        if (number == 0) {
            strata_gc_collect(own);
        }
        strata_gc_enter_blocking(own);
        usleep(REST_MICROSECONDS);
        strata_gc_leave_blocking(own);
        long expected = LIST_LENGTH;
        for (const pair *each = untagged(held[0]); each != NULL; each = untagged(each->right)) {
            REQUIRE(each->number == expected--);
        }
        REQUIRE(expected == 0);
    }
    strata_gc_pop(own, &frame);
}

void start_neighbours(void) {
    neighbour_type =
        define((strata_gc_description){.layout = {.size = sizeof(pair), .slots = PAIR_SLOTS}});
    uint64_t before = statistics().collections;
    are_wanted = true;
    start_workers(neighbours, NEIGHBOURS, be_busy);
    while (statistics().collections == before) {
        strata_gc_safepoint(mutator);
        sched_yield();
    }
}

void stop_neighbours(void) {
    if (are_wanted) {
        are_wanted = false;
        join_workers(neighbours, NEIGHBOURS);
    }
}

bool belongs_to_neighbours(const void *object) {
    return are_wanted && strata_gc_type_of(object) == strata_gc_type_number(neighbour_type);
}
