/* First fit (Knuth, The Art of Computer Programming, 2.5, Algorithm A): search the holes in
 * address order, and split the first that is large enough. Small remainders gather at the low
 * end, and large holes survive at the high end. tags.h has the splitting and merging. */
#include "lib/heap/fit.h"
#include "lib/heap/tags.h"

static heap_address first_fit_search(const fit_heap *fit, heap_bytes size, heap_word *steps) {
    if (fit->is_tree) {
        return strata_tree_find(fit->holes, HOLES_BY_ADDRESS, size, 0, steps);
    }
    heap_address hole = fit->holes;
    for (; hole != 0; hole = list_next(hole)) {
        ++*steps;
        if (block_size(hole) >= size) {
            break;
        }
    }
    return hole;
}

static heap_address first_fit_allocate(strata_heap *heap, heap_bytes size) {
    heap_word steps = 0;
    heap_address lowest = first_fit_search((const fit_heap *)heap, size, &steps);
    return strata_fit_take(heap, lowest, size, steps);
}

const strata_heap_policy *strata_heap_first_fit(void) {
    static const strata_heap_policy policy = {
        .allocate = first_fit_allocate,
        .release = strata_fit_release,
        .resize = strata_tags_resize,
        .remove = strata_fit_remove,
        .name = "first-fit",
        .control_size = sizeof(fit_heap),
        .kind = HEAP_FIRST_FIT,
    };
    return &policy;
}
