/* A freed slot waits in a quarantine, first in and first out, so that a dangling pointer finds
 * poison there and not another block. Free slots are kept in bitmaps, outside the slots, so a
 * stray write cannot derail the allocator. */
#include "checker/heap/small.h"

#include "checker/heap/paint.h"
#include "checker/lock.h"

enum {
    /* A longer quarantine catches later mistakes, but pushes the program out of the caches. */
    QUARANTINE_SLOTS = 1 << 15,
    QUARANTINE_BYTES = 2 << 20,
    MAGAZINE_BYTES = 16 << 10,
};

static span_queue partly_free[SIZE_CLASSES], wholly_free;

static struct {
    slot_name slots[QUARANTINE_SLOTS];
    size_t entered, left, bytes;
} quarantine;

static size_t slot_size_of(unsigned size_class) {
    if (size_class < FINE_CLASSES) {
        return (size_t)(size_class + 1) * BLOCK_ALIGNMENT;
    }
    unsigned coarse = size_class - FINE_CLASSES;
    return (size_t)(LARGEST_FINE_SLOT / 4) * (5 + coarse % 4) << (coarse / 4);
}

static slot_table *table_of(const span *small) {
    return &heap.slot_tables[small - heap.spans];
}

/* Takes a last look at the freed blocks of a span that is about to be cut anew. */
static void forget_blocks(span *small) {
    block_record *records = table_of(small)->records;
    uint32_t count = small->slot_count;
    if (!is_slot_painted(small->first_slot, small->first_slot + UNIT_BYTES)) {
        for (uint32_t slot = 0; slot < count; slot++) {
            uintptr_t start = small->first_slot + slot * small->slot_size;
            inspect_paint((byte_range){start, start + small->slot_size}, 0,
                          records[slot].allocated);
        }
        paint((byte_range){small->first_slot, small->first_slot + UNIT_BYTES});
    }
    set_slot_count(small, 0);
    memset(records, 0, count * sizeof *records);
}

static void cut_into_slots(span *small, unsigned size_class) {
    small->size_class = (uint8_t)size_class;
    small->slot_size = slot_size_of(size_class);
    small->reciprocal = (uint32_t)(UINT32_MAX / small->slot_size + 1);
    uint32_t count = (uint32_t)(UNIT_BYTES / small->slot_size);
    uint64_t *is_free = table_of(small)->is_free;
    memset(is_free, 0, sizeof table_of(small)->is_free);
    memset(is_free, 0xff, count / 64 * sizeof *is_free);
    if (count % 64 != 0) {
        is_free[count / 64] = (1ULL << count % 64) - 1;
    }
    small->free_count = (uint16_t)count;
    set_slot_count(small, count);
}

static span *span_with_free_slots(unsigned size_class) {
    if (partly_free[size_class].first != NULL) {
        return partly_free[size_class].first;
    }
    span *small = wholly_free.last;
    if (small != NULL) {
        forget_blocks(remove_span(&wholly_free, small));
    } else if ((small = take_fresh_run(ARENA_SMALL, 0)) != NULL) {
        small->first_slot = run_start(small);
        paint((byte_range){small->first_slot, small->first_slot + UNIT_BYTES});
    } else {
        return NULL;
    }
    cut_into_slots(small, size_class);
    enqueue_span(&partly_free[size_class], small);
    return small;
}

/* The lowest slot goes on top, so that blocks are handed out in the order of their addresses. */
static void take_slots(span *small, magazine *empty) {
    slot_table *table = table_of(small);
    size_t wanted = MAGAZINE_BYTES / small->slot_size;
    wanted = wanted < MAGAZINE_SLOTS ? wanted : MAGAZINE_SLOTS;
    wanted = wanted < small->free_count ? wanted : small->free_count;
    empty->count = wanted;
    empty->slot_size = small->slot_size;
    small->free_count -= wanted;
    for (size_t word = 0; wanted > 0; word++) {
        uint64_t bits = table->is_free[word];
        for (; bits != 0 && wanted > 0; bits &= bits - 1) {
            size_t slot = word * 64 + (size_t)__builtin_ctzll(bits);
            empty->slots[--wanted] =
                (ready_slot){small->first_slot + slot * small->slot_size, &table->records[slot]};
        }
        table->is_free[word] = bits;
    }
}

bool refill_magazine(magazine *empty, unsigned size_class) {
    checker_lock(LOCK_HEAP);
    span *small = span_with_free_slots(size_class);
    if (small != NULL) {
        take_slots(small, empty);
        if (small->free_count == 0) {
            remove_span(&partly_free[size_class], small);
        }
    }
    checker_unlock(LOCK_HEAP);
    return small != NULL;
}

static void free_oldest_slot(void) {
    slot_name oldest = quarantine.slots[quarantine.left++ % QUARANTINE_SLOTS];
    span *small = &heap.spans[oldest.unit];
    quarantine.bytes -= small->slot_size;
    heap.slot_tables[oldest.unit].is_free[oldest.slot / 64] |= 1ULL << oldest.slot % 64;
    if (small->free_count++ == 0) {
        enqueue_span(&partly_free[small->size_class], small);
    } else if (small->free_count == small->slot_count) {
        enqueue_span(&wholly_free, remove_span(&partly_free[small->size_class], small));
    }
}

void quarantine_batch(freed_batch *batch) {
    checker_lock(LOCK_HEAP);
    while (quarantine.bytes > QUARANTINE_BYTES ||
           quarantine.entered - quarantine.left > QUARANTINE_SLOTS - BATCH_SLOTS) {
        free_oldest_slot();
    }
    for (size_t index = 0; index < batch->count; index++) {
        quarantine.slots[quarantine.entered++ % QUARANTINE_SLOTS] = batch->slots[index];
    }
    quarantine.bytes += batch->bytes;
    checker_unlock(LOCK_HEAP);
    batch->count = batch->bytes = 0;
}
