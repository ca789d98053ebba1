/* Weak references under reference counting. A key that dies must find its weak objects at once,
 * so a table leads from each key to a doubly linked list of them. */
#include "lib/gc/collectors/refcount/counts.h"

void strata_gc_count_weak(strata_gc *heap, gc_weak *weak) {
    counted_heap *self = (counted_heap *)heap;
    strata_gc_count_up(self, weak->value);
    char *key = counted_object(heap, weak->key);
    if (key == NULL) {
        return;
    }
    gc_entry *entry = strata_gc_table_enter(&self->weak_keys, key);
    weak->next = (gc_weak *)entry->value;
    if (weak->next != NULL) {
        weak->next->previous = weak;
    }
    entry->value = (uintptr_t)weak;
    *header_of(key) |= HEADER_WEAKLY_HELD;
}

gc_weak *strata_gc_first_weak(const counted_heap *self, const void *key) {
    return (gc_weak *)strata_gc_table_find(&self->weak_keys, key)->value;
}

static void forget_key(counted_heap *self, void *key) {
    strata_gc_table_remove(&self->weak_keys, strata_gc_table_find(&self->weak_keys, key));
    *header_of(key) &= ~(uintptr_t)HEADER_WEAKLY_HELD;
}

static void empty(counted_heap *self, gc_weak *weak) {
    if (!(*header_of(weak) & HEADER_SUBTRACTED)) {
        strata_gc_count_down(self, weak->value);
    }
    *header_of(weak) &= ~(uintptr_t)HEADER_SUBTRACTED;
    *weak = (gc_weak){0};
}

void strata_gc_clear_weak(counted_heap *self, void *key) {
    gc_weak *weak = strata_gc_first_weak(self, key);
    forget_key(self, key);
    while (weak != NULL) {
        gc_weak *next = weak->next;
        empty(self, weak);
        weak = next;
    }
}

void strata_gc_end_weak(counted_heap *self, gc_weak *weak) {
    char *key = counted_object(&self->heap, weak->key);
    if (weak->next != NULL) {
        weak->next->previous = weak->previous;
    }
    if (weak->previous != NULL) {
        weak->previous->next = weak->next;
    } else if (weak->next != NULL) {
        strata_gc_table_find(&self->weak_keys, key)->value = (uintptr_t)weak->next;
    } else if (key != NULL) {
        forget_key(self, key);
    }
    empty(self, weak);
}
