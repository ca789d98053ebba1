/* Checks each unit's view of a COMMON block, alone and against the block's largest view. */
#include "formats/fortran/fortran.h"

#include <inttypes.h>

typedef struct largest_view {
    const char *key; /* the block's name */
    const fortran_area *value;
} largest_view;

static void warn(fortran_program *program, text_place place, const char *message) {
    arrput(program->warnings, ((fortran_warning){place, message}));
}

static void check_alignment(fortran_program *program, const fortran_area *area) {
    for (size_t index = 0; index < arrlenu(area->variables); index++) {
        const fortran_variable *variable = &area->variables[index];
        if (variable->offset % variable->element.alignment == 0) {
            continue;
        }
        const char *remedy =
            area->can_be_aligned
                ? pool_format(program->pool, "puts it at %" PRIu64, variable->padded_offset)
                : "cannot lay the block out";
        warn(program, variable->place,
             pool_format(program->pool,
                         "%s (%s) is misaligned at offset %" PRIu64 " of COMMON /%s/ in %s; "
                         "without -fno-align-commons gfortran %s",
                         variable->name, fortran_type_name(program->pool, variable->type),
                         variable->offset, area->name, area->unit, remedy));
    }
}

/* The standard lets the blank block differ in size. */
static void compare_sizes(fortran_program *program, const fortran_area *area,
                          const fortran_area *largest) {
    if (area->size != largest->size && *area->name != '\0') {
        warn(program, area->place,
             pool_format(program->pool,
                         "units disagree on the size of COMMON /%s/: %" PRIu64
                         " bytes in %s, but %" PRIu64 " in %s (%s:%" PRIu64 ")",
                         area->name, area->size, area->unit, largest->size, largest->unit,
                         largest->place.path, largest->place.line));
    }
}

/* Characters may be divided up in any way. */
static bool are_types_alike(fortran_type left, fortran_type right) {
    return left.base == right.base &&
           (left.base == FORTRAN_CHARACTER || left.length == right.length);
}

static void warn_of_types(fortran_program *program, const fortran_area *area,
                          const fortran_variable *mine, const fortran_area *largest,
                          const fortran_variable *theirs) {
    text_pool *pool = program->pool;
    warn(program, mine->place,
         pool_format(pool,
                     "units disagree on the type at offset %" PRIu64
                     " of COMMON /%s/: %s %s in %s, but %s %s in %s (%s:%" PRIu64 ")",
                     mine->offset > theirs->offset ? mine->offset : theirs->offset, area->name,
                     fortran_type_name(pool, mine->type), mine->name, area->unit,
                     fortran_type_name(pool, theirs->type), theirs->name, largest->unit,
                     theirs->place.path, theirs->place.line));
}

/* Members do not overlap, so one pass over both views finds the first difference. */
static void compare_types(fortran_program *program, const fortran_area *area,
                          const fortran_area *largest) {
    size_t my_index = 0;
    size_t their_index = 0;
    while (my_index < arrlenu(area->variables) && their_index < arrlenu(largest->variables)) {
        const fortran_variable *mine = &area->variables[my_index];
        const fortran_variable *theirs = &largest->variables[their_index];
        uint64_t my_end = mine->offset + mine->size;
        uint64_t their_end = theirs->offset + theirs->size;
        if (!mine->is_member || mine->size == 0) {
            my_index++;
        } else if (!theirs->is_member || theirs->size == 0) {
            their_index++;
        } else if (are_types_alike(mine->type, theirs->type)) {
            my_index += my_end <= their_end;
            their_index += their_end <= my_end;
        } else {
            warn_of_types(program, area, mine, largest, theirs);
            return;
        }
    }
}

void check_common_blocks(fortran_program *program) {
    largest_view *views = NULL;
    for (size_t index = 0; index < arrlenu(program->areas); index++) {
        const fortran_area *area = &program->areas[index];
        const fortran_area *known = shget(views, area->name);
        if (area->kind == FORTRAN_COMMON && (known == NULL || area->size > known->size)) {
            shput(views, area->name, area);
        }
    }
    for (size_t index = 0; index < arrlenu(program->areas); index++) {
        const fortran_area *area = &program->areas[index];
        if (area->kind == FORTRAN_COMMON) {
            const fortran_area *largest = shget(views, area->name);
            check_alignment(program, area);
            compare_sizes(program, area, largest);
            compare_types(program, area, largest);
        }
    }
    shfree(views);
}
