#include "c/runtime/heap.h"

#include "c/runtime/allocator.h"
#include "c/runtime/checks.h"
#include "c/runtime/observe.h"
#include "model/record.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <strata/heap.h>
#include <string.h>

/* A smaller block always moves when it is resized, so that any old pointer to it dangles. */
enum { SMALLEST_RESIZED_IN_PLACE = 4096 };

struct c_heap_counts c_heap_counts;
volatile sig_atomic_t c_heap_is_busy;

static const c_allocator *allocator;

void c_choose_heap(void) {
    const char *name = c_process.image.heap;
    allocator = strata_heap_policy_named(name) != NULL ? &c_policy_allocator
                : strcmp(name, C_COLLECTOR) == 0       ? &c_collector
                                                       : &c_page_allocator;
    if (allocator == &c_policy_allocator) {
        c_align_policy();
    }
}

void c_start_heap(void) {
    allocator->start();
}

uint64_t c_peak_footprint(void) {
    return allocator->footprint(true);
}

void c_record_footprint(void) {
    static uint64_t recorded;
    static uint64_t changes;
    uint64_t now = c_heap_counts.allocated.objects + c_heap_counts.freed.objects;
    if (now != changes && allocator->footprint(false) != recorded) {
        recorded = allocator->footprint(false);
        MODEL_EVENT(MODEL_EVENT_FOOTPRINT, recorded);
    }
    changes = now;
}

bool c_heap_is_collected(void) {
    return allocator == &c_collector;
}

void c_collect_at_end(void) {
    if (c_heap_is_collected() && c_heap_counts.allocated.objects > 0) {
        c_collect();
    }
}

/* ---- Births and deaths ---- */

static void count(c_tally *tally, int64_t objects, int64_t bytes) {
    c_tally *peak = &c_heap_counts.peak;
    c_tally *live = &c_heap_counts.live;
    int sign = tally == &c_heap_counts.allocated ? 1 : -1;
    tally->objects += (uint64_t)objects;
    tally->bytes += (uint64_t)bytes;
    live->objects += (uint64_t)(sign * objects);
    live->bytes += (uint64_t)(sign * bytes);
    peak->objects = live->objects > peak->objects ? live->objects : peak->objects;
    peak->bytes = live->bytes > peak->bytes ? live->bytes : peak->bytes;
}

static void add_block(void *block, size_t bytes, const char *maker) {
    c_owner owner = {
        .start = (uintptr_t)block, .bytes = bytes, .site = c_newest->site, .maker = maker};
    if (c_options.is_observed) {
        owner.number =
            model_buffer((model_birth){.address = block, .site = owner.site}, bytes, maker);
    }
    if (c_options.traces_heap) {
        strata_trace_allocate(block, bytes, 0);
    }
    c_cells[C_RESULT_CELL] = (c_tagged){owner.start, c_add_owner(owner)};
    c_map_block(c_cells[C_RESULT_CELL].owner, 0);
    count(&c_heap_counts.allocated, 1, (int64_t)bytes);
}

static void end_block(c_key block, c_tally *tally) {
    const c_owner *owner = c_owner_of(block);
    bool is_freed = tally == &c_heap_counts.freed;
    if (c_options.is_observed) {
        is_freed ? model_dispose((const void *)owner->start)
                 : model_collected((const void *)owner->start);
    }
    if (c_options.traces_heap) {
        strata_trace_release((const void *)owner->start);
    }
    count(tally, 1, (int64_t)owner->bytes);
    c_end_owner(block, is_freed ? c_newest->site : 0);
}

void c_block_was_collected(uintptr_t block) {
    c_key key = c_block_at(block);
    if (c_owner_of(key) != NULL && !c_owner_of(key)->has_ended && c_owner_of(key)->start == block) {
        end_block(key, &c_heap_counts.collected);
    }
}

void *c_allocate(size_t bytes, size_t alignment, const char *maker) {
    c_heap_is_busy++;
    void *block = bytes <= PTRDIFF_MAX ? allocator->take(bytes > 0 ? bytes : 1, alignment) : NULL;
    if (block != NULL) {
        c_clear_tags((uintptr_t)block, bytes);
        add_block(block, bytes, maker);
    } else {
        errno = ENOMEM;
    }
    c_heap_is_busy--;
    return block;
}

static void release(c_key block) {
    if (block.place != 0) {
        void *start = (void *)c_owner_of(block)->start;
        c_heap_is_busy++;
        end_block(block, &c_heap_counts.freed);
        allocator->give(start);
        c_heap_is_busy--;
    }
}

c_tagged c_argument(int number, const void *value) {
    c_tagged passed = c_newest->call.arguments[number];
    return passed.value == (uintptr_t)value ? passed : (c_tagged){.value = (uintptr_t)value};
}

void c_free(void *block) {
    c_key key = {0};
    if (block != NULL) {
        c_check_release(c_argument(0, block), "free", &key) ? release(key) : free(block);
    }
}

void c_note_filled(const void *start, size_t bytes) {
    if (c_options.is_observed) {
        c_observe_store((uintptr_t)start, bytes, 0);
    }
}

/* The model's objects keep their size, so an observed block never grows in place. */
static bool resize_in_place(c_key block, size_t bytes) {
    c_owner *owner = c_owner_of(block);
    if (c_options.is_observed || c_options.traces_heap ||
        owner->bytes < SMALLEST_RESIZED_IN_PLACE || bytes > PTRDIFF_MAX ||
        !allocator->resize((void *)owner->start, bytes)) {
        return false;
    }
    count(&c_heap_counts.freed, 1, (int64_t)owner->bytes);
    count(&c_heap_counts.allocated, 1, (int64_t)bytes);
    size_t kept = bytes < owner->bytes ? bytes : owner->bytes;
    c_clear_tags(owner->start + kept + -kept % sizeof(uintptr_t), bytes - kept);
    owner->bytes = bytes;
    c_map_block(block, kept - 1);
    c_cells[C_RESULT_CELL] = (c_tagged){owner->start, block};
    return true;
}

void *c_reallocate(c_tagged old, size_t bytes, const char *maker) {
    c_key block = {0};
    if (old.value != 0 && !c_check_release(old, maker, &block)) {
        return realloc((void *)old.value, bytes);
    }
    if (old.value != 0 && bytes == 0) {
        release(block);
        return NULL;
    }
    if (block.place != 0 && resize_in_place(block, bytes)) {
        return (void *)old.value;
    }
    void *moved = c_allocate(bytes, C_MALLOC_ALIGNMENT, maker);
    if (moved != NULL && block.place != 0) {
        size_t kept = c_owner_of(block)->bytes < bytes ? c_owner_of(block)->bytes : bytes;
        memcpy(moved, (const void *)old.value, kept);
        c_move_tags((uintptr_t)moved, old.value, kept);
        if (c_options.is_observed) {
            c_observe_store((uintptr_t)moved, kept, old.value);
        }
        release(block);
    }
    return moved;
}
