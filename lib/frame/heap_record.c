/* Closures: code paired with the record of its enclosing routine. That record may outlive its call
 * (the upward funarg problem), so it lies on the heap, and a collector frees it once no closure or
 * inner record reaches it.
 *
 * A link points into the middle of a record, so it cannot be a slot. A collected record therefore
 * has a slot for its parent. A reclaim hook is given only the object, so a record that has one
 * starts with its shape:
 *
 *   | parent | record |      or      | shape | record | parent |
 *   ^ object                         ^ object                    */
#include "lib/frame/state.h"

#include <strata/malloc.h>

typedef struct {
    union {
        void *parent;
        const strata_frame_shape *shape;
    };
    char record[];
} record_object;

_Static_assert(offsetof(record_object, record) == sizeof(void *), "see strata_frame_object");

typedef struct {
    strata_routine routine;
    void *record;
} closure_object;

static size_t parent_offset(const strata_frame_shape *shape) {
    return shape->reclaim == NULL ? 0 : sizeof(record_object) + shape->size;
}

static void reclaim_record(void *dead, void *context) {
    (void)context;
    record_object *object = dead;
    object->shape->reclaim(object->record);
}

bool strata_frame_define(strata_control *control, const strata_frame_shape *shape,
                         strata_gc_type *type) {
    control_state *state = control->state;
    if (control->mutator == NULL) {
        return true;
    }
    record_parts *kept = strata_malloc(sizeof *kept);
    if (kept == NULL) {
        return false;
    }
    kept->parts[0] = (strata_gc_part){parent_offset(shape), 1, NULL};
    kept->parts[1] = (strata_gc_part){sizeof(record_object), 1, shape->layout};
    strata_gc_description description = {
        .name = shape->name,
        .layout.size = sizeof(record_object) + shape->size,
        .layout.parts = kept->parts,
        .layout.part_count = shape->layout == NULL ? 1 : 2,
        .flags = STRATA_GC_FIXED,
    };
    if (shape->reclaim != NULL) {
        description.layout.size += sizeof(void *);
        description.reclaim = reclaim_record;
    }
    if (!strata_gc_define(state->options.heap, &description, type)) {
        strata_free(kept);
        return false;
    }
    kept->next = state->record_parts;
    state->record_parts = kept;
    return true;
}

/* Out of line, so that an uncollected record saves no registers for it. */
__attribute__((noinline)) static char *new_collected_record(strata_control *control, void *slot,
                                                            const strata_frame_shape *shape,
                                                            strata_gc_type type,
                                                            const strata_frame *parent) {
    record_object *object = strata_gc_allocate(control->mutator, slot, type);
    if (object == NULL) {
        return NULL;
    }
    if (shape->reclaim != NULL) {
        object->shape = shape;
    }
    if (parent != NULL) {
        strata_gc_store(control->mutator, object, (char *)object + parent_offset(shape),
                        strata_frame_reference(control, parent));
    }
    return object->record;
}

void *strata_frame_new_slow(strata_control *control, void *slot, const strata_frame_shape *shape,
                            strata_gc_type type, strata_frame *parent) {
    char *record = control->mutator == NULL
                       ? control->state->options.allocate(shape->size)
                       : new_collected_record(control, slot, shape, type, parent);
    if (record != NULL) {
        strata_frame_of(record, shape)->shape = shape;
    }
    return record;
}

void strata_frame_free(strata_control *control, void *record) {
    if (control->mutator == NULL) {
        control->state->options.release(record);
    }
}

bool strata_closures_start(control_state *state) {
    static const strata_gc_description description = {
        .name = "closure",
        .layout = {.size = sizeof(closure_object), .slots = STRATA_GC_SLOT(closure_object, record)},
    };
    return state->options.heap == NULL ||
           strata_gc_define(state->options.heap, &description, &state->closure_type);
}

static strata_routine *new_collected_closure(strata_control *control, void *slot,
                                             const strata_frame *access) {
    strata_gc_mutator *mutator = control->mutator;
    closure_object *closure = strata_gc_allocate(mutator, slot, control->state->closure_type);
    if (closure == NULL) {
        return NULL;
    }
    strata_gc_store(mutator, closure, &closure->record, strata_frame_reference(control, access));
    return &closure->routine;
}

strata_routine *strata_closure_new(strata_control *control, void *slot, void (*code)(void),
                                   strata_frame *access) {
    strata_routine *routine = control->mutator == NULL
                                  ? control->state->options.allocate(sizeof *routine)
                                  : new_collected_closure(control, slot, access);
    if (routine != NULL) {
        *routine = (strata_routine){code, access};
    }
    return routine;
}
