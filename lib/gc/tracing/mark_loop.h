/* The mark loop of marker.h, made fast. It takes grey cells in one of two orders.
 *
 * DEPTH FIRST, as in the textbook, suits a structure that lies in memory as it was built. The loop
 * then streams through each block, and the processor predicts its loads and its branches.
 *
 * In BATCHES suits a scattered structure, where each cell is a cache miss and each test a coin
 * toss. The loop prefetches one batch while it scans the one before (buffered prefetching, after
 * Cher, Hosking and Vijaykumar). It first gathers the batch's references, without a branch, and
 * then marks them, so that the misses on their marks overlap too:
 *
 *   the stack   | grey cells ... | candidates, which become grey cells in place ...
 *                                ^ first                                            ^ top
 *
 * The loop goes depth first until it changes blocks too often, and then in batches for a while.
 *
 * It is all inline. A client puts a gc_mark_loop first in a local structure of its own, and passes
 * inline functions, so each client gets a loop with no calls and its state in registers. */
#ifndef LIB_GC_TRACING_MARK_LOOP_H
#define LIB_GC_TRACING_MARK_LOOP_H

#include "lib/gc/tracing/marker.h"

enum {
    MOST_SIMPLE_SLOTS = 1024, /* in a cell that is scanned inside the loop */
    BATCH_CELLS = 32,         /* enough that a cell has come from memory by the time of its turn */
    /* Depth-first order pays while it does this much work in a block, on average. */
    WORK_PER_BLOCK = 16,
    MOST_DEBT = 8 * WORK_PER_BLOCK, /* how far it may fall behind that average */
    /* Of work in batches. It doubles with each vain try of depth-first order, until those cost
       about 1%. */
    SHORTEST_STRETCH = 256,
    LONGEST_STRETCH = 8192,
    MOST_LEFT_BEHIND = 32, /* grey cells, by one stay in a block: more than a tree is deep */
    FEWEST_TO_BATCH = 4,   /* grey cells: one long chain has no misses to overlap */
};

typedef struct gc_mark_loop {
    gc_marker *marker;
    size_t header_bytes; /* of a cell, before the address on the stack */
    bool is_batched;
    void **top; /* of the marker's stack, while the loop is open */
} gc_mark_loop;

/* Marks the cell that a candidate leads to, and ends with mark_loop_push_if. A candidate is any
 * word that the client can find a cell by. */
typedef void gc_mark_function(gc_mark_loop *loop, uintptr_t candidate);

/* Its functions are GC_INLINE, but for `scan_slowly`. */
typedef struct gc_mark_client {
    /* If not NULL, it comes before a depth-first stay in the cell's block, so that the client can
     * look the block up once. It returns false if no cell there is simple. */
    bool (*enter)(gc_mark_loop *loop, char *cell);
    /* Calls mark_loop_follow for each slot of a grey cell, and returns the work done: 1 for a few
     * words. Returns 0, having done nothing, if the cell is not simple. */
    size_t (*scan)(gc_mark_loop *loop, char *cell);
    /* Scans a cell that is not simple, with the loop closed, and returns the work done. */
    size_t (*scan_slowly)(gc_marker *marker, char *cell);
    gc_mark_function *mark;
} gc_mark_client;

/* ---- For the client's functions ---- */

GC_INLINE void mark_loop_push_if(gc_mark_loop *loop, uintptr_t word, bool is_wanted) {
    if (loop->is_batched) {
        *loop->top = (void *)word;
        loop->top += is_wanted;
    } else if (is_wanted) {
        *loop->top++ = (void *)word;
    }
}

/* Marks a candidate, now or with the rest of its batch, if it leads into the heap. */
GC_INLINE void mark_loop_follow(gc_mark_loop *loop, uintptr_t candidate, bool is_in_heap,
                                gc_mark_function *mark) {
    if (loop->is_batched) {
        mark_loop_push_if(loop, candidate, is_in_heap);
    } else if (is_in_heap) {
        mark(loop, candidate);
    }
}

/* ---- Opening and closing ---- */

/* Readies the loop to follow up to `slot_count` slots, and returns the top of the stack. */
GC_INLINE void **mark_loop_open(gc_mark_loop *loop, size_t slot_count, bool is_batched) {
    gc_list *stack = &loop->marker->stack;
    list_reserve(stack, slot_count);
    loop->is_batched = is_batched;
    loop->top = stack->items + stack->count;
    return loop->top;
}

GC_INLINE void mark_loop_close(gc_mark_loop *loop) {
    gc_list *stack = &loop->marker->stack;
    stack->count = (size_t)(loop->top - stack->items);
    STRATA_ASSERT(stack->count <= stack->capacity);
}

/* Marks the candidates from `first` up, and closes the loop. */
GC_INLINE void mark_loop_close_batch(gc_mark_loop *loop, void **first, gc_mark_function *mark) {
    void **end = loop->top;
    loop->top = first;
    for (void **candidate = first; candidate < end; candidate++) {
        mark(loop, (uintptr_t)*candidate);
    }
    mark_loop_close(loop);
}

/* ---- The two orders. Each returns the work that it has done. ---- */

/* Scans from the top of the stack for as long as that lies in one block. A structure of two sizes
 * alternates between two, so a client that has nothing to `enter` may stay in a second as well. */
