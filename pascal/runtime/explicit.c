/* The slow paths of explicit heaps. Under --leaks each block starts with one more word, which holds
 * the site of its `new`; and in a program that uses getmem, another with its size. */
#include "pascal/runtime/explicit.h"

#include "pascal/runtime/allocator.h"
#include "pascal/runtime/census.h"
#include "pascal/runtime/counted.h"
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
    bool keeps_size = pas_running.program->has_blocks;
    uint64_t *block =
        pas_allocator_take(block_bytes + (size_t)(keeps_site + keeps_size) * sizeof *block);
    if (block == NULL) {
        return NULL;
    }
    pas_count_birth(at.site, object_bytes);
    if (keeps_site) {
        *block++ = at.site;
    }
    if (keeps_size) {
        *block++ = object_bytes;
    }
    count_place(block, object_bytes, true);
    if (is_traced) {
        strata_trace_allocate(block, object_bytes, 0);
    }
    return block;
}

void pas_give_watched(void *block, uint64_t object_bytes) {
    uint64_t *start = block;
    object_bytes = pas_running.program->has_blocks ? *--start : object_bytes;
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

static uint64_t counted_bytes(const pas_type *element, int64_t capacity) {
    return sizeof(pas_counted) + (uint64_t)capacity * element->bytes;
}

static pas_pointer new_counted(pas_at at, const pas_type *element, int64_t capacity) {
    uint64_t bytes = counted_bytes(element, capacity);
    void *block = pas_running.program->is_watched ? pas_take_watched(pas_blame(at), bytes, bytes)
                                                  : strata_pages_allocate(pas_pages, bytes);
    if (block == NULL) {
        pas_fault_heap(at, bytes);
    }
    return block;
}

static void free_counted(pas_pointer value, const pas_type *element) {
    uint64_t bytes = counted_bytes(element, pas_head(value)->capacity);
    if (pas_running.program->is_watched) {
        pas_give_watched(value, bytes);
    } else {
        strata_pages_release_sized(pas_pages, value, bytes);
    }
}

static pas_pointer new_block(pas_at at, uint64_t bytes) {
    bool has_tags = pas_running.program->has_tags;
    uint64_t room = bytes > PAS_SMALLEST_OBJECT ? bytes : PAS_SMALLEST_OBJECT;
    void *block = pas_take_watched(pas_blame(at), room + has_tags * sizeof(pas_header), bytes);
    if (block == NULL) {
        pas_fault_heap(at, bytes);
    }
    pas_pointer made = has_tags ? pas_tag_block(block) : block;
    __builtin_memset(pas_address(made), 0, bytes);
    return made;
}

/* The check word is the two halves of the tagged pointer, one over the other. */
pas_pointer pas_retagged(pas_pointer pointer) {
    if (pointer == NULL || !pas_running.program->has_tags || pointer != pas_address(pointer)) {
        return pointer;
    }
    uintptr_t tag =
        (pas_header_of(pointer)->check ^ pas_check_word(pointer)) >> (PAS_TAG_SHIFT - 32);
    return (pas_pointer)((uintptr_t)pointer | tag << PAS_TAG_SHIFT);
}

static uint64_t block_bytes(pas_at at, pas_pointer block) {
    if (!pas_running.program->has_tags) {
        return ((uint64_t *)block)[-1];
    }
    pas_check_disposable(at, pas_retagged(block));
    return ((uint64_t *)pas_header_of(block))[-1];
}

static void free_block(pas_at at, pas_pointer block) {
    uint64_t bytes = block_bytes(at, block);
    bool has_tags = pas_running.program->has_tags;
    pas_give_watched(has_tags ? pas_untag(pas_blame(at), pas_retagged(block)) : block, bytes);
}

const pas_heap_kind pas_explicit_heap = {.start = start,
                                         .new_counted = new_counted,
                                         .free_counted = free_counted,
                                         .new_block = new_block,
                                         .block_bytes = block_bytes,
                                         .free_block = free_block,
                                         .report = report,
                                         .is_live = is_live,
                                         .is_held = is_held,
                                         .disposal_site = disposal_site,
                                         .address = address,
                                         .end = end};
