/* Small blocks: segregated fits, with a cache for each thread and one quarantine for all. */
#ifndef CHECKER_HEAP_SMALL_H
#define CHECKER_HEAP_SMALL_H

#include "checker/heap/arenas.h"

enum {
    /* Slots grow by 16 bytes up to here, and then by a quarter of the last power of two. */
    LARGEST_FINE_SLOT = 256,
    FINE_CLASSES = LARGEST_FINE_SLOT / BLOCK_ALIGNMENT,
    SIZE_CLASSES = FINE_CLASSES + 6 * 4,
    MAGAZINE_SLOTS = 62,
    BATCH_SLOTS = 128,
    BATCH_BYTES = 64 << 10,
};

typedef struct ready_slot {
    uintptr_t address;
    block_record *record;
} ready_slot;

/* Free slots of one size that a thread can take without a lock (Bonwick and Adams). */
typedef struct magazine {
    size_t count, slot_size;
    ready_slot slots[MAGAZINE_SLOTS];
} magazine;

typedef struct slot_name {
    uint32_t unit, slot;
} slot_name;

/* The blocks that a thread has freed, on their way to the quarantine. */
typedef struct freed_batch {
    size_t count, bytes;
    slot_name slots[BATCH_SLOTS];
} freed_batch;

/* The class of the smallest slot that holds `size` bytes and one of canary. */
static inline unsigned class_for(size_t size) {
    if (size < LARGEST_FINE_SLOT) {
        return (unsigned)size / BLOCK_ALIGNMENT;
    }
    unsigned power = 63 - (unsigned)__builtin_clzl(size);
    return FINE_CLASSES + (power - 8) * 4 + (unsigned)(size >> (power - 2)) % 4;
}

/* Fills an empty magazine. Returns false if there is no memory. */
bool refill_magazine(magazine *empty, unsigned size_class);

/* Empties the batch into the quarantine, whose oldest slots become free. */
void quarantine_batch(freed_batch *batch);

#endif
