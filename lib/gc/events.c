#include "lib/gc/events.h"

#include "lib/trace/allocators.h"

void strata_gc_events_start(strata_gc *heap) {
    static uint32_t heaps_made;
    heap->number = __atomic_fetch_add(&heaps_made, 1, __ATOMIC_RELAXED);
    heap->is_observed = heap->options.observer != NULL || strata_trace_is_on();
    strata_gc_emit(heap,
                   &(strata_gc_event){.kind = STRATA_GC_EVENT_HEAP, .name = heap->collector->name});
}

void strata_gc_emit(const strata_gc *heap, const strata_gc_event *event) {
    if (!heap->is_observed) {
        return;
    }
    const uint64_t fields[] = {heap->number, (uintptr_t)event->object, event->number,
                               (uintptr_t)event->other, event->type};
    strata_trace_writer_event((uint8_t)event->kind, fields, sizeof fields / sizeof *fields,
                              event->name);
    if (heap->options.observer != NULL) {
        heap->options.observer(event, heap->options.context);
    }
}

void strata_gc_emit_number(const strata_gc *heap, strata_gc_event_kind kind, const void *object,
                           uint64_t number) {
    strata_gc_emit(heap, &(strata_gc_event){.kind = kind, .object = object, .number = number});
}
