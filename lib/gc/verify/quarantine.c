#include "lib/gc/verify/quarantine.h"

#include <string.h>

/* Under stress there is a pause at each allocation, and each walks the quarantined cells too. */
enum { QUARANTINE_PAUSES = 256 };

#define POISON_WORD (UINTPTR_MAX / 0xff * POISON_BYTE)

void strata_gc_quarantine(const strata_gc *heap, char *cell) {
    memset(cell, POISON_BYTE, heap->blocks.table[block_number(&heap->blocks, cell)].cell_bytes);
    strata_gc_word *words = (strata_gc_word *)cell;
    words[0] = 0;
    words[1] = POISON_WORD + heap->statistics.pauses;
}

bool strata_gc_is_quarantined(const strata_gc *heap, const char *cell) {
    uint64_t since = ((const strata_gc_word *)cell)[1] - POISON_WORD;
    return strata_gc_type_of(object_in(cell)) == 0 &&
           heap->statistics.pauses - since < QUARANTINE_PAUSES;
}

static void hold_back(char *cell, void *context) {
    strata_gc *heap = context;
    gc_blocks *blocks = &heap->blocks;
    if (blocks->table[block_number(blocks, cell)].state != BLOCK_SMALL ||
        blocks_is_marked(blocks, cell)) {
        return;
    }
    if (*(strata_gc_word *)cell != 0) {
        strata_gc_quarantine(heap, cell);
    }
    blocks_set_marked(blocks, cell, strata_gc_is_quarantined(heap, cell));
}

void strata_gc_quarantine_dead(strata_gc *heap, gc_demand demand) {
    if (heap_quarantines(heap) && demand != DEMAND_ALL) {
        strata_gc_blocks_walk(&heap->blocks, hold_back, heap);
    }
}
