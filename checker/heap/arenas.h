/* The reservation that layout.h draws, and the runs of units that are cut from it. */
#ifndef CHECKER_HEAP_ARENAS_H
#define CHECKER_HEAP_ARENAS_H

#include "checker/layout.h"

#include <stdatomic.h>

enum { RUN_ORDERS = 32 };

extern heap_layout heap;

bool arenas_start(void);

/* The next two need LOCK_HEAP, and return NULL when the reservation or the memory is used up. */

/* A run of 2^order units that was never used. It is accessible, unless it is guarded. */
span *take_fresh_run(arena_name arena, unsigned order);

/* Zeroed memory that is never given back. */
void *take_bookkeeping(size_t size);

static inline uintptr_t run_start(const span *run) {
    return heap.start + ((uintptr_t)(run - heap.spans) << UNIT_BITS);
}

static inline size_t run_bytes(const span *run) {
    return (size_t)UNIT_BYTES << run->size_class;
}

/* The order of the smallest run that holds `bytes`, which is not 0. */
static inline unsigned order_for(size_t bytes) {
    return bytes <= UNIT_BYTES ? 0 : 64 - UNIT_BITS - (unsigned)__builtin_clzl(bytes - 1);
}

/* Keeps PUBLISHED: what was written before is in memory before the count is. */
static inline void set_slot_count(span *described, uint32_t count) {
    atomic_signal_fence(memory_order_seq_cst);
    described->slot_count = count;
    atomic_signal_fence(memory_order_seq_cst);
}

/* Keeps PAINTED in the same way. */
static inline void set_record(block_record *place, block_record record) {
    atomic_signal_fence(memory_order_seq_cst);
    __atomic_store(place, &record, __ATOMIC_RELAXED);
    atomic_signal_fence(memory_order_seq_cst);
}

/* Keeps HELD: the compiler must have the address in hand here, and cannot work it out again. */
static inline void *hold(uintptr_t address) {
    __asm__ volatile("" : "+r"(address) : : "memory");
    return (void *)address;
}

/* Spans, first in and first out. */
typedef struct span_queue {
    span *first, *last;
    size_t length;
} span_queue;

static inline void enqueue_span(span_queue *queue, span *added) {
    added->next = NULL;
    added->previous = queue->last;
    *(queue->last != NULL ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    queue->length++;
}

static inline span *remove_span(span_queue *queue, span *removed) {
    *(removed->previous != NULL ? &removed->previous->next : &queue->first) = removed->next;
    *(removed->next != NULL ? &removed->next->previous : &queue->last) = removed->previous;
    queue->length--;
    return removed;
}

#endif
