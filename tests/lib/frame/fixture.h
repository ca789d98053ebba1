/* Runs a test with no collector, then on each collector, with and without stress. */
#ifndef TESTS_LIB_FRAME_FIXTURE_H
#define TESTS_LIB_FRAME_FIXTURE_H

#include "tests/unit.h"

#include <stdlib.h>
#include <strata/frame.h>

static strata_control control;
static strata_gc *heap;            /* NULL with no collector */
static strata_gc_mutator *mutator; /* likewise */
static strata_gc_options heap_options;
static strata_gc_type box_type;
static long explicit_blocks; /* allocated and not yet released */

static void *counted_allocate(size_t size) {
    explicit_blocks++;
    return malloc(size);
}

static void counted_release(void *block) {
    explicit_blocks--;
    free(block);
}

static inline void start_heap(void) {
    static const strata_gc_description box = {.name = "box", .layout.size = sizeof(int64_t)};
    heap = strata_gc_create(&heap_options);
    assert_non_null(heap);
    mutator = strata_gc_attach(heap);
    assert_true(strata_gc_define(heap, &box, &box_type));
}

static inline void start_control(strata_control_options options) {
    options.heap = heap;
    options.mutator = mutator;
    options.allocate = counted_allocate;
    options.release = counted_release;
    explicit_blocks = 0;
    assert_true(strata_control_start(&control, &options));
}

static inline void end_control(void) {
    strata_gc_destroy(heap);
    strata_control_end(&control);
    heap = NULL;
    mutator = NULL;
}

/* Under stress the heap has a tag too, which the library must put on its own references. */
static inline void run_collected(strata_control_options options, bool stress, void (*test)(void)) {
    for (strata_gc_collector each = 0; strata_gc_collector_name(each) != NULL; each++) {
        heap_options = (strata_gc_options){.collector = each, .stress = stress, .limit = 64 << 20};
        heap_options.tag_mask = stress ? 3 : 0;
        heap_options.tag = stress ? 2 : 0;
        start_heap();
        start_control(options);
        test();
        assert_null(strata_gc_top(mutator));
        assert_null(strata_gc_verify(mutator));
        end_control();
    }
}

static inline void run_on_collectors(strata_control_options options, void (*test)(void)) {
    run_collected(options, false, test);
    run_collected(options, true, test);
}

static inline void run_explicit(strata_control_options options, void (*test)(void)) {
    start_control(options);
    test();
    assert_int_equal(explicit_blocks, 0);
    end_control();
}

static inline void run_everywhere(strata_control_options options, void (*test)(void)) {
    run_explicit(options, test);
    run_on_collectors(options, test);
}

/* ---- Roots and objects; with no collector, these do nothing ---- */

static inline void push_roots(strata_gc_frame *roots, void *slots, size_t count) {
    *roots = (strata_gc_frame){0};
    if (mutator != NULL) {
        strata_gc_push(mutator, roots, slots, count);
    }
}

static inline void pop_roots(strata_gc_frame *roots) {
    strata_frame_pop_roots(&control, roots);
}

static inline void set_root(void *slot, void *value) {
    if (mutator != NULL) {
        strata_gc_set(mutator, slot, value);
    }
}

static inline void clear_root(void *slot) {
    set_root(slot, NULL);
}

static inline void collect(void) {
    if (mutator != NULL) {
        strata_gc_collect(mutator);
    }
}

static inline void new_box(void **slot, int64_t value) {
    if (mutator != NULL) {
        int64_t *box = strata_gc_allocate(mutator, slot, box_type);
        assert_non_null(box);
        *box = value;
    }
}

static inline void *object_of(void *reference) {
    return (void *)((uintptr_t)reference & ~(uintptr_t)7);
}

static inline void assert_box(void *reference, int64_t value) {
    if (mutator != NULL) {
        assert_int_equal(strata_gc_type_of(object_of(reference)), strata_gc_type_number(box_type));
        assert_int_equal(*(int64_t *)object_of(reference), value);
    }
}

static inline void count_object(void *object, size_t bytes, void *count) {
    (void)object;
    (void)bytes;
    ++*(size_t *)count;
}

static inline void assert_live_objects(size_t expected) {
    if (mutator != NULL) {
        size_t count = 0;
        strata_gc_collect(mutator);
        strata_gc_walk(mutator, count_object, &count);
        assert_int_equal(count, expected);
    }
}

#endif
