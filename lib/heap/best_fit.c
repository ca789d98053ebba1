/* Best fit: split the smallest hole that is large enough, and of several such the lowest. The
 * holes are kept in that order, so the search ends at the first that fits. */
#include "lib/heap/fit.h"
#include "lib/heap/tags.h"

static heap_address best_fit_search(const fit_heap *fit, heap_bytes size, heap_word *steps) {
    if (fit->is_tree) {
        return strata_tree_find(fit->holes, HOLES_BY_SIZE, size, 0, steps);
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

static heap_address best_fit_allocate(strata_heap *heap, heap_bytes size) {
    heap_word steps = 0;
    heap_address smallest = best_fit_search((const fit_heap *)heap, size, &steps);
    return strata_fit_take(heap, smallest, size, steps);
}

const strata_heap_policy *strata_heap_best_fit(void) {
    static const strata_heap_policy policy = {
        .allocate = best_fit_allocate,
        .release = strata_fit_release,
        .resize = strata_tags_resize,
        .remove = strata_fit_remove,
        .name = "best-fit",
        .control_size = sizeof(fit_heap),
        .kind = HEAP_BEST_FIT,
    };
    return &policy;
}
