/* The stack allocator: allocating raises the top, a mark is a top, and releasing lowers the top to
 * a mark.
 *
 * Invariant, true between public calls.
 * NESTED: the regions after the current one are empty. */
#include "lib/heap/host.h"
#include "lib/heap/space.h"

struct strata_stack {
    heap_space space;
    heap_region *current;
};

strata_stack *strata_stack_create(void *buffer, size_t size, const strata_heap_hooks *hooks) {
    strata_stack *stack = strata_space_create(sizeof(strata_stack), buffer, size, hooks);
    if (stack != NULL) {
        stack->current = &stack->space.first;
        strata_host_watch_space(stack, false);
    }
    return stack;
}

void *strata_stack_allocate(strata_stack *stack, size_t size, size_t alignment) {
    if (size >= HEAP_SIZE_LIMIT || !heap_is_alignment(alignment)) {
        return NULL;
    }
    heap_bytes step = alignment < HEAP_ALIGNMENT ? HEAP_ALIGNMENT : (heap_bytes)alignment;
    void *block = NULL;
    space_lock(&stack->space);
    heap_region *region = space_find_top(&stack->space, stack->current, (heap_bytes)size, step);
    if (region != NULL) {
        heap_address start = heap_round_up(region->top, step);
        region_raise_top(region, start + (heap_bytes)size);
        host_mark(forbid_lent, start, (heap_bytes)size + region_margin(region));
        host_mark(allow, start, (heap_bytes)size);
        stack->current = region;
        block = heap_pointer(start);
    }
    if (stack->space.hooks.unlock != NULL && block != NULL) {
        strata_host_report_span(stack, heap_address_of(block), size, HOST_USED);
    }
    space_unlock(&stack->space);
    return block;
}

void *strata_stack_mark(const strata_stack *stack) {
    space_lock(&stack->space);
    void *mark = heap_pointer(stack->current->top);
    space_unlock(&stack->space);
    return mark;
}

/* The region whose top has at some time been at `mark` or above, or NULL. */
static heap_region *stack_region_of(strata_stack *stack, heap_address mark) {
    heap_region *region = &stack->space.first;
    while (region != NULL && (mark < region->start || mark > region->peak)) {
        region = region_next(region);
    }
    return region;
}

void strata_stack_release(strata_stack *stack, void *mark) {
    heap_address top = heap_address_of(mark);
    space_lock(&stack->space);
    heap_region *region = stack_region_of(stack, top);
    bool is_live = region != NULL && top <= region->top;
    if (stack->space.hooks.unlock != NULL && is_live) {
        for (heap_region *each = region; each != NULL; each = region_next(each)) {
            strata_host_report_span(stack, each == region ? top : each->start,
                                    each->top - (each == region ? top : each->start),
                                    HOST_ABOVE_TOP);
        }
    }
    if (is_live) {
        host_mark(forbid_lent, top, region->top - top);
        region->top = top;
        stack->current = region;
        for (heap_region *later = region_next(region); later != NULL; later = region_next(later)) {
            host_mark(forbid_lent, later->start, later->top - later->start);
            later->top = later->start; /* NESTED */
        }
    }
    space_unlock(&stack->space);
    if (!is_live) {
        strata_space_report(&stack->space,
                            region != NULL ? STRATA_HEAP_DOUBLE_RELEASE : STRATA_HEAP_WILD_RELEASE,
                            mark);
    }
}
