/* The observer that passes the allocator's calls to lib/trace. */
#include "lib/malloc/observer.h"
#include "lib/malloc/units.h"
#include "lib/trace/allocators.h"

static void report(const void *before, const void *after, size_t size, size_t alignment) {
    if (strata_trace_wants_allocators()) {
        strata_trace_writer_report(before, after, size, alignment);
    }
}

static void allocated(strata_pages *heap, void *block, size_t size, size_t alignment) {
    (void)heap;
    report(NULL, block, size, alignment > BLOCK_ALIGNMENT ? alignment : 0);
}

static void resized_in_place(strata_pages *heap, void *block, size_t size) {
    (void)heap;
    report(block, block, size, 0);
}

static void releasing(strata_pages *heap, void *block) {
    (void)heap;
    report(block, NULL, 0, 0);
}

void strata_malloc_observe_if_traced(void) {
    static const malloc_observer tracer = {allocated, resized_in_place, releasing};
    if (strata_trace_wants_allocators()) {
        strata_malloc_observe(&tracer);
    }
}
