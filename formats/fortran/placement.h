/* Where a unit's variables lie, relative to each other and to their COMMON blocks. */
#ifndef FORMATS_FORTRAN_PLACEMENT_H
#define FORMATS_FORTRAN_PLACEMENT_H

#include "formats/fortran/unit.h"

/* No variable, area or subscripted offset may be larger. */
#define FORTRAN_LARGEST_SIZE ((int64_t)1 << 48)

/* The associations number the symbols first and then the blocks. */
typedef struct unit_placement {
    fortran_unit *unit;
    fortran_variable *variables; /* one for each symbol; its name is null if it is in no area */
    strata_association *equivalences;
    strata_association *storage; /* also ties each member to its block */
    ptrdiff_t *blocks;           /* the block of each set of `storage`, or NO_BLOCK */
} unit_placement;

/* Prints an error and returns false if the declarations conflict. Release it in either case. */
bool place_unit_variables(unit_placement *placement, fortran_unit *unit);
void release_placement(unit_placement *placement);

/* Gives a symbol its variable, unless it has one. `place` is the statement that asks for it. */
bool measure_variable(unit_placement *placement, size_t index, text_place place);

/* padding.c: sets the padded offsets of a block's variables, which `symbols` lists. Returns false
 * if gfortran cannot align them. */
bool pad_as_gfortran(unit_placement *placement, const fortran_block *block, const size_t *symbols);

#endif
