/* First fit: search the holes in address order, and split the first that is large enough. */
#include "lib/heap/fit.h"
#include "lib/heap/tags.h"

static heap_address first_fit_allocate(strata_heap *heap, heap_bytes size) {
    heap_word steps = 0;
    heap_address lowest = strata_fit_find(heap, size, 0, &steps);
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
