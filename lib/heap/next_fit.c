/* Next fit, Knuth's first fit with a roving pointer: search the holes in address order, starting
 * at the one last split and wrapping round, and split the first that is large enough. Searches
 * are short, but every large hole is soon cut into. */
#include "lib/heap/fit.h"
#include "lib/heap/tags.h"

/* The first hole that ends after `from` and has `size` bytes, or 0. */
static heap_address next_fit_search(const fit_heap *fit, heap_bytes size, heap_address from,
                                    heap_word *steps) {
    if (fit->is_tree) {
        return strata_tree_find(fit->holes, HOLES_BY_ADDRESS, size, from, steps);
    }
    for (heap_address hole = fit->holes; hole != 0; hole = list_next(hole)) {
        if (hole + block_size(hole) > from) {
            ++*steps;
            if (block_size(hole) >= size) {
                return hole;
            }
        }
    }
    return 0;
}

static heap_address next_fit_allocate(strata_heap *heap, heap_bytes size) {
    fit_heap *fit = (fit_heap *)heap;
    heap_word steps = 0;
    heap_address hole = next_fit_search(fit, size, fit->rover, &steps);
    if (hole == 0) {
        hole = next_fit_search(fit, size, 0, &steps);
    }
    /* A search that wraps round ends where it began. */
    steps = steps < fit->hole_count ? steps : fit->hole_count;
    heap_address block = strata_fit_take(heap, hole, size, steps);
    if (hole != 0) {
        fit->rover = block + block_size(block);
    }
    return block;
}

const strata_heap_policy *strata_heap_next_fit(void) {
    static const strata_heap_policy policy = {
        .allocate = next_fit_allocate,
        .release = strata_fit_release,
        .resize = strata_tags_resize,
        .remove = strata_fit_remove,
        .name = "next-fit",
        .control_size = sizeof(fit_heap),
        .kind = HEAP_NEXT_FIT,
    };
    return &policy;
}
