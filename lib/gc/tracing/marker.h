/* Marks the cells of a space, with an explicit stack and a prefetching queue in front of it. The
 * user finds the roots, and says how to scan a cell of each kind. */
#ifndef LIB_GC_TRACING_MARKER_H
#define LIB_GC_TRACING_MARKER_H

#include "lib/gc/base/list.h"
#include "lib/gc/spaces/blocks.h"

/* It repeats some fields of the space, so that a copy in a local variable needs no others. */
typedef struct gc_marker {
    uintptr_t start;
    size_t bytes;
    const gc_block *table;
    gc_row *rows;
    gc_list stack;      /* addresses in marked cells that are still to be scanned */
    size_t plain_bytes; /* marked so far, in cells of KIND_PLAIN and in others */
    size_t scanned_bytes;
} gc_marker;

/* Readies a marker that is all zero, or has been used before. */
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

/* Marks the cell in use whose first block `address` lies in, and pushes `address` unless the cell
 * is plain. Returns false if it was marked already. */
GC_INLINE bool marker_mark(gc_marker *marker, void *address) {
    size_t number = ((uintptr_t)address - marker->start) >> BLOCK_SHIFT;
    const gc_block *block = &marker->table[number];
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

/* For a word that may be anything: marks the cell that it points into, and pushes its start. */
GC_INLINE bool marker_mark_ambiguous(gc_marker *marker, const gc_blocks *blocks, uintptr_t word) {
    char *cell = blocks_find_cell(blocks, word);
    return cell != NULL && marker_mark(marker, cell);
}

enum { MARKER_QUEUE = 16 };

/* Marks what `address` refers to, and returns the work done: about 1 for a few words. */
typedef size_t gc_scanner(gc_marker *marker, void *address, void *context);

/* Scans from the stack until it is empty or `budget` is spent, and returns the work done. Each
 * address waits in a short queue while its memory is fetched. With an inline `scan` and a local
 * `marker` the loop makes no calls. */
GC_INLINE size_t marker_drain(gc_marker *marker, size_t budget, gc_scanner *scan, void *context) {
    void *queue[MARKER_QUEUE];
    size_t entered = 0;
    size_t left = 0;
    size_t work = 0;
    while (work < budget) {
        while (entered - left < MARKER_QUEUE && marker->stack.count > 0) {
            void *address = list_pop(&marker->stack);
            __builtin_prefetch((char *)address - STRATA_GC_HEADER_BYTES);
            __builtin_prefetch((char *)address + 16);
            queue[entered++ % MARKER_QUEUE] = address;
        }
        if (entered == left) {
            break;
        }
        work += scan(marker, queue[left++ % MARKER_QUEUE], context);
    }
    while (entered > left) {
        list_push(&marker->stack, queue[--entered % MARKER_QUEUE]);
    }
    return work;
}

#endif
