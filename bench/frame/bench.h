/* What the two programs share. Heap 0 has no collector, and heap n has collector n - 1. */
#ifndef BENCH_FRAME_BENCH_H
#define BENCH_FRAME_BENCH_H

#include <stdio.h>
#include <stdlib.h>
#include <strata/frame.h>
#include <time.h>

static inline double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline _Noreturn void fail(const char *what) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static inline void require(bool is_true, const char *what) {
    if (!is_true) {
        fail(what);
    }
}

/* NULL past the last. */
static inline const char *heap_name(unsigned heap) {
    return heap == 0 ? "no collector" : strata_gc_collector_name(heap - 1);
}

/* Each task has a control stack and a display, and a machine stack as large as Pascal's. Returns
 * the collected heap, if any, in which `slots` are roots. */
static inline strata_gc *start(strata_control *control, unsigned heap, void **slots, size_t count) {
    static strata_gc_root root;
    strata_control_options options = {
        .display_depth = 8, .task_machine_bytes = 520 << 10, .task_stack_bytes = 256 << 10};
    if (heap > 0) {
        options.heap = strata_gc_create(&(strata_gc_options){.collector = heap - 1});
        require(options.heap != NULL, "making a heap");
        options.mutator = strata_gc_attach(options.heap);
        strata_gc_add_root(options.mutator, &root, slots, NULL, count);
    }
    require(strata_control_start(control, &options), "starting");
    return options.heap;
}

#endif
