/* The state of a mark-compact heap. mark_compact.c has the algorithm. */
#ifndef LIB_GC_COLLECTORS_MARK_COMPACT_COMPACTOR_H
#define LIB_GC_COLLECTORS_MARK_COMPACT_COMPACTOR_H

#include "lib/gc/tracing/marking.h"

typedef struct compacting_heap {
    strata_gc heap;
    gc_marking marking;
    uint64_t *live_words; /* a bit for each word of the bump space; all clear between pauses */
    uintptr_t *places;    /* for each chunk of 64 words, where its first live one goes */
    size_t chunk_capacity;
} compacting_heap;

/* The number of the word at `address`, from the start of the bump space. */
GC_INLINE size_t word_number(const char *start, const void *address) {
    return (size_t)((const char *)address - start) / sizeof(strata_gc_word);
}

/* Marks all that is alive, and processes weak references and finalizers. */
void strata_gc_mark_to_compact(compacting_heap *self);

/* Makes `live_words` and `places` cover the first `words` of the space. */
void strata_gc_fit_side_tables(compacting_heap *self, size_t words);
void strata_gc_free_side_tables(compacting_heap *self);

#endif
