/* Where gfortran puts a COMMON block's variables by default. It takes the members in order, and
 * moves each up, with all that EQUIVALENCE ties to it, until they are aligned. */
#include "formats/fortran/placement.h"

#include <stdlib.h>

typedef struct tied_variable {
    size_t set;
    fortran_variable *variable;
} tied_variable;

/* The variables of one set are a run of the sorted list. */
typedef struct tied_run {
    size_t key; /* the set */
    size_t first;
    size_t end;
    bool is_placed;
    uint64_t padding;
} tied_run;

static int compare_numbers(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

/* The order in which gfortran looks at them. */
static int compare_tied(const void *left, const void *right) {
    const tied_variable *first = left;
    const tied_variable *second = right;
    int order = compare_numbers(first->set, second->set);
    order = order != 0 ? order : compare_numbers(first->variable->offset, second->variable->offset);
    order = order != 0 ? order : compare_numbers(first->variable->size, second->variable->size);
    order = order != 0 ? order : first->variable->is_member - second->variable->is_member;
    return order != 0 ? order
                      : compare_numbers(first->variable->element.alignment,
                                        second->variable->element.alignment);
}

/* gfortran pads for each variable that was misaligned before the run moved, by a whole unit if an
 * earlier one's padding has already aligned it. */
static bool pad_run(const tied_variable *tied, tied_run *run, uint64_t *padding) {
    uint64_t before = *padding;
    uint64_t last_alignment = 1;
    for (size_t index = run->first; index < run->end; index++) {
        const fortran_variable *variable = tied[index].variable;
        uint64_t alignment = variable->element.alignment;
        if ((variable->offset + before) % alignment != 0) {
            uint64_t more = alignment - (variable->offset + *padding) % alignment;
            if (more % last_alignment != 0) {
                return false;
            }
            *padding += more;
        }
        last_alignment = alignment;
    }
    for (size_t index = run->first; index < run->end; index++) {
        tied[index].variable->padded_offset = tied[index].variable->offset + *padding;
    }
    run->is_placed = true;
    run->padding = *padding;
    return true;
}

bool pad_as_gfortran(unit_placement *placement, const fortran_block *block, const size_t *symbols) {
    tied_variable *tied = NULL;
    for (size_t index = 0; index < arrlenu(symbols); index++) {
        size_t set = strata_association_set(placement->equivalences, symbols[index]);
        arrput(tied, ((tied_variable){set, &placement->variables[symbols[index]]}));
    }
    if (tied == NULL) {
        return true;
    }
    qsort(tied, arrlenu(tied), sizeof *tied, compare_tied);
    tied_run *runs = NULL;
    for (size_t index = 0; index < arrlenu(tied); index++) {
        if (hmgeti(runs, tied[index].set) < 0) {
            hmputs(runs, ((tied_run){.key = tied[index].set, .first = index}));
        }
        hmgetp(runs, tied[index].set)->end = index + 1;
    }
    bool is_aligned = true;
    uint64_t padding = 0;
    for (size_t index = 0; is_aligned && index < arrlenu(block->members); index++) {
        size_t set = strata_association_set(placement->equivalences, block->members[index]);
        tied_run *run = hmgetp(runs, set);
        is_aligned = run->is_placed ? run->padding == padding : pad_run(tied, run, &padding);
    }
    hmfree(runs);
    arrfree(tied);
    return is_aligned;
}
