/* Objects that stay where they are: by a client's pin, or because an ambiguous root may be a
 * pointer to them, as in Bartlett's mostly-copying collector (1988). Either also keeps them alive.
 *
 * In the blocks an address leads straight to its cell. A bump space has no such map, so the
 * addresses that point into it are sorted, and matched against a walk over its objects. */
#include "lib/gc/roots.h"

/* There are two tables, so that a minor collection need not look at old pins. */
static gc_table *pins_for(strata_gc *heap, const void *object) {
    return &heap->pins[heap_may_move(heap, object)];
}

void strata_gc_pin(strata_gc_mutator *mutator, void *object) {
    strata_gc *heap = mutator_from(mutator)->heap;
    if (heap_object(heap, heap_reference(heap, object)) == NULL) {
        strata_gc_fatal("strata_gc_pin: the object is not in this heap");
    }
    strata_os_acquire(&heap->lock);
    strata_gc_table_enter(pins_for(heap, object), object)->value++;
    strata_os_release(&heap->lock);
    hold_reference(mutator_from(mutator), heap_reference(heap, object));
}

void strata_gc_unpin(strata_gc_mutator *mutator, void *object) {
    strata_gc *heap = mutator_from(mutator)->heap;
    strata_os_acquire(&heap->lock);
    gc_entry *entry = strata_gc_table_find(pins_for(heap, object), object);
    if (entry == NULL) {
        strata_gc_fatal("strata_gc_unpin: the object is not pinned");
    }
    if (--entry->value == 0) {
        strata_gc_table_remove(pins_for(heap, object), entry);
    }
    strata_os_release(&heap->lock);
    drop_reference(mutator_from(mutator), heap_reference(heap, object));
}

typedef struct search {
    strata_gc *heap;
    bool in_blocks;
    gc_list suspects; /* addresses in the bump spaces */
    size_t next_suspect;
} search;

static void consider(search *state, uintptr_t address) {
    strata_gc *heap = state->heap;
    if (heap_may_move(heap, (void *)address)) {
        list_push(&state->suspects, (void *)address);
    } else if (state->in_blocks) {
        char *cell = blocks_find_cell(&heap->blocks, address);
        if (cell != NULL) {
            list_push(&heap->pinned, object_in(cell));
        }
    }
}

/* A stack has parts that the sanitizers guard, and a blocking thread goes on using its own. */
__attribute__((no_sanitize("address", "thread"))) static void
scan_words(search *state, const void *start, size_t size) {
    uintptr_t end = (uintptr_t)start + size;
    uintptr_t tags = ~(state->heap->encoding.address_mask | 7);
    for (uintptr_t at = size_round_up((uintptr_t)start, 8); at + 8 <= end; at += 8) {
        consider(state, *(const volatile uintptr_t *)at & ~tags);
    }
}

static void scan_ambiguous_roots(search *state) {
    const strata_gc *heap = state->heap;
    for (const strata_gc_root *root = heap->ambiguous_roots; root != NULL; root = root->next) {
        scan_words(state, root->range.base, root->range.count);
    }
    if (!heap->options.scan_stacks) {
        return;
    }
    for (const gc_mutator *mutator = heap->mutators; mutator != NULL; mutator = mutator->next) {
        const strata_os_machine_stack *stack = &mutator->machine_stack;
        scan_words(state, stack->newest, sizeof stack->newest);
        scan_words(state, stack->top, (size_t)(stack->base - stack->top));
    }
}

/* Skips the suspects below `start`, and tells whether the next lies below `end`. */
static bool has_suspect(search *state, const char *start, const char *end) {
    for (; state->next_suspect < state->suspects.count; state->next_suspect++) {
        const char *suspect = state->suspects.items[state->next_suspect];
        if (suspect >= start) {
            return suspect < end;
        }
    }
    return false;
}

static void pin_if_suspected(void *object, size_t bytes, void *context) {
    search *state = context;
    if (has_suspect(state, cell_of(object), cell_of(object) + bytes)) {
        list_push(&state->heap->pinned, object);
    }
}

/* Only the extents that hold a suspect are parsed. */
static void pin_suspects(search *state, const gc_bump_space *space) {
    for (size_t i = 0; i < bump_extent_count(space); i++) {
        gc_extent extent = bump_extent(space, i);
        if (has_suspect(state, extent.start, extent.end)) {
            strata_gc_extent_walk(state->heap, extent, pin_if_suspected, state);
        }
    }
}

static void list_pins(strata_gc *heap, const gc_table *pins) {
    for (size_t i = 0; i < pins->capacity && pins->count > 0; i++) {
        if (pins->entries[i].key != NULL) {
            list_push(&heap->pinned, pins->entries[i].key);
        }
    }
}

void strata_gc_find_pinned(strata_gc *heap, bool in_blocks) {
    strata_gc_list_reset(&heap->pinned);
    if (in_blocks) {
        list_pins(heap, &heap->pins[0]);
    }
    list_pins(heap, &heap->pins[1]);
    search state = {.heap = heap, .in_blocks = in_blocks};
    scan_ambiguous_roots(&state);
    if (state.suspects.count > 0) {
        strata_gc_list_sort(&state.suspects);
        pin_suspects(&state, &heap->bump_spaces[0]);
        pin_suspects(&state, &heap->bump_spaces[1]);
        strata_gc_list_free(&state.suspects);
    }
    strata_gc_list_sort(&heap->pinned);
}
