#include "lib/gc/collectors/mark_compact/compactor.h"

/* The bits, and the places, each take a word for every chunk. They are one array, which holds
 * nothing between collections. */
void strata_gc_free_side_tables(compacting_heap *self) {
    strata_gc_array_free(self->live_words, 2 * self->chunk_capacity, sizeof(uint64_t));
    self->chunk_capacity = 0;
}

void strata_gc_fit_side_tables(compacting_heap *self, size_t words) {
    size_t chunks = words / 64 + 1;
    if (chunks > self->chunk_capacity) {
        strata_gc_free_side_tables(self);
        self->chunk_capacity = size_round_up(chunks + chunks / 2, 512);
        self->live_words = strata_gc_array_new(2 * self->chunk_capacity, sizeof(uint64_t));
        self->places = (uintptr_t *)self->live_words + self->chunk_capacity;
    }
}
