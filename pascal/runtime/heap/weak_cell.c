/* Weak pointers on explicit heaps, as generational indices into a table of cells.
 *
 *     a weak pointer   | the cell's reuses: 32 bits | its number, from 1: 32 bits |
 *
 * Each object that may be weakly held has a cell that points to it. Disposing of the object frees
 * the cell and counts a reuse, so every weak pointer to it stops matching at once and reads as nil,
 * with no list of them to clear. A cell whose count would wrap is never used again. */
#include "pascal/runtime/heap/explicit.h"
#include "pascal/runtime/state.h"

typedef struct cell {
    pas_pointer object;
    uint32_t reuses;
    uint32_t next_free;
} cell;

static cell *cells;
static size_t count, capacity;
static uint32_t first_free;

static cell *cell_of(pas_pointer weak) {
    return &cells[(uint32_t)(uintptr_t)weak - 1];
}

pas_pointer pas_new_weak_cell(pas_at at, pas_pointer object) {
    if (first_free == 0) {
        if (count == UINT32_MAX) {
            pas_fault(at, "heap exhausted: too many objects can be weakly held");
        }
        cells = pas_grow(cells, count, &capacity, sizeof *cells);
        cells[count++] = (cell){NULL, 0, 0};
        first_free = (uint32_t)count;
    }
    uint32_t number = first_free;
    cell *taken = &cells[number - 1];
    first_free = taken->next_free;
    taken->object = object;
    return (pas_pointer)((uintptr_t)taken->reuses << 32 | number);
}

void pas_free_weak_cell(pas_pointer weak) {
    cell *freed = cell_of(weak);
    if (++freed->reuses != UINT32_MAX) {
        freed->next_free = first_free;
        first_free = (uint32_t)(uintptr_t)weak;
    }
}

pas_pointer pas_weak_cell_object(pas_pointer weak) {
    bool is_current = weak != NULL && cell_of(weak)->reuses == (uintptr_t)weak >> 32;
    return is_current ? cell_of(weak)->object : NULL;
}
