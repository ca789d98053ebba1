/* Mark, compute new addresses, slide. Order is kept, and unless objects are pinned the free space
 * is one block. Large and fixed objects lie in the blocks, and are only marked.
 *
 * Marking sets a bit for every word of a live object. The bump space is then seen as chunks of 64
 * words, each with the place where its first live word goes. An object's new address is that place
 * plus the live words before it in its chunk, so no object needs a forwarding word, and one pass
 * both updates slots and slides. */
#ifndef LIB_GC_COLLECTORS_MARK_COMPACT_COMPACTOR_H
#define LIB_GC_COLLECTORS_MARK_COMPACT_COMPACTOR_H

#include "lib/gc/tracing/marking.h"

typedef struct compacting_heap {
    strata_gc heap;
    gc_marking marking;
    uint64_t *live_words;
    uintptr_t *places; /* for each chunk */
    size_t chunk_capacity;
} compacting_heap;

/* The number of the word at `address`, from the start of the bump space. */
GC_INLINE size_t word_number(const char *start, const void *address) {
    return (size_t)((const char *)address - start) / sizeof(strata_gc_word);
}

/* Marks all that is alive, and settles fates. */
void strata_gc_mark_to_compact(compacting_heap *self);

/* Slides the marked objects, which lie in the first `words` of the bump space, and clears their
 * marks.
 */
void strata_gc_slide(compacting_heap *self, size_t words);

#endif
