/* Chooses an arena for each block, and checks each release against the block's record. */
#include "checker/heap/heap.h"

#include "checker/client.h"
#include "checker/heap/large.h"
#include "checker/heap/paint.h"
#include "checker/heap/thread_cache.h"

#include <errno.h>
#include <sys/mman.h>

#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* The arenas promise more memory than there is, so the system is asked whether it would. */
static bool could_be_mapped(size_t size) {
    enum { SURELY_AVAILABLE = 256 << 20 };
    if (size <= SURELY_AVAILABLE) {
        return true;
    }
    void *trial = size >> heap.arena_bits != 0 ? MAP_FAILED
                                               : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size) == 0;
}

/* The slot's paint is checked now, and not as it leaves the quarantine: that is later, and the
 * program is about to need the slot in its cache anyway. */
static inline void *take_slot(magazine *ready, const block_request *request, block_record record) {
    ready_slot slot = ready->slots[--ready->count];
    if (ready->count > 0) { /* after the quarantine it is cold */
        __builtin_prefetch((void *)ready->slots[ready->count - 1].address, 1);
        __builtin_prefetch(ready->slots[ready->count - 1].record, 1);
    }
    byte_range whole = {slot.address, slot.address + ready->slot_size};
    if (RARELY(!is_slot_painted(whole.start, whole.end))) {
        inspect_paint(whole, 0, slot.record->allocated);
    }
    record.size = request->size;
    void *block = hold(slot.address);
    set_record(slot.record, record);
    return request->is_zeroed ? memset(block, 0, request->size) : block;
}

static void *allocate_unguarded(thread_cache *cache, const block_request *request, size_t alignment,
                                block_record record) {
    size_t reach = request->size;
    if (alignment > BLOCK_ALIGNMENT) { /* a slot whose size is a power of two is aligned to it */
        reach = SIZE_MAX >> __builtin_clzl(reach | (alignment - 1));
    }
    if (reach >= LARGEST_SLOT) {
        return large_allocate(request->size, alignment, request->is_zeroed, record);
    }
    magazine *ready = &cache->magazines[class_for(reach)];
    return ready->count > 0 || refill_magazine(ready, class_for(reach))
               ? take_slot(ready, request, record)
               : NULL;
}

static __attribute__((noinline)) void *allocate_slowly(thread_cache *cache,
                                                       const block_request *request,
                                                       block_record record, bool is_new_stack) {
    int saved_errno = errno;
    size_t alignment = request->alignment > BLOCK_ALIGNMENT ? request->alignment : BLOCK_ALIGNMENT;
    void *block = NULL;
    if (could_be_mapped(request->size) && could_be_mapped(alignment)) {
        if ((is_new_stack || cache->sampler.countdown < 0) &&
            should_guard(&cache->sampler, request->size, is_new_stack)) {
            block = guarded_allocate(request->size, alignment, record);
        }
        if (block == NULL) {
            block = allocate_unguarded(cache, request, alignment, record);
        }
    }
    errno = block == NULL ? ENOMEM : saved_errno;
    return block;
}

static inline void *allocate(thread_cache *cache, const block_request *request, stack_id stack,
                             bool is_new_stack) {
    block_record record = {.state = BLOCK_LIVE, .family = request->family, .allocated = stack};
    cache->counter.allocations++;
    if (--cache->sampler.countdown >= 0 && !is_new_stack && request->size < LARGEST_SLOT &&
        request->alignment == 0) {
        magazine *ready = &cache->magazines[class_for(request->size)];
        if (ready->count > 0) {
            return take_slot(ready, request, record);
        }
    }
    return allocate_slowly(cache, request, record, is_new_stack);
}

/* Where a live block's description is. */
typedef struct {
    span *own;
    block_record *record;
    uint32_t slot;
    arena_name arena;
} block_place;

/* Sets `record` if a block starts at the address, and returns whether that block is live. */
static inline bool find_live_block(uintptr_t address, block_place *place) {
    size_t unit = unit_of(&heap, address);
    if (unit < heap.used_units[ARENA_SMALL]) {
        span *own = &heap.spans[unit];
        uint32_t slot = small_slot_of(own, address);
        if (own->first_slot + slot * own->slot_size == address) {
            *place = (block_place){own, &heap.slot_tables[unit].records[slot], slot, ARENA_SMALL};
        }
    } else if (in_arenas(&heap, address)) {
        arena_name arena = arena_of(&heap, address);
        if (unit_in_arena(&heap, address) < heap.used_units[arena]) {
            span *own = &heap.spans[unit - heap.spans[unit].units_back];
            if (own->first_slot == address) {
                *place = (block_place){own, &own->only_record, 0, arena};
            }
        }
    }
    return place->record != NULL && place->record->state == BLOCK_LIVE;
}

