/* new, dispose, roots and stores on collected heaps.
 *
 *   | the library's header | object ... | weak reference | site of its new |
 *                          ^ pointer      if weakly held   under --leaks
 *
 * `dispose` sets the header's DEAD flag, clears the object's pointers and leaves its own site in
 * the first word; the shell stays while anything points to it. A weak pointer holds the object's
 * one weak reference.
 *
 * With PAS_EXTENTS, a pointer that has a tag leads to a block of getmem or to a variable. Neither
 * holds pointers, and the collectors leave such a word alone. */
#ifndef PASCAL_RUNTIME_HEAP_COLLECTED_H
#define PASCAL_RUNTIME_HEAP_COLLECTED_H

#include "pascal/runtime/heap/block.h"

enum { PAS_DEAD = 1, PAS_HELD = 2 };

/* An array object starts with its length. */
enum { PAS_ARRAY_OFFSET = sizeof(size_t) };

extern const struct pas_heap_kind pas_collected_heap;

/* Counts the object in pas_returned and gives it its weak reference, as needed. */
pas_pointer pas_finish_new(pas_at at, const pas_type *type);

/* A variable-length array that lasts while a record holds it. It is left in pas_returned. */
pas_pointer pas_collected_array(pas_at at, const pas_type *element, int64_t bytes);

void pas_add_static_root(void *variable, const strata_gc_layout *layout);
void pas_hold(strata_cleanup *entry, const pas_pointer *holder);
pas_pointer pas_strengthen(pas_pointer weak);

/* A pointer may have been cast from any other. So these check that its object is live, and has
 * pointers just where the program is about to expect them: nowhere in these bytes, or as `view`. */
void pas_check_object_data(pas_at at, pas_pointer pointer, const void *place, int64_t bytes);
void pas_find_view(pas_at at, pas_pointer pointer, const pas_type *view);

/* As pas_bytes_left, up to the first pointer of an object. */
int64_t pas_data_bytes_left(pas_at at, pas_pointer pointer, const void *place);

/* An object that an untyped parameter names is pinned for the call, and is an extent meanwhile. */
typedef struct pas_loan {
    strata_cleanup entry;
    pas_variable extent;
} pas_loan;

/* `bytes` is negative for an object from `new`, whose type knows them. */
void pas_lend_object(pas_at at, pas_loan *loan, pas_pointer object, const void *start,
                     int64_t bytes);
void pas_end_loan(pas_at at, pas_loan *loan);

PAS_INLINE bool pas_is_live(pas_pointer pointer) {
    return pointer != NULL && (strata_gc_flags(pointer) & PAS_DEAD) == 0;
}

PAS_INLINE void pas_check_pointer(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(!pas_is_live(pointer))) {
        pas_fault_pointer(at, pointer);
    }
}

PAS_INLINE void pas_check_data(pas_at at, pas_pointer pointer, const void *place, int64_t bytes,
                               bool writes) {
    if (pas_tag_of(pointer) != 0) {
        pas_check_reach(at, pointer, place, bytes, writes);
    } else {
        pas_check_object_data(at, pointer, place, bytes);
    }
}

PAS_INLINE void pas_check_view(pas_at at, pas_pointer pointer, const pas_type *view) {
    if (PAS_RARELY(pas_tag_of(pointer) != 0 || !pas_is_live(pointer) ||
                   strata_gc_type_of(pointer) != strata_gc_type_number(view->handles[0]))) {
        pas_find_view(at, pointer, view);
    }
}

PAS_INLINE void pas_check_disposable(pas_at at, pas_pointer pointer) {
    if (PAS_RARELY(pointer == NULL || strata_gc_flags(pointer) != 0)) {
        pas_fault_dispose(at, pointer);
    }
}

PAS_INLINE void pas_let_go(strata_cleanup *entry) {
    strata_cleanup_pop(&pas_control, entry);
    entry->drop(entry->object);
}

PAS_INLINE pas_pointer pas_weaken(pas_pointer pointer, const pas_type *type) {
    return pas_is_live(pointer) ? *pas_weak_word(pointer, type) : NULL;
}

PAS_INLINE void pas_dispose(pas_at at, pas_pointer pointer, const pas_type *type) {
    pas_dropping_at = at;
    pas_release_owned(pointer, type);
}

/* A reference is a base, null outside the heap, and an offset that is typed as an address. */
PAS_INLINE void *pas_based(pas_pointer base, const void *offset) {
    return (void *)((uintptr_t)base + (uintptr_t)offset);
}

PAS_INLINE void *pas_offset(pas_pointer base, const void *address) {
    return (void *)((uintptr_t)address - (uintptr_t)base);
}

PAS_INLINE void *pas_array_offset(void) {
    return (void *)PAS_ARRAY_OFFSET;
}

PAS_INLINE pas_pointer pas_record_object(void *record) {
    return strata_frame_object(record);
}

PAS_INLINE void pas_store(pas_pointer base, pas_pointer *slot, pas_pointer value) {
    strata_gc_store(pas_control.mutator, base, slot, value);
}

PAS_INLINE void pas_store_plainly(pas_pointer *slot, pas_pointer value) {
    *slot = value;
}

PAS_INLINE void pas_set(pas_pointer *root, pas_pointer value) {
    strata_gc_set(pas_control.mutator, root, value);
}

PAS_INLINE void pas_copy_values(pas_pointer base, void *target, const void *source,
                                const strata_gc_layout *layout, int64_t bytes) {
    strata_gc_copy(pas_control.mutator, base, target, source, layout, (size_t)bytes / layout->size);
}

PAS_INLINE void pas_clear_pointers(pas_pointer base, void *value, const strata_gc_layout *layout) {
    strata_gc_clear(pas_control.mutator, base, value, layout, 1);
}

PAS_INLINE void pas_push_roots(strata_gc_frame *frame, void *slots, int64_t count) {
    strata_gc_push(pas_control.mutator, frame, slots, (size_t)count);
}

PAS_INLINE void pas_push_values(strata_gc_frame *frame, void *values,
                                const strata_gc_layout *layout, int64_t bytes) {
    strata_gc_push_values(pas_control.mutator, frame, values, layout, (size_t)bytes / layout->size);
}

PAS_INLINE void pas_pop_roots(strata_gc_frame *frame) {
    strata_gc_pop(pas_control.mutator, frame);
}

PAS_INLINE void pas_collect(void) {
    strata_gc_collect(pas_control.mutator);
}

#ifdef PAS_WATCHED /* only in compiled programs */

PAS_INLINE void *pas_object(pas_pointer pointer) {
    return PAS_EXTENTS ? pas_address(pointer) : (void *)pointer;
}

PAS_INLINE void pas_check_pointer_value(pas_at at, pas_pointer pointer) {
    if (PAS_EXTENTS && pas_tag_of(pointer) != 0) {
        pas_check_extent(at, pointer, pas_address(pointer));
    } else if (pointer != NULL) {
        pas_check_pointer(at, pointer);
    }
}

/* The object is also left in pas_returned. */
PAS_INLINE pas_pointer pas_new(pas_at at, const pas_type *type) {
    pas_pointer made = strata_gc_allocate(pas_control.mutator, &pas_returned, type->handles[0]);
    if (PAS_RARELY(made == NULL)) {
        pas_fault_heap(at, type->bytes);
    }
    return PAS_WATCHED || type->is_weakly_held ? pas_finish_new(at, type) : made;
}

#endif
#endif