GC_INLINE size_t mark_in_block(gc_mark_loop *loop, size_t budget, gc_mark_client client) {
    /* Each slot of a block is followed at most once, and a cell may reach into the next. */
    mark_loop_open(loop, 2 * (BLOCK_BYTES / sizeof(void *) + MOST_SIMPLE_SLOTS), false);
    void **bottom = loop->marker->stack.items;
    char *cell = *--loop->top;
    uintptr_t block = (uintptr_t)cell & -(uintptr_t)BLOCK_BYTES;
    uintptr_t other = 0; /* the second block, once there is one */
    size_t work = 0;
    size_t cost = client.enter == NULL || client.enter(loop, cell) ? client.scan(loop, cell) : 0;
    while (GC_USUALLY(cost > 0)) {
        work += cost;
        if (GC_RARELY(loop->top == bottom || work >= budget)) {
            mark_loop_close(loop);
            return work;
        }
        uintptr_t next = (uintptr_t)loop->top[-1];
        if (next - block >= BLOCK_BYTES && next - other >= BLOCK_BYTES) {
            if (client.enter != NULL || other != 0) {
                mark_loop_close(loop);
                return work;
            }
            other = next & -(uintptr_t)BLOCK_BYTES;
        }
        cell = *--loop->top;
        cost = client.scan(loop, cell);
    }
    mark_loop_close(loop);
    return work + client.scan_slowly(loop->marker, cell);
}

/* Going down a list leaves its items on the stack, above `first`. They are in the cache now, so the
 * rest of the list goes beneath them. */
GC_INLINE void put_off_chain(gc_list *stack, size_t first) {
    if (stack->count > first + MOST_LEFT_BEHIND) {
        void *rest = stack->items[stack->count - 1];
        stack->items[stack->count - 1] = stack->items[first];
        stack->items[first] = rest;
    }
}

/* It stops early when batches would be better. */
GC_INLINE size_t mark_depth_first(gc_mark_loop *loop, size_t budget, gc_mark_client client) {
    gc_marker *marker = loop->marker;
    size_t work = 0;
    size_t debt = 0; /* what the latest blocks have fallen short of WORK_PER_BLOCK by */
    while (marker->stack.count > 0 && work < budget) {
        size_t first = marker->stack.count - 1;
        size_t done = mark_in_block(loop, budget - work, client);
        put_off_chain(&marker->stack, first);
        work += done;
        debt = saturating_sub(debt + WORK_PER_BLOCK, done);
        if (debt > MOST_DEBT && marker->stack.count >= FEWEST_TO_BATCH) {
            marker->stretch =
                size_min(size_max(2 * marker->stretch, SHORTEST_STRETCH), LONGEST_STRETCH);
            marker->batched_work = marker->stretch;
            break;
        }
    }
    return work;
}

typedef struct gc_mark_batch {
    size_t count;
    char *cells[BATCH_CELLS];
} gc_mark_batch;

GC_INLINE void take_batch(gc_list *stack, gc_mark_batch *batch, size_t most) {
    size_t count = size_min(stack->count, most);
    stack->count -= count;
    batch->count = count;
    for (size_t i = 0; i < count; i++) {
        batch->cells[i] = stack->items[stack->count + i];
        __asm__ volatile(""); /* or the loop becomes a string instruction, slow to start */
    }
}

GC_INLINE void prefetch_cell(const gc_mark_loop *loop, const char *cell) {
    __builtin_prefetch(cell - loop->header_bytes);
    __builtin_prefetch(cell - loop->header_bytes + 24); /* it may lie across two lines */
}

/* It fetches a cell of the next batch for each that it scans: all at once would be more misses than
 * the processor keeps in flight. */
GC_INLINE size_t scan_batch(gc_mark_loop *loop, gc_mark_batch *batch, const gc_mark_batch *next,
                            gc_mark_client client) {
    size_t count = batch->count;
    size_t next_count = next->count;
    void **first = mark_loop_open(loop, count * MOST_SIMPLE_SLOTS, true);
    size_t work = 0;
    size_t slow_count = 0;
    for (size_t i = count; i < next_count; i++) {
        prefetch_cell(loop, next->cells[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (i < next_count) {
            prefetch_cell(loop, next->cells[i]);
        }
        size_t cost = client.scan(loop, batch->cells[i]);
        if (GC_RARELY(cost == 0)) {
            batch->cells[slow_count++] = batch->cells[i];
        }
        work += cost;
    }
    mark_loop_close_batch(loop, first, client.mark);
    for (size_t i = 0; i < slow_count; i++) {
        work += client.scan_slowly(loop->marker, batch->cells[i]);
    }
    return work;
}

GC_INLINE size_t mark_in_batches(gc_mark_loop *loop, size_t budget, gc_mark_client client) {
    gc_marker *marker = loop->marker;
    gc_mark_batch batches[2];
    batches[0].count = 0;
    size_t work = 0;
    budget = size_min(budget, marker->batched_work);
    for (size_t turn = 0; batches[turn].count > 0 || (work < budget && marker->stack.count > 0);
         turn ^= 1) {
        take_batch(&marker->stack, &batches[turn ^ 1], work < budget ? BATCH_CELLS : 0);
        work += scan_batch(loop, &batches[turn], &batches[turn ^ 1], client);
    }
    marker->batched_work = saturating_sub(marker->batched_work, work);
    return work;
}

/* Scans grey cells until none is left or about `budget` is spent, and returns the work done. */
GC_INLINE size_t mark_loop_run(gc_mark_loop *loop, size_t budget, gc_mark_client client) {
    size_t work = 0;
    while (loop->marker->stack.count > 0 && work < budget) {
        work += loop->marker->batched_work > 0 ? mark_in_batches(loop, budget - work, client)
                                               : mark_depth_first(loop, budget - work, client);
    }
    return work;
}

#endif
