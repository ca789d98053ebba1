/* Storage association in FORTRAN: COMMON and EQUIVALENCE.
 *
 * Both say that one thing starts at a fixed distance from another. A COMMON block ties each member
 * to the block's start, end to end. EQUIVALENCE (A(3), B) ties B to two elements past A's start.
 * lib/layout keeps the ties in a union-find forest with offsets (Galler and Fischer, 1964), so each
 * set is one area, and a tie within a set either agrees with it or is a contradiction.
 *
 * The standard adds two rules: no set may hold two blocks, and none may reach below its block's
 * start. place_unit_variables, near the end, is the place to start. */
#include "formats/fortran/placement.h"

#include <inttypes.h>

static const char *why_not_storage(const fortran_symbol *symbol) {
    if (symbol->is_argument) {
        return "a dummy argument";
    }
    if (symbol->is_constant) {
        return "a constant";
    }
    return symbol->is_procedure ? "a procedure" : NULL;
}

static bool count_elements(const fortran_bounds *bounds, strata_extent *whole) {
    for (size_t dimension = 0; dimension < arrlenu(bounds); dimension++) {
        fortran_bounds each = bounds[dimension];
        uint64_t steps = (uint64_t)each.high - (uint64_t)each.low;
        bool is_empty = each.high < each.low;
        if ((!is_empty && steps > FORTRAN_LARGEST_SIZE) ||
            !strata_layout_repeat(whole, is_empty ? 0 : steps + 1)) {
            return false;
        }
    }
    return whole->size <= FORTRAN_LARGEST_SIZE;
}

bool measure_variable(unit_placement *placement, size_t index, text_place place) {
    const fortran_program *program = placement->unit->program;
    const fortran_symbol *symbol = &placement->unit->symbols[index];
    fortran_variable *variable = &placement->variables[index];
    fortran_type type = fortran_type_of(placement->unit, symbol);
    if (variable->name != NULL) {
        return true;
    }
    if (why_not_storage(symbol) != NULL) {
        return fail_at(place, "%s is %s, so it has no storage to share or save", symbol->key,
                       why_not_storage(symbol));
    }
    if (type.base == FORTRAN_UNTYPED) {
        return fail_at(place, "%s has no type, and IMPLICIT NONE gives it none", symbol->key);
    }
    if (symbol->has_unknown_bounds || type.length < 0) {
        return fail_at(symbol->place, "the size of %s is not an integer constant", symbol->key);
    }
    strata_extent element;
    if (!fortran_extent(&program->options, type, &element)) {
        return fail_at(symbol->place, "%s is %s, which this target does not have", symbol->key,
                       fortran_type_name(program->pool, type));
    }
    strata_extent whole = element;
    if (!count_elements(symbol->bounds, &whole)) {
        return fail_at(symbol->place, "%s is too large", symbol->key);
    }
    *variable = (fortran_variable){.name = symbol->key,
                                   .type = type,
                                   .element = element,
                                   .size = whole.size,
                                   .is_member = symbol->block != NO_BLOCK,
                                   .place = place};
    return true;
}

static size_t node_of_block(const unit_placement *placement, ptrdiff_t block) {
    return shlenu(placement->unit->symbols) + (size_t)block;
}

static bool place_members(unit_placement *placement, ptrdiff_t number) {
    const fortran_block *block = &placement->unit->blocks[number];
    size_t node = node_of_block(placement, number);
    uint64_t offset = 0;
    for (size_t index = 0; index < arrlenu(block->members); index++) {
        size_t member = block->members[index];
        text_place place = placement->unit->symbols[member].common_place;
        if (!measure_variable(placement, member, place)) {
            return false;
        }
        strata_association_tie(placement->storage, node, member, (int64_t)offset);
        offset += placement->variables[member].size;
        if (offset > FORTRAN_LARGEST_SIZE) {
            return fail_at(place, "COMMON /%s/ is too large", block->key);
        }
    }
    placement->blocks[strata_association_set(placement->storage, node)] = number;
    return true;
}

/* Arrays are column-major. Old programs reach past an array's end on purpose, and compilers let
 * them. */
static bool offset_of_element(unit_placement *placement, const equivalence_item *item,
                              int64_t *offset) {
    fortran_program *program = placement->unit->program;
    const fortran_symbol *symbol = &placement->unit->symbols[item->symbol];
    size_t rank = arrlenu(symbol->bounds);
    if (item->subscript_count != rank && (item->subscript_count > 0 || item->has_substring)) {
        return fail_at(item->place, "%s has %zu dimension%s, but is given %zu subscript%s",
                       symbol->key, rank, rank == 1 ? "" : "s", item->subscript_count,
                       item->subscript_count == 1 ? "" : "s");
    }
    int64_t stride = (int64_t)placement->variables[item->symbol].element.size;
    bool is_outside = false;
    for (size_t dimension = 0; dimension < item->subscript_count; dimension++) {
        fortran_bounds bounds = symbol->bounds[dimension];
        int64_t subscript = item->subscripts[dimension];
        int64_t bytes = 0;
        if (__builtin_sub_overflow(subscript, bounds.low, &bytes) ||
            __builtin_mul_overflow(bytes, stride, &bytes) || bytes > FORTRAN_LARGEST_SIZE ||
            bytes < -FORTRAN_LARGEST_SIZE) {
            return fail_at(item->place, "the subscript of %s is too large", symbol->key);
        }
        *offset += bytes;
        stride *= bounds.high - bounds.low + 1;
        is_outside |= subscript < bounds.low || subscript > bounds.high;
    }
    if (is_outside) {
        const char *message =
            pool_format(program->pool, "this element is outside the bounds of %s", symbol->key);
        arrput(program->warnings, ((fortran_warning){item->place, message}));
    }
    return true;
}

