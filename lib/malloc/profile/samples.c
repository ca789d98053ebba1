/* A hash table with linear probing, at most half full. */
#include "lib/malloc/profile/samples.h"

#include "lib/os/memory.h"

enum { FIRST_CAPACITY = 2048 };

typedef struct {
    const void *block; /* NULL in an empty slot */
    site *origin;
    double weight;
    size_t size;
} sample;

static sample *slots;
static size_t capacity; /* 0 or a power of two */
static size_t count;

static uint64_t bytes_of(const sample *which) {
    return (uint64_t)(which->weight * (double)which->size + 0.5);
}

static uint64_t parts_of(const sample *which) {
    return (uint64_t)(which->weight * PARTS_PER_BLOCK + 0.5);
}

static void add_to(site_total *total, const sample *which) {
    total->block_parts += parts_of(which);
    total->bytes += bytes_of(which);
}

static void subtract_from(site_total *total, const sample *which) {
    total->block_parts -= parts_of(which);
    total->bytes -= bytes_of(which);
}

static size_t first_slot(const void *block) {
    return (size_t)((uintptr_t)block * 0x9e3779b97f4a7c15U >> 32) & (capacity - 1);
}

/* The block's slot, or the empty one where it would go. */
static sample *slot_for(const void *block) {
    size_t index = first_slot(block);
    while (slots[index].block != NULL && slots[index].block != block) {
        index = (index + 1) & (capacity - 1);
    }
    return &slots[index];
}

static bool grow(void) {
    size_t old_capacity = capacity;
    size_t new_capacity = capacity == 0 ? FIRST_CAPACITY : 2 * capacity;
    sample *old = slots;
    sample *new = strata_os_map(new_capacity * sizeof *new, 0);
    if (new == NULL) {
        return false;
    }
    slots = new;
    capacity = new_capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].block != NULL) {
            *slot_for(old[i].block) = old[i];
        }
    }
    if (old != NULL) {
        strata_os_unmap(old, old_capacity * sizeof *old);
    }
    return true;
}

void strata_samples_add(const void *block, size_t size, double weight, site *origin) {
    if (count >= capacity / 2 && !grow()) {
        return;
    }
    sample *slot = slot_for(block);
    *slot = (sample){block, origin, weight, size};
    count++;
    add_to(&origin->allocated, slot);
    add_to(&origin->live, slot);
}

static sample *find(const void *block) {
    sample *slot = count > 0 ? slot_for(block) : NULL;
    return slot != NULL && slot->block != NULL ? slot : NULL;
}

void strata_samples_resize(const void *block, size_t size) {
    sample *slot = find(block);
    if (slot != NULL) {
        subtract_from(&slot->origin->live, slot);
        subtract_from(&slot->origin->allocated, slot);
        slot->size = size;
        add_to(&slot->origin->allocated, slot);
        add_to(&slot->origin->live, slot);
    }
}

/* Later entries of the same run move back, so no search stops at the gap (Knuth's Algorithm R). */
void strata_samples_remove(const void *block) {
    sample *slot = find(block);
    if (slot == NULL) {
        return;
    }
    subtract_from(&slot->origin->live, slot);
    count--;
    size_t mask = capacity - 1;
    size_t gap = (size_t)(slot - slots);
    for (size_t next = (gap + 1) & mask; slots[next].block != NULL; next = (next + 1) & mask) {
        if (((next - first_slot(slots[next].block)) & mask) >= ((next - gap) & mask)) {
            slots[gap] = slots[next];
            gap = next;
        }
    }
    slots[gap].block = NULL;
}
