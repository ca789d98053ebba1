/* The slow paths of explicit heaps. Under --leaks each block starts with one more word, which holds
 * the site of its `new`. */
#include "pascal/runtime/heap/explicit.h"

#include "pascal/runtime/heap/allocator.h"
#include "pascal/runtime/heap/census.h"
#include "pascal/runtime/heap/extent_table.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/values/counted.h"

#include <strata/trace.h>

strata_pages *pas_pages;
uint16_t pas_tag;

static bool is_traced;

static void count_place(const void *block, uint64_t object_bytes, bool is_taken) {
    bool has_header = pas_running.program->has_tags || pas_running.program->has_extents;
    pas_count_place((const pas_header *)block + has_header, object_bytes, is_taken);
}

void *pas_take_watched(pas_at at, uint64_t block_bytes, uint64_t object_bytes) {
    bool keeps_site = pas_running.program->leaks;
    bool keeps_size = pas_running.program->has_extents; /* before the header: see pas_block */
    uint64_t *block =
        pas_allocator_take(block_bytes + (size_t)(keeps_site + keeps_size) * sizeof *block);
    if (block == NULL) {
        return NULL;
    }
    pas_count_birth(at.site, object_bytes);
    if (keeps_site) {
        *block++ = at.site;
    }
    block += keeps_size;
    count_place(block, object_bytes, true);
    if (is_traced) {
        strata_trace_allocate(block, object_bytes, 0);
    }
    return block;
}

void pas_give_watched(void *block, uint64_t object_bytes) {
    uint64_t *start = (uint64_t *)block - pas_running.program->has_extents;
    count_place(block, object_bytes, false);
    if (is_traced) {
        strata_trace_release(block);
    }
    pas_count_death(pas_running.program->leaks ? *--start : 0, object_bytes, true);
    pas_allocator_give(start);
}

void *pas_lasting_array(pas_at at, int64_t bytes) {
    void *array = pas_allocator_take((size_t)bytes + 1);
    if (array == NULL) {
        pas_fault_heap(at, (uint64_t)bytes);
    }
    return array;
}

void pas_drop_use(void *header) {
    if (header != NULL) {
        ((pas_header *)header)->uses--;
    }
}

static void start(void) {
    is_traced = pas_running.program->trace && strata_trace_take_over();
    pas_allocator_start();
    pas_start_extents();
    pas_start_control(
        &(strata_control_options){.allocate = pas_allocator_take, .release = pas_allocator_give});
}

static void report(void) {
    if (pas_running.program->stats) {
        pas_report_census(true);
        pas_allocator_report();
        pas_report_pages(true);
    }
    if (pas_running.program->leaks) {
        pas_report_leaks();
    }
}

static bool is_live(pas_pointer pointer) {
    const pas_program *program = pas_running.program;
    if (program->has_tags && program->has_extents) {
        return pas_extent_of(pointer).kind != PAS_NO_EXTENT;
    }
    return !program->has_tags || pas_is_live(pointer);
}

static bool is_held(pas_pointer pointer) {
    return pas_running.program->has_tags && pas_header_of(pointer)->uses != 0;
}

static uint32_t disposal_site(pas_pointer pointer) {
    const pas_tombstone *tombstone = pas_tombstone_of(pointer);
    return tombstone->check == pas_check_word(pointer) ? tombstone->site : PAS_NO_SITE;
}

static void *address(pas_pointer pointer) {
    return pas_address(pointer);
}

static void end(pas_at at, pas_pointer pointer, const pas_type *type) {
    if (type->is_weakly_held) {
        pas_free_weak_cell(*pas_weak_word(pas_address(pointer), type));
    }
    if (pas_running.program->has_extents) {
        pas_end_block(at, pointer);
        return;
    }
    pas_give_watched(pas_running.program->has_tags ? pas_untag(at, pointer) : pointer, type->bytes);
}

static uint64_t counted_bytes(const pas_type *element, int64_t capacity) {
    return sizeof(pas_counted) + (uint64_t)capacity * element->bytes;
}

static pas_pointer new_counted(pas_at at, const pas_type *element, int64_t capacity) {
    uint64_t bytes = counted_bytes(element, capacity);
    if (pas_running.program->has_extents) {
        return pas_new_items(at, element, bytes);
    }
    void *block = pas_running.program->is_watched ? pas_take_watched(pas_blame(at), bytes, bytes)
                                                  : strata_pages_allocate(pas_pages, bytes);
    if (block == NULL) {
        pas_fault_heap(at, bytes);
    }
    return block;
}

static void free_counted(pas_pointer value, const pas_type *element) {
    uint64_t bytes = counted_bytes(element, pas_head(value)->capacity);
    if (pas_running.program->has_extents) {
        pas_end_items(value, bytes);
    } else if (pas_running.program->is_watched) {
        pas_give_watched(value, bytes);
    } else {
        strata_pages_release_sized(pas_pages, value, bytes);
    }
}

static pas_block *take_block(pas_at at, uint64_t capacity, uint64_t bytes) {
    pas_header *header = pas_take_watched(at, sizeof *header + capacity, bytes);
    return header != NULL ? (pas_block *)(header + 1) - 1 : NULL;
}

static void give_block(pas_block *block, uint64_t bytes) {
    pas_give_watched(&block->header, bytes);
}

const pas_heap_kind pas_explicit_heap = {.start = start,
                                         .new_counted = new_counted,
                                         .free_counted = free_counted,
                                         .take_block = take_block,
                                         .give_block = give_block,
                                         .report = report,
                                         .is_live = is_live,
                                         .is_held = is_held,
                                         .disposal_site = disposal_site,
                                         .address = address,
                                         .end = end};
