/* Worst fit: split the largest hole, and of several such the lowest, so that the remainder is as
 * useful as it can be. It soon has no large hole left, which is why it serves mainly for
 * comparison. */
#include "lib/heap/fit.h"
#include "lib/heap/tags.h"

/* The lowest of the largest holes, or 0 if there is no hole. */
static heap_address worst_fit_largest(const fit_heap *fit, heap_word *steps) {
    if (fit->is_tree) { /* RANKED: no hole is larger than the root */
        return strata_tree_find(fit->holes, HOLES_BY_ADDRESS, block_size(fit->holes), 0, steps);
    }
    heap_address largest = 0;
    for (heap_address hole = fit->holes; hole != 0; hole = list_next(hole)) {
        ++*steps;
        if (largest == 0 || block_size(hole) > block_size(largest)) {
            largest = hole;
        }
    }
    return largest;
}

static heap_address worst_fit_allocate(strata_heap *heap, heap_bytes size) {
    heap_word steps = 0;
    heap_address largest = worst_fit_largest((const fit_heap *)heap, &steps);
    bool fits = largest != 0 && block_size(largest) >= size;
    return strata_fit_take(heap, fits ? largest : 0, size, steps);
}

const strata_heap_policy *strata_heap_worst_fit(void) {
    static const strata_heap_policy policy = {
        .allocate = worst_fit_allocate,
        .release = strata_fit_release,
        .resize = strata_tags_resize,
        .remove = strata_fit_remove,
        .name = "worst-fit",
        .control_size = sizeof(fit_heap),
        .kind = HEAP_WORST_FIT,
    };
    return &policy;
}