static inline size_t size_at(const block_place *place) {
    return place->arena == ARENA_SMALL ? place->record->size : place->own->slot_size;
}

static __attribute__((noinline)) void report_release(request_kind kind, uintptr_t address,
                                                     block_family family, stack_id stack,
                                                     const block_record *record) {
    report_misuse(
        (checker_request){.kind = kind, .address = address, .family = family, .stack = stack},
        record != NULL ? record->allocated : 0);
}

/* Returns false if there is no block to release. */
static inline bool check_release(uintptr_t address, block_family family, stack_id stack,
                                 block_place *place) {
    if (RARELY(!find_live_block(address, place))) {
        report_release(REQUEST_BAD_FREE, address, family, stack, place->record);
        return false;
    }
    if (RARELY(place->record->family != family)) {
        report_release(REQUEST_MISMATCH, address, family, stack, place->record);
    }
    if (place->arena == ARENA_SMALL) {
        byte_range canary = {address + place->record->size, address + place->own->slot_size};
        if (RARELY(!is_canary_painted(canary.start, canary.end))) {
            inspect_paint(canary, stack, place->record->allocated);
        }
    }
    return true;
}

static __attribute__((noinline)) void release_run(span *own, arena_name arena,
                                                  block_record record) {
    int saved_errno = errno;
    (arena == ARENA_LARGE ? large_release : guarded_release)(own, record);
    errno = saved_errno;
}

static inline void release(thread_cache *cache, uintptr_t address, const block_place *place,
                           stack_id stack) {
    block_record record = *place->record;
    record.state = BLOCK_FREED;
    record.freed = stack;
    if (RARELY(place->arena != ARENA_SMALL)) {
        release_run(place->own, place->arena, record);
        hold(address);
        return;
    }
    memset((void *)address, PAINT, place->own->slot_size);
    set_record(place->record, record);
    hold(address);
    freed_batch *batch = &cache->freed;
    batch->slots[batch->count++] = (slot_name){(uint32_t)unit_of(&heap, address), place->slot};
    batch->bytes += place->own->slot_size;
    if (RARELY(batch->count == BATCH_SLOTS || batch->bytes >= BATCH_BYTES)) {
        quarantine_batch(batch);
    }
}

/* A guarded block always moves, which exposes the pointers that the program forgets to update. */
static bool resize_in_place(uintptr_t address, const block_place *place, size_t size,
                            stack_id stack) {
    block_record record = {.state = BLOCK_LIVE, .allocated = stack};
    if (place->arena != ARENA_SMALL) {
        return place->arena == ARENA_LARGE && size >> heap.arena_bits == 0 &&
               large_resize(place->own, size, record);
    }
    if (size >= LARGEST_SLOT || class_for(size) != place->own->size_class) {
        return false;
    }
    paint((byte_range){address + size, address + place->record->size});
    record.size = size;
    set_record(place->record, record);
    return true;
}

static inline thread_cache *enter(void) {
    return RARELY(own_cache == NULL) ? borrow_cache() : own_cache;
}

static inline void leave(thread_cache *cache) {
    if (RARELY(own_cache == NULL)) {
        return_cache(cache);
    }
}

void *heap_allocate(const block_request *request, const call_site *call) {
    thread_cache *cache = enter();
    bool is_new_stack = false;
    stack_id stack = depot_capture(call, &is_new_stack);
    void *block = allocate(cache, request, stack, is_new_stack);
    leave(cache);
    return block;
}

void heap_release(void *block, block_family family, const call_site *call) {
    thread_cache *cache = enter();
    bool is_new_stack = false;
    stack_id stack = depot_capture(call, &is_new_stack);
    block_place place = {0};
    if (check_release((uintptr_t)block, family, stack, &place)) {
        release(cache, (uintptr_t)block, &place, stack);
    }
    leave(cache);
}

void *heap_resize(void *block, size_t size, const call_site *call) {
    thread_cache *cache = enter();
    bool is_new_stack = false;
    stack_id stack = depot_capture(call, &is_new_stack);
    block_place place = {0};
    void *resized = block;
    if (!check_release((uintptr_t)block, FAMILY_MALLOC, stack, &place)) {
        errno = ENOMEM;
        resized = NULL;
    } else if (!resize_in_place((uintptr_t)block, &place, size, stack)) {
        resized = allocate(cache, &(block_request){.size = size}, stack, is_new_stack);
        if (resized != NULL) {
            memcpy(resized, block, size < size_at(&place) ? size : size_at(&place));
            release(cache, (uintptr_t)block, &place, stack);
        }
    }
    leave(cache);
    return resized;
}

size_t heap_block_size(const void *block) {
    block_place place = {0};
    return find_live_block((uintptr_t)block, &place) ? size_at(&place) : 0;
}
