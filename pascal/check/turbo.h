/* More of what Turbo Pascal adds to the checker. */
#ifndef PASCAL_CHECK_TURBO_H
#define PASCAL_CHECK_TURBO_H

#include "pascal/check/checker.h"

/* fold.c. For a checked call; works out those routines of `system` that a constant may use. */
void fold_library_call(checker *c, expression *call);

/* variant_list.c. Rewrites a list in brackets as the records that an `array of const` holds. */
void make_variant_records(checker *c, type *record, expression *list);

/* turbo_type.c. The type that a set expression has where it needs a layout. */
type *declared_set_of(checker *c, type *member);

/* turbo_argument.c. Whether a variable of this type is lent to the var parameter as a copy. */
bool lends_string(const checker *c, const type *formal, const type *actual);

#endif
