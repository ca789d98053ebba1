/* Mark from the roots; allocation then sweeps the blocks as it needs them. Nothing moves. */
#include "lib/gc/tracing/marking.h"

typedef struct swept_heap {
    strata_gc heap;
    gc_marking marking;
} swept_heap;

static void collect(strata_gc *heap, gc_demand demand) {
    gc_marking *marking = &((swept_heap *)heap)->marking;
    strata_gc_sweep_before_marking(heap);
    strata_gc_marking_begin(marking, heap);
    strata_gc_trace_roots(&marking->tracer);
    strata_gc_trace_to_end(&marking->tracer);
    heap->headroom =
        strata_gc_note_live(heap, marking->marker.scanned_bytes, marking->marker.plain_bytes);
    strata_gc_sweep_after_marking(heap, demand);
}

static void finish(strata_gc *heap) {
    strata_gc_marking_finish(&((swept_heap *)heap)->marking);
}

const gc_collector strata_gc_mark_sweep = {
    .name = "mark-sweep",
    .heap_bytes = sizeof(swept_heap),
    .traces = true,
    .finish = finish,
    .collect = collect,
};
