/* Adding regions of memory to an allocator, from its client or from its `grow` hook. */
#include "lib/heap/space.h"

#include "lib/heap/host.h"

/* The most that aligning a record, and the first block after it, can cost. */
#define SPACE_SLACK (2 * HEAP_ALIGNMENT)

/* Lays out a region in `memory`: a zeroed record of `record_size` bytes, which holds the
 * heap_region at `offset`, and then the room for blocks. Returns the record's address, or 0. */
static heap_address space_lay_out(void *memory, size_t size, heap_bytes record_size,
                                  heap_bytes offset) {
    heap_address base = heap_address_of(memory);
    heap_address limit = base + (heap_bytes)size;
    heap_address record = heap_round_up(base, HEAP_ALIGNMENT);
    heap_address start = record + record_size + HEAP_ALIGNMENT - HEAP_WORD;
    if (memory == NULL || size >= HEAP_SIZE_LIMIT || limit < base ||
        size < start + HEAP_WORD - base) {
        return 0;
    }
    host_mark(reveal, record, start - record); /* An earlier heap may have had this memory. */
    for (heap_address word = record; word < start; word += HEAP_WORD) {
        heap_store(word, 0);
    }
    heap_region *region = heap_pointer(record + offset);
    region->base = base;
    region->start = start;
    region->top = start;
    region->peak = start;
    region->limit = limit;
    return record;
}

/* A struct assignment might call memcpy, which a freestanding program need not have. */
static void space_copy_hooks(strata_heap_hooks *to, const strata_heap_hooks *from) {
    to->grow = from->grow;
    to->lock = from->lock;
    to->unlock = from->unlock;
    to->misuse = from->misuse;
    to->context = from->context;
}

void *strata_space_create(heap_bytes control_size, void *buffer, size_t size,
                          const strata_heap_hooks *hooks) {
    (void)strata_checker_find();
    control_size = heap_round_up(control_size, HEAP_ALIGNMENT);
    if (buffer == NULL && hooks != NULL && hooks->grow != NULL) {
        size = control_size + SPACE_SLACK;
        buffer = hooks->grow(&size, hooks->context);
    }
    heap_address control = space_lay_out(buffer, size, control_size, offsetof(heap_space, first));
    if (control == 0) {
        return NULL;
    }
    if (hooks != NULL) {
        space_copy_hooks(&((heap_space *)heap_pointer(control))->hooks, hooks);
    }
    return heap_pointer(control);
}

bool strata_space_add(heap_space *space, void *memory, size_t size) {
    heap_address base = heap_address_of(memory);
    heap_address limit = base + (heap_bytes)size;
    if (size >= HEAP_SIZE_LIMIT || limit < base) {
        return false;
    }
    heap_region *extended = NULL;
    heap_region *last = NULL;
    for (heap_region *region = &space->first; region != NULL; region = region_next(region)) {
        if (base < region->limit && region->base < limit) {
            return false; /* DISJOINT */
        }
        if (region->limit == base && limit - region->base < HEAP_SIZE_LIMIT) {
            extended = region;
        }
        last = region;
    }
    if (extended != NULL) {
        extended->limit = limit;
        return true;
    }
    last->next = space_lay_out(memory, size, sizeof(heap_region), 0);
    return last->next != 0;
}

bool strata_space_grow(heap_space *space, heap_bytes size) {
    size_t needed = size + sizeof(heap_region) + SPACE_SLACK;
    size_t given = needed;
    if (space->hooks.grow == NULL || needed >= HEAP_SIZE_LIMIT) {
        return false;
    }
    void *memory = space->hooks.grow(&given, space->hooks.context);
    return strata_space_add(space, memory, given) && given >= needed;
}

void strata_space_report(const heap_space *space, strata_heap_misuse misuse, const void *address) {
    if (space->hooks.misuse == NULL) {
        strata_host_stop(misuse, address);
    } else {
        space->hooks.misuse(misuse, address, space->hooks.context);
    }
}
