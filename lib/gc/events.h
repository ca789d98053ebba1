/* Reports to a heap's observer and to the trace. LOCKED, unless the heap has just one thread. */
#ifndef LIB_GC_EVENTS_H
#define LIB_GC_EVENTS_H

#include "lib/gc/heap.h"

/* Decides whether the new heap is observed, and announces it. */
void strata_gc_events_start(strata_gc *heap);

/* Does nothing unless the heap is observed. */
void strata_gc_emit(const strata_gc *heap, const strata_gc_event *event);

void strata_gc_emit_number(const strata_gc *heap, strata_gc_event_kind kind, const void *object,
                           uint64_t number);

GC_INLINE void report(const strata_gc *heap, strata_gc_event_kind kind, const void *object,
                      uint64_t number) {
    if (GC_RARELY(heap->is_observed)) {
        strata_gc_emit_number(heap, kind, object, number);
    }
}

static inline void report_phase(const strata_gc *heap, strata_gc_phase phase) {
    report(heap, STRATA_GC_EVENT_PHASE, NULL, phase);
}

static inline void report_pair(const strata_gc *heap, strata_gc_event_kind kind, const void *object,
                               const void *other) {
    if (GC_RARELY(heap->is_observed)) {
        strata_gc_emit(heap, &(strata_gc_event){.kind = kind, .object = object, .other = other});
    }
}

static inline void report_space(const strata_gc *heap, const char *name, const void *start,
                                size_t bytes) {
    strata_gc_emit(
        heap, &(strata_gc_event){
                  .kind = STRATA_GC_EVENT_SPACE, .object = start, .number = bytes, .name = name});
}

#endif
