/* Keeping the holes of the four fits in order, as a list or as a tree. */
#include "lib/heap/fit.h"

#include "lib/heap/tags.h"

/* The gap between the two keeps a heap from changing form at every call. */
enum { FIT_LONGEST_LIST = 48, FIT_SMALLEST_TREE = 16 };

static hole_order fit_order(const strata_heap *heap) {
    return heap->policy->kind == HEAP_BEST_FIT ? HOLES_BY_SIZE : HOLES_BY_ADDRESS;
}

static void fit_link(fit_heap *fit, heap_address hole) {
    hole_order order = fit_order(&fit->heap);
    if (fit->is_tree) {
        strata_tree_insert(&fit->holes, order, hole);
        return;
    }
    heap_address slot = heap_address_of(&fit->holes);
    while (heap_load(slot) != 0 && hole_precedes(order, heap_load(slot), hole)) {
        slot = list_slot_after(heap_load(slot));
    }
    list_insert(slot, hole);
}

static void fit_become_tree(fit_heap *fit) {
    heap_address hole = fit->holes;
    fit->holes = 0;
    fit->is_tree = true;
    while (hole != 0) {
        heap_address next = list_next(hole);
        fit_link(fit, hole);
        hole = next;
    }
}

static void fit_become_list(fit_heap *fit) {
    heap_address chain = 0;
    while (fit->holes != 0) {
        heap_address hole = fit->holes;
        strata_tree_remove(&fit->holes, fit_order(&fit->heap), hole);
        heap_store(list_slot_after(hole), chain);
        chain = hole;
    }
    fit->is_tree = false;
    while (chain != 0) {
        heap_address next = list_next(chain);
        fit_link(fit, chain);
        chain = next;
    }
}

static void fit_insert(strata_heap *heap, heap_address hole, heap_bytes size) {
    fit_heap *fit = (fit_heap *)heap;
    (void)size;
    if (++fit->hole_count > FIT_LONGEST_LIST && !fit->is_tree) {
        fit_become_tree(fit);
    }
    fit_link(fit, hole);
}

void strata_fit_remove(strata_heap *heap, heap_address hole) {
    fit_heap *fit = (fit_heap *)heap;
    if (fit->is_tree) {
        strata_tree_remove(&fit->holes, fit_order(heap), hole);
    } else {
        list_remove(hole);
    }
    if (--fit->hole_count < FIT_SMALLEST_TREE && fit->is_tree) {
        fit_become_list(fit);
    }
}

heap_address strata_fit_take(strata_heap *heap, heap_address hole, heap_bytes size,
                             heap_word steps) {
    heap_count_search(heap, hole == 0 ? steps : steps - 1);
    if (hole == 0) {
        return strata_top_allocate(heap, size);
    }
    strata_fit_remove(heap, hole);
    return tags_split(heap, hole, size, fit_insert);
}

void strata_fit_release(strata_heap *heap, heap_address block, heap_region *region) {
    tags_merge(heap, block, region, fit_insert, strata_fit_remove);
}

static bool fit_list_is_sorted(const fit_heap *fit) {
    for (heap_address hole = fit->holes; hole != 0; hole = list_next(hole)) {
        heap_address next = list_next(hole);
        if (next != 0 && !hole_precedes(fit_order(&fit->heap), hole, next)) {
            return false;
        }
    }
    return true;
}

bool strata_fit_check(const strata_heap *heap, heap_word free_blocks) {
    const fit_heap *fit = (const fit_heap *)heap;
    heap_word count = 0;
    bool is_linked =
        fit->is_tree
            ? strata_tree_check(heap, &fit->holes, fit_order(heap), 0, HEAP_SIZE_LIMIT, &count)
            : list_check(heap, &fit->holes, 0, HEAP_SIZE_LIMIT, &count) && fit_list_is_sorted(fit);
    return is_linked && count == fit->hole_count && count == free_blocks;
}
