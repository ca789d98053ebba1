/* The checked heap, as the checker keeps it and as `strata check` reads it from outside.
 *
 * One reservation holds three arenas and then the bookkeeping, which no overrun can reach:
 *
 *     | small blocks | large blocks | guarded blocks | spans | slot tables | thread caches |
 *
 * An arena is cut into units. A span is a run of units with slots of one size, and a block lies at
 * the start of its slot. A large or guarded block has a span to itself.
 *
 * Invariants, true at every instruction, since the command may stop a thread anywhere.
 * PAINTED:   in a small slot, each byte outside a live block holds PAINT. That is the canary
 *            after a live block and the poison in a freed one. painted_parts() says which bytes
 *            are painted in the other arenas.
 * HELD:      while a block is live, the thread that is allocating or releasing it has its address
 *            in a register or on its stack, so it does not look lost.
 * PUBLISHED: a span whose slot_count is not 0 is completely described. */
#ifndef CHECKER_LAYOUT_H
#define CHECKER_LAYOUT_H

#include "checker/stacks/depot.h"

enum {
    UNIT_BITS = 16,
    UNIT_BYTES = 1 << UNIT_BITS,
    BLOCK_ALIGNMENT = 16,
    MOST_SLOTS = UNIT_BYTES / BLOCK_ALIGNMENT,
    LARGEST_SLOT = 16 << 10,
    /* No text holds this byte, and a word of it is no address. */
    PAINT = 0xf9,
    /* How much is painted after a large block, and at the start of a freed one. */
    LARGE_PAINT_BYTES = 256,
};

typedef enum arena_name { ARENA_SMALL, ARENA_LARGE, ARENA_GUARDED, ARENA_COUNT } arena_name;

typedef enum block_state { BLOCK_UNUSED, BLOCK_LIVE, BLOCK_FREED } block_state;

/* A block must be released by the family of calls that allocated it. */
typedef enum block_family { FAMILY_MALLOC, FAMILY_NEW, FAMILY_NEW_ARRAY } block_family;

/* What is known of a slot's latest block. It is one word, so that it changes at once. */
typedef struct block_record {
    uint64_t state : 2;
    uint64_t family : 2;
    uint64_t allocated : STACK_ID_BITS;
    uint64_t freed : STACK_ID_BITS;
    uint64_t size : 16; /* in a small slot */
} block_record;

_Static_assert(sizeof(block_record) == sizeof(uint64_t), "a record is one word");

/* There is one for each unit. In all but a span's first, only `units_back` counts. */
typedef struct span {
    uintptr_t first_slot;
    size_t slot_size; /* or the size of a large or guarded block */
    uint32_t slot_count;
    uint32_t units_back;
    uint32_t reciprocal; /* 2^32 / slot_size, rounded up, to divide by multiplying */
    uint16_t free_count;
    uint8_t size_class; /* small; or the base-2 logarithm of the units in the run */
    bool is_dirty;      /* a free run that still holds memory */
    block_record only_record;
    struct span *next, *previous;
    size_t page_size; /* of a guarded block, whose pages are painted around it */
} span;

/* The rest of a small span's description. */
typedef struct slot_table {
    uint64_t is_free[MOST_SLOTS / 64]; /* neither live, in quarantine nor in a thread's cache */
    block_record records[MOST_SLOTS];
} slot_table;

typedef struct allocation_counter {
    uint64_t allocations;
    struct allocation_counter *next;
} allocation_counter;

typedef struct heap_layout {
    uintptr_t start, end; /* of the whole reservation */
    unsigned arena_bits;  /* the base-2 logarithm of an arena's size */
    size_t used_units[ARENA_COUNT];
    span *spans;
    slot_table *slot_tables;
    allocation_counter *counters; /* one for each thread */
    uint64_t guarded_allocations;
} heap_layout;

static inline bool in_arenas(const heap_layout *heap, uintptr_t address) {
    return address - heap->start < (uintptr_t)ARENA_COUNT << heap->arena_bits;
}

static inline arena_name arena_of(const heap_layout *heap, uintptr_t address) {
    return (arena_name)((address - heap->start) >> heap->arena_bits);
}

static inline size_t unit_of(const heap_layout *heap, uintptr_t address) {
    return (address - heap->start) >> UNIT_BITS;
}

static inline size_t first_unit_of(const heap_layout *heap, arena_name arena) {
    return (size_t)arena << (heap->arena_bits - UNIT_BITS);
}

static inline size_t unit_in_arena(const heap_layout *heap, uintptr_t address) {
    return unit_of(heap, address) - first_unit_of(heap, arena_of(heap, address));
}

static inline uint32_t small_slot_of(const span *small, uintptr_t address) {
    return (uint32_t)((address % UNIT_BYTES) * small->reciprocal >> 32);
}

typedef struct byte_range {
    uintptr_t start, end;
} byte_range;

static inline bool range_holds(byte_range range, uintptr_t address) {
    return address >= range.start && address < range.end;
}

typedef struct painted_ranges {
    byte_range before, inside, after;
} painted_ranges;

/* PAINTED, for the block of a large or guarded span. A freed guarded block is inaccessible. */
static inline painted_ranges painted_parts(const span *own, arena_name arena) {
    uintptr_t start = own->first_slot;
    uintptr_t end = start + own->slot_size;
    bool is_live = own->only_record.state == BLOCK_LIVE;
    if (arena == ARENA_LARGE) {
        return is_live ? (painted_ranges){.after = {end, end + LARGE_PAINT_BYTES}}
                       : (painted_ranges){.inside = {start, start + LARGE_PAINT_BYTES}};
    }
    uintptr_t in_page = own->page_size - 1;
    return is_live ? (painted_ranges){.before = {start & ~in_page, start},
                                      .after = {end, (end + in_page) & ~in_page}}
                   : (painted_ranges){0};
}

#endif
