/* The slow paths of collected heaps. */
#include "pascal/runtime/heap/collected.h"

#include "pascal/runtime/heap/census.h"
#include "pascal/runtime/heap/collected_types.h"
#include "pascal/runtime/heap/extent_table.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct static_root {
    struct static_root *next;
    strata_gc_root root;
} static_root;

static static_root *static_roots;
static pas_pointer new_weak_reference;

void pas_add_static_root(void *variable, const strata_gc_layout *layout) {
    static_root *added = malloc(sizeof *added);
    if (added == NULL) {
        pas_fail("the system is out of memory");
    }
    added->next = static_roots;
    static_roots = added;
    strata_gc_add_root(pas_control.mutator, &added->root, variable, layout, 1);
}

pas_pointer pas_finish_new(pas_at at, const pas_type *type) {
    pas_count_birth(at.site, type->bytes);
    if (pas_running.program->leaks) {
        *pas_site_word(pas_returned, type) = at.site;
    }
    if (type->is_weakly_held) {
        if (!strata_gc_allocate_weak(pas_control.mutator, &new_weak_reference, pas_returned,
                                     NULL)) {
            pas_fault_heap(at, type->bytes);
        }
        pas_store(pas_returned, pas_weak_word(pas_returned, type), new_weak_reference);
        pas_set(&new_weak_reference, NULL);
    }
    return pas_returned;
}

pas_pointer pas_collected_array(pas_at at, const pas_type *element, int64_t bytes) {
    pas_pointer array =
        strata_gc_allocate_array(pas_control.mutator, &pas_returned,
                                 element->handles[PAS_ARRAY_FORM], (size_t)bytes / element->bytes);
    if (array == NULL) {
        pas_fault_heap(at, (uint64_t)bytes);
    }
    return array;
}

pas_pointer pas_strengthen(pas_pointer weak) {
    pas_pointer object = weak != NULL ? strata_gc_weak_key(pas_control.mutator, weak) : NULL;
    return pas_is_live(object) ? object : NULL;
}

static void end_hold(void *holder) {
    if (holder != NULL) {
        pas_pointer object = *(pas_pointer *)holder;
        strata_gc_set_flags(object, strata_gc_flags(object) & ~PAS_HELD);
    }
}

/* The outermost hold sets the flag and clears it. The holder is a root, so it follows a move. */
void pas_hold(strata_cleanup *entry, const pas_pointer *holder) {
    if (pas_is_outside_heap(*holder)) {
        pas_enter_use(entry, pas_header_behind(*holder));
        return;
    }
    bool is_outermost = *holder != NULL && (strata_gc_flags(*holder) & PAS_HELD) == 0;
    if (is_outermost) {
        strata_gc_set_flags(*holder, strata_gc_flags(*holder) | PAS_HELD);
    }
    pas_enter_scope(entry, end_hold, NULL, is_outermost ? (void *)holder : NULL);
}

static void start(void) {
    const pas_program *program = pas_running.program;
    strata_gc_options options = {
        .stress = program->stress, .keep_cycles = program->keeps_cycles, .limit = pas_heap_limit()};
    options.observer = program->tracer != NULL ? program->tracer->observe : NULL;
    strata_gc_collector_named(program->heap, &options.collector);
    strata_gc *heap = strata_gc_create(&options);
    strata_gc_mutator *mutator = heap != NULL ? strata_gc_attach(heap) : NULL;
    if (mutator == NULL) {
        pas_fail("heap exhausted: there is no room to start '%s'", program->heap);
    }
    pas_start_control(&(strata_control_options){.heap = heap, .mutator = mutator});
    pas_define_types(heap);
    pas_start_extents();
    pas_add_static_root(&pas_returned, NULL);
    pas_add_static_root(&new_weak_reference, NULL);
}

