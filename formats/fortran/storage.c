/* Turns a unit's placed variables into its areas. */
#include "formats/fortran/placement.h"

#include <stdlib.h>
#include <string.h>

static int compare_variables(const void *left, const void *right) {
    const fortran_variable *first = left;
    const fortran_variable *second = right;
    if (first->offset != second->offset) {
        return first->offset < second->offset ? -1 : 1;
    }
    if (first->is_member != second->is_member) {
        return first->is_member ? -1 : 1;
    }
    if (first->size != second->size) {
        return first->size > second->size ? -1 : 1;
    }
    return strcmp(first->name, second->name);
}

/* The area takes over the bounds of its variables. */
static void add_area(unit_placement *placement, fortran_area area, const size_t *symbols) {
    fortran_unit *unit = placement->unit;
    area.unit = unit->name;
    area.is_saved |= unit->saves_all;
    for (size_t index = 0; index < arrlenu(symbols); index++) {
        fortran_symbol *symbol = &unit->symbols[symbols[index]];
        fortran_variable variable = placement->variables[symbols[index]];
        variable.bounds = symbol->bounds;
        symbol->bounds = NULL;
        if (area.kind != FORTRAN_COMMON || !area.can_be_aligned) {
            variable.padded_offset = variable.offset;
        }
        if (variable.offset + variable.size > area.size) {
            area.size = variable.offset + variable.size;
        }
        area.is_saved |= symbol->is_saved;
        arrput(area.variables, variable);
    }
    if (area.variables != NULL) {
        area.place = area.place.path != NULL ? area.place : area.variables[0].place;
        qsort(area.variables, arrlenu(area.variables), sizeof *area.variables, compare_variables);
        arrput(unit->program->areas, area);
    }
}

/* For each set of the storage, a list of its symbols. */
static size_t **list_sets(unit_placement *placement) {
    size_t **sets = NULL;
    for (size_t node = 0; node < arrlenu(placement->variables); node++) {
        arrput(sets, NULL);
    }
    for (size_t node = 0; node < arrlenu(sets); node++) {
        fortran_variable *variable = &placement->variables[node];
        if (variable->name != NULL) {
            variable->offset = strata_association_offset(placement->storage, node);
            size_t set = strata_association_set(placement->storage, node);
            arrput(sets[set], node);
        }
    }
    return sets;
}

static void add_shared_areas(unit_placement *placement) {
    const fortran_unit *unit = placement->unit;
    size_t **sets = list_sets(placement);
    if (sets == NULL) {
        return;
    }
    for (size_t number = 0; number < shlenu(unit->blocks); number++) {
        const fortran_block *block = &unit->blocks[number];
        size_t set = strata_association_set(placement->storage, shlenu(unit->symbols) + number);
        fortran_area area = {.kind = FORTRAN_COMMON,
                             .name = block->key,
                             .place = block->place,
                             .is_saved = block->is_saved,
                             .can_be_aligned = pad_as_gfortran(placement, block, sets[set])};
        add_area(placement, area, sets[set]);
        arrfree(sets[set]);
    }
    for (size_t index = 0; index < arrlenu(unit->equivalences); index++) {
        const equivalence_item *item = &unit->equivalences[index];
        size_t set = strata_association_set(placement->storage, item->symbol);
        fortran_area area = {.kind = FORTRAN_EQUIVALENCE, .name = "", .place = item->place};
        add_area(placement, area, sets[set]);
        arrfree(sets[set]);
    }
    arrfree(sets);
}

/* A scalar that only a type statement names may be a function, so a bare SAVE leaves it out. */
static bool is_saved_alone(const unit_placement *placement, size_t index) {
    const fortran_symbol *symbol = &placement->unit->symbols[index];
    bool is_local_array = symbol->bounds != NULL && !symbol->is_argument && !symbol->is_constant &&
                          !symbol->has_unknown_bounds;
    return placement->variables[index].name == NULL &&
           (symbol->is_saved || (placement->unit->saves_all && is_local_array));
}

static bool add_saved_area(unit_placement *placement) {
    const fortran_unit *unit = placement->unit;
    strata_extent whole = {0, 1};
    size_t *symbols = NULL;
    bool is_good = true;
    for (size_t index = 0; is_good && index < shlenu(unit->symbols); index++) {
        if (is_saved_alone(placement, index)) {
            fortran_variable *variable = &placement->variables[index];
            text_place place = unit->symbols[index].place;
            is_good = measure_variable(placement, index, place);
            strata_extent extent = {variable->size, variable->element.alignment};
            is_good = is_good && strata_layout_append(&whole, extent, &variable->offset) &&
                      (whole.size <= FORTRAN_LARGEST_SIZE ||
                       fail_at(place, "the saved variables are too large"));
            arrput(symbols, index);
        }
    }
    if (is_good) {
        add_area(placement, (fortran_area){.kind = FORTRAN_SAVED, .name = "", .is_saved = true},
                 symbols);
    }
    arrfree(symbols);
    return is_good;
}

bool lay_out_unit(fortran_unit *unit) {
    unit_placement placement;
    bool is_good = place_unit_variables(&placement, unit);
    if (is_good) {
        add_shared_areas(&placement);
        is_good = add_saved_area(&placement);
    }
    release_placement(&placement);
    return is_good;
}
