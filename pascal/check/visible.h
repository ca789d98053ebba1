/* For an instrumented program: the names in scope at each statement, as lists that share their
 * tails. */
#ifndef PASCAL_CHECK_VISIBLE_H
#define PASCAL_CHECK_VISIBLE_H

#include "pascal/check/check.h"

struct visible_name {
    visible_name *earlier;
    const symbol *symbol; /* null for a field that `with` opened */
    const field *field;
    type *record;
};

/* Each returns the longer list, or null if the program is not instrumented. */
visible_name *with_symbol(compilation *job, visible_name *earlier, const symbol *declared);
visible_name *with_fields(compilation *job, visible_name *earlier, type *record);

#endif