static bool offset_of_item(unit_placement *placement, const equivalence_item *item,
                           int64_t *offset) {
    const fortran_variable *variable = &placement->variables[item->symbol];
    *offset = 0;
    if (!measure_variable(placement, item->symbol, item->place)) {
        return false;
    }
    if (variable->size == 0) {
        return fail_at(item->place, "%s is empty, so it has no storage to share", variable->name);
    }
    if (item->has_substring) {
        if (variable->type.base != FORTRAN_CHARACTER) {
            return fail_at(item->place, "%s is not CHARACTER, so it has no substring",
                           variable->name);
        }
        int64_t first = item->first.is_known ? item->first.number : 1;
        int64_t last = item->last.is_known ? item->last.number : variable->type.length;
        if (first < 1 || last < first || last > variable->type.length) {
            return fail_at(item->place,
                           "(%" PRId64 ":%" PRId64 ") is no substring of %s, which has %" PRId64
                           " characters",
                           first, last, variable->name, variable->type.length);
        }
        *offset = first - 1;
    }
    return offset_of_element(placement, item, offset);
}

/* Makes the item's variable start `distance` bytes after the first of its list. */
static bool tie(unit_placement *placement, size_t first, const equivalence_item *item,
                int64_t distance) {
    const fortran_unit *unit = placement->unit;
    strata_association *storage = placement->storage;
    const char *first_name = unit->symbols[first].key;
    const char *name = unit->symbols[item->symbol].key;
    ptrdiff_t block = placement->blocks[strata_association_set(storage, first)];
    ptrdiff_t other = placement->blocks[strata_association_set(storage, item->symbol)];
    if (block != NO_BLOCK && other != NO_BLOCK && block != other) {
        return fail_at(item->place, "the EQUIVALENCE of %s and %s joins COMMON /%s/ and /%s/",
                       first_name, name, unit->blocks[block].key, unit->blocks[other].key);
    }
    strata_layout_status status = strata_association_tie(storage, first, item->symbol, distance);
    if (status == STRATA_LAYOUT_CONTRADICTION) {
        return fail_at(item->place,
                       "the EQUIVALENCE of %s and %s contradicts the places they already have",
                       first_name, name);
    }
    if (status != STRATA_LAYOUT_DONE ||
        strata_association_offset(storage, first) > FORTRAN_LARGEST_SIZE ||
        strata_association_offset(storage, item->symbol) > FORTRAN_LARGEST_SIZE) {
        return fail_at(item->place, "the EQUIVALENCE of %s and %s makes too large an area",
                       first_name, name);
    }
    strata_association_tie(placement->equivalences, first, item->symbol, distance);
    block = block != NO_BLOCK ? block : other;
    placement->blocks[strata_association_set(storage, first)] = block;
    if (block != NO_BLOCK && strata_association_offset(storage, node_of_block(placement, block))) {
        return fail_at(item->place,
                       "the EQUIVALENCE of %s and %s extends COMMON /%s/ before its start",
                       first_name, name, unit->blocks[block].key);
    }
    return true;
}

static bool place_equivalences(unit_placement *placement) {
    const equivalence_item *items = placement->unit->equivalences;
    size_t first = 0;
    int64_t first_offset = 0;
    for (size_t index = 0; index < arrlenu(items); index++) {
        int64_t offset = 0;
        if (!offset_of_item(placement, &items[index], &offset)) {
            return false;
        }
        if (items[index].starts_list) {
            first = items[index].symbol;
            first_offset = offset;
        } else if (!tie(placement, first, &items[index], first_offset - offset)) {
            return false;
        }
    }
    return true;
}

bool place_unit_variables(unit_placement *placement, fortran_unit *unit) {
    size_t count = shlenu(unit->symbols) + shlenu(unit->blocks);
    *placement = (unit_placement){.unit = unit,
                                  .equivalences = strata_association_create(count),
                                  .storage = strata_association_create(count)};
    if (placement->equivalences == NULL || placement->storage == NULL) {
        return fail_at(unit->place, "out of memory");
    }
    for (size_t node = 0; node < count; node++) {
        arrput(placement->variables, (fortran_variable){0});
        arrput(placement->blocks, NO_BLOCK);
    }
    for (ptrdiff_t block = 0; block < shlen(unit->blocks); block++) {
        if (!place_members(placement, block)) {
            return false;
        }
    }
    return place_equivalences(placement);
}

void release_placement(unit_placement *placement) {
    arrfree(placement->variables);
    arrfree(placement->blocks);
    strata_association_destroy(placement->equivalences);
    strata_association_destroy(placement->storage);
}
