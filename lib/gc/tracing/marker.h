/* The marking engine: the one mark stack and mark loop, for the collectors and libgc alike.
 *
 * In Dijkstra's colours, an unmarked cell is white, a marked one on the stack is grey, and a marked
 * one that has been scanned is black. Marking ends when nothing is grey:
 *
 *     while the stack is not empty:
 *         pop a cell
 *         for each reference in it:
 *             if the cell referred to is not marked, mark it and push it
 *
 * The engine owns the stack and the order of work (mark_loop.h). A client finds the roots, and says
 * where a cell's references are: by its type (typed.c), or in every word (lib/libgc). */
#ifndef LIB_GC_TRACING_MARKER_H
#define LIB_GC_TRACING_MARKER_H

#include "lib/gc/base/list.h"
#include "lib/gc/spaces/blocks.h"

/* It repeats some fields of the space, so that a loop can load all that it needs from here. */
typedef struct gc_marker {
    uintptr_t start;
    size_t bytes;
    const gc_block *table;
    gc_row *rows;
    gc_list stack;        /* an address in each grey cell */
    size_t batched_work;  /* left to do in batches, before depth-first order is tried again */
    size_t stretch;       /* what that last began at */
    size_t plain_bytes;   /* marked so far in cells of KIND_PLAIN, if the client counts them */
    size_t scanned_bytes; /* and in all others */
} gc_marker;

/* Readies a marker that is all zero, or has been used before. It keeps its stack. */
static inline void marker_begin(gc_marker *marker, gc_blocks *blocks) {
    *marker = (gc_marker){.start = (uintptr_t)blocks->start,
                          .bytes = blocks->bytes,
                          .table = blocks->table,
                          .rows = blocks->rows,
                          .stack = marker->stack};
}

GC_INLINE bool marker_covers(const gc_marker *marker, const void *address) {
    return (uintptr_t)address - marker->start < marker->bytes;
}

/* Marks the cell in use whose first block `address` lies in. A cell with references becomes grey,
 * as `address`; a plain one is black at once. Returns false if it was marked already. */
GC_INLINE bool marker_mark(gc_marker *marker, void *address) {
    size_t number = ((uintptr_t)address - marker->start) >> BLOCK_SHIFT;
    const gc_block *block = &marker->table[number];
    STRATA_ASSERT(block->state == BLOCK_SMALL || block->state == BLOCK_LARGE);
    size_t cell = cell_number(block, address);
    if (bits_get(marker->rows[number].marks, cell)) {
        return false;
    }
    bits_set(marker->rows[number].marks, cell);
    if (block->kind == KIND_PLAIN) {
        marker->plain_bytes += block->cell_bytes;
    } else {
        marker->scanned_bytes += block->cell_bytes;
        list_push(&marker->stack, address);
    }
    return true;
}

#endif
