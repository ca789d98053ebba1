/* The slow paths of explicit heaps. Under --leaks each block starts with one more word, which holds
 * the site of its `new`. */
#include "pascal/runtime/explicit.h"

#include "pascal/runtime/allocator.h"
#include "pascal/runtime/census.h"
#include "pascal/runtime/heap_kind.h"
#include "pascal/runtime/state.h"

#include <strata/trace.h>

strata_pages *pas_pages;
uint16_t pas_tag;

static bool is_traced;

static void count_place(const void *block, uint64_t object_bytes, bool is_taken) {
    pas_count_place((const pas_header *)block + pas_running.program->has_tags, object_bytes,
                    is_taken);
}

void *pas_take_watched(pas_at at, uint64_t block_bytes, uint64_t object_bytes) {
    bool keeps_site = pas_running.program->leaks;
    uint64_t *block = pas_allocator_take(block_bytes + (keeps_site ? sizeof *block : 0));
    if (block == NULL) {
        return NULL;
    }
    pas_count_birth(at.site, object_bytes);
    if (keeps_site) {
        *block++ = at.site;
    }
    count_place(block, object_bytes, true);
    if (is_traced) {
        strata_trace_allocate(block, object_bytes, 0);
    }
    return block;
}

void pas_give_watched(void *block, uint64_t object_bytes) {
    uint64_t *start = block;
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
    return !pas_running.program->has_tags || pas_is_live(pointer);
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
    pas_give_watched(pas_running.program->has_tags ? pas_untag(at, pointer) : pointer, type->bytes);
}

const pas_heap_kind pas_explicit_heap = {.start = start,
                                         .report = report,
                                         .is_live = is_live,
                                         .is_held = is_held,
                                         .disposal_site = disposal_site,
                                         .address = address,
                                         .end = end};
