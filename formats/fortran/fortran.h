/* The storage that FORTRAN 77 source declares. */
#ifndef FORMATS_FORTRAN_FORTRAN_H
#define FORMATS_FORTRAN_FORTRAN_H

#include "support/text_file.h"
#include "support/text_pool.h"

#include <strata/layout.h>

enum { FORTRAN_MOST_DIMENSIONS = 15, FORTRAN_LINE_LENGTH = 72 };

typedef enum fortran_base {
    FORTRAN_UNTYPED,
    FORTRAN_INTEGER,
    FORTRAN_REAL,
    FORTRAN_COMPLEX,
    FORTRAN_LOGICAL,
    FORTRAN_CHARACTER
} fortran_base;

typedef struct fortran_type {
    fortran_base base;
    int64_t length; /* the n of TYPE*n; negative if it is not a constant */
} fortran_type;

typedef struct fortran_bounds {
    int64_t low;
    int64_t high;
} fortran_bounds;

typedef struct fortran_variable {
    const char *name;
    fortran_type type;
    fortran_bounds *bounds; /* one for each dimension */
    strata_extent element;
    uint64_t size;
    uint64_t offset;
    uint64_t padded_offset; /* where gfortran puts it unless given -fno-align-commons */
    bool is_member;         /* a COMMON statement names it */
    text_place place;       /* of the statement that puts it in its area */
} fortran_variable;

typedef enum fortran_area_kind {
    FORTRAN_COMMON,
    FORTRAN_EQUIVALENCE, /* local variables that overlay each other */
    FORTRAN_SAVED        /* the other local variables that keep their values */
} fortran_area_kind;

/* An area as one program unit sees it. */
typedef struct fortran_area {
    fortran_area_kind kind;
    const char *name; /* of a COMMON block; empty for the blank one */
    const char *unit;
    text_place place;
    uint64_t size;
    bool is_saved;
    bool can_be_aligned;         /* false if gfortran's padding fails, and padded offsets with it */
    fortran_variable *variables; /* by offset; members and larger variables first */
} fortran_area;

typedef struct fortran_warning {
    text_place place;
    const char *message;
} fortran_warning;

typedef struct fortran_options {
    const char **include_folders;
    size_t line_length;
    strata_extent extended_real; /* REAL*10; size 0 if the target has none */
    bool has_quadruple_types;    /* REAL*16 */
    bool has_wide_integers;      /* INTEGER*16 */
} fortran_options;

/* Starts as {0}, but for the pool and the options. */
typedef struct fortran_program {
    text_pool *pool;
    fortran_options options;
    size_t unit_count;
    fortran_area *areas;
    fortran_warning *warnings;
} fortran_program;

/* Adds the areas of a fixed-form file's units. Prints an error and returns false if it is refused.
 */
bool read_fortran_file(fortran_program *program, const char *path);

/* Warns of misaligned members, and of units that disagree about a COMMON block. */
void check_common_blocks(fortran_program *program);

void fortran_program_release(fortran_program *program);

/* Such as INTEGER, REAL*8 or CHARACTER*3. */
const char *fortran_type_name(text_pool *pool, fortran_type type);

#endif
