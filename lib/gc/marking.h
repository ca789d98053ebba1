/* Marking by type: a tracer on top of the blocks' marker. It can stop and go on later. */
#ifndef LIB_GC_MARKING_H
#define LIB_GC_MARKING_H

#include "lib/gc/blocks/marker.h"
#include "lib/gc/tracer.h"

typedef struct gc_marking {
    gc_tracer tracer;
    gc_marker marker;
    gc_list put_off;
    /* Scans from the marker's stack: one object through the visitor, or many in the fast loop. */
    void (*scan_one)(struct gc_marking *marking, void *object);
    size_t (*scan_many)(struct gc_marking *marking, size_t budget);
} gc_marking;

/* Readies it to mark the blocks, and to take whatever lies elsewhere for alive. A collector that
 * marks in a region too then replaces its functions. */
void strata_gc_marking_begin(gc_marking *marking, strata_gc *heap);

/* Does about `budget` objects' worth of work, and returns whether none is left. */
bool strata_gc_marking_step(gc_marking *marking, size_t budget);

/* Marks an object of the blocks, outside the fast loop. */
void strata_gc_marking_reach(gc_marking *marking, void *object);

void strata_gc_marking_finish(gc_marking *marking);

/* The state of a fast loop. It is a local variable, so that it can stay in registers. */
typedef struct gc_fast_marking {
    gc_marker marker;
    gc_encoding encoding;
    const gc_type *types;
    gc_marking *marking;
} gc_fast_marking;

GC_INLINE gc_fast_marking fast_marking_for(gc_marking *marking) {
    const strata_gc *heap = marking->tracer.visitor.heap;
    return (gc_fast_marking){marking->marker, heap->encoding, heap->types, marking};
}

/* Passes the object's slots to `mark`, and returns the work done. */
GC_INLINE size_t fast_marking_scan(gc_fast_marking *fast, void *object,
                                   void (*mark)(strata_gc_word *slot, void *fast)) {
    const gc_type *type = type_in(fast->types, *header_of(object));
    if (GC_USUALLY(has_simple_slots(type, object))) {
        return 1 + each_simple_slot(type, object, mark, fast) / 2;
    }
    strata_gc_visitor *visitor = &fast->marking->tracer.visitor;
    size_t work_before = visitor->work;
    fast->marking->marker = fast->marker;
    strata_gc_visit_object(visitor, object);
    fast->marker = fast->marking->marker;
    return 4 + (visitor->work - work_before) / 2;
}

#endif