static void report_collections(void) {
    strata_gc_statistics counts;
    strata_gc_get_statistics(pas_control.mutator, &counts, sizeof counts);
    pas_print_statistic("peak footprint", "%zu bytes", counts.peak_footprint);
    pas_print_statistic("collections", "%" PRIu64 " full, %" PRIu64 " minor", counts.collections,
                        counts.minor_collections);
    pas_print_statistic("pauses", "%" PRIu64 ", %.3f ms in all, %.3f ms at most", counts.pauses,
                        (double)counts.total_pause_nanoseconds / 1e6,
                        (double)counts.longest_pause_nanoseconds / 1e6);
}

static void count_place(void *object, size_t bytes, void *context) {
    (void)context;
    if (pas_is_live(object)) {
        pas_count_place(object, bytes - STRATA_GC_HEADER_BYTES, true);
    }
}

/* Only a collection tells which objects are live. */
static void report_pages(void) {
    pas_collect();
    strata_gc_walk(pas_control.mutator, count_place, NULL);
    pas_report_pages(false);
}

static void report(void) {
    if (pas_running.program->stats) {
        pas_report_census(pas_follows_deaths());
        report_collections();
        report_pages();
    }
    if (pas_running.program->leaks) {
        pas_collect();
        pas_report_leaks();
    }
}

static bool is_live(pas_pointer pointer) {
    return pas_is_outside_heap(pointer) ? pas_extent_of(pointer).kind != PAS_NO_EXTENT
                                        : pas_is_live(pointer);
}

static bool is_held(pas_pointer pointer) {
    return (strata_gc_flags(pointer) & PAS_HELD) != 0;
}

/* The site is stored as a number far above any address, which the collectors leave alone. */
static uint32_t disposal_site(pas_pointer pointer) {
    return (uint32_t) ~*(strata_gc_word *)pointer;
}

static void empty(pas_at at, pas_pointer pointer) {
    strata_gc_clear_object(pas_control.mutator, pointer);
    *(strata_gc_word *)pointer = ~(uintptr_t)at.site;
}

static void *address(pas_pointer pointer) {
    return pas_address(pointer);
}

static void end(pas_at at, pas_pointer pointer, const pas_type *type) {
    (void)at;
    strata_gc_set_flags(pointer, PAS_DEAD);
    pas_count_death(pas_running.program->leaks ? *pas_site_word(pointer, type) : 0, type->bytes,
                    true);
}

static pas_pointer new_counted(pas_at at, const pas_type *element, int64_t capacity) {
    pas_pointer made = strata_gc_allocate_array(
        pas_control.mutator, &pas_returned, element->handles[PAS_COUNTED_FORM], (size_t)capacity);
    if (made == NULL) {
        pas_fault_heap(at, (uint64_t)capacity * element->bytes);
    }
    return made;
}

/* A block of getmem holds no pointers, so it lies outside the heap. */
typedef struct outside_block {
    _Alignas(max_align_t) uint64_t site;
    _Alignas(max_align_t) pas_block block;
} outside_block;

static pas_block *take_block(pas_at at, uint64_t capacity, uint64_t bytes) {
    outside_block *made = malloc(sizeof *made + capacity);
    if (made == NULL) {
        return NULL;
    }
    made->site = at.site;
    pas_count_birth(at.site, bytes);
    return &made->block;
}

static void give_block(pas_block *block, uint64_t bytes) {
    outside_block *ended = (outside_block *)(block + 1) - 1;
    pas_count_death(ended->site, bytes, true);
    free(ended);
}

const pas_heap_kind pas_collected_heap = {.is_collected = true,
                                          .new_counted = new_counted,
                                          .take_block = take_block,
                                          .give_block = give_block,
                                          .type_of = pas_object_type,
                                          .start = start,
                                          .report = report,
                                          .is_live = is_live,
                                          .is_held = is_held,
                                          .disposal_site = disposal_site,
                                          .address = address,
                                          .end = end,
                                          .empty = empty};
