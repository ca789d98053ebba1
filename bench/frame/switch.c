/* The time of one switch between a loop and a generator, with tasks and with swapcontext. The two
 * take turns, and each figure is a median. */
#include "bench.h"

#include <ucontext.h>

enum { ROUNDS = 9, TASK_TRIPS = 2000000, CONTEXT_TRIPS = 200000, TARGET_RATIO = 10 };

static strata_control control;
static ucontext_t consumer, producer;
static long produced;

static void produce_in_task(void *argument) {
    (void)argument;
    for (;;) {
        produced++;
        strata_task_suspend(&control);
    }
}

static void produce_in_context(void) {
    for (;;) {
        produced++;
        swapcontext(&producer, &consumer);
    }
}

static double time_task(strata_task *task) {
    produced = 0;
    double began = seconds();
    for (int i = 0; i < TASK_TRIPS; i++) {
        strata_task_resume(&control, task);
    }
    require(produced == TASK_TRIPS, "the task's count");
    return (seconds() - began) * 1e9 / (2 * TASK_TRIPS);
}

static double time_context(void) {
    produced = 0;
    double began = seconds();
    for (int i = 0; i < CONTEXT_TRIPS; i++) {
        swapcontext(&consumer, &producer);
    }
    require(produced == CONTEXT_TRIPS, "the context's count");
    return (seconds() - began) * 1e9 / (2 * CONTEXT_TRIPS);
}

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double times[ROUNDS]) {
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static void measure(unsigned heap) {
    void *slot = NULL;
    strata_gc *collected = start(&control, heap, &slot, 1);
    strata_task *task = strata_task_new(&control, &slot, produce_in_task, NULL, NULL);
    require(task != NULL, "making a task");
    double task_times[ROUNDS], context_times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        task_times[round] = time_task(task);
        context_times[round] = time_context();
    }
    double ours = median(task_times), theirs = median(context_times);
    printf("%-14s %8.1f %12.1f %6.1f  %s\n", heap_name(heap), ours, theirs, theirs / ours,
           theirs >= TARGET_RATIO * ours ? "met" : "MISSED");
    strata_task_destroy(&control, task);
    strata_gc_destroy(collected);
    strata_control_end(&control);
}

int main(void) {
    static char stack[1 << 16];
    getcontext(&producer);
    producer.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&producer, produce_in_context, 0);

    printf("Nanoseconds for a switch. The target is a ratio of %d.\n", TARGET_RATIO);
    printf("%-14s %8s %12s %6s\n", "heap", "task", "swapcontext", "ratio");
    for (unsigned heap = 0; heap_name(heap) != NULL; heap++) {
        measure(heap);
    }
    return 0;
}
