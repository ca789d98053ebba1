/* How well arguments suit parameters, by Free Pascal's rules. */
#ifndef PASCAL_CHECK_OVERLOAD_H
#define PASCAL_CHECK_OVERLOAD_H

#include "pascal/check/checker.h"

/* From best to worst. The numbered levels are built-in conversions, and mean no more than their
 * order. */
typedef enum fit_level {
    FIT_EXACT, /* the very same type */
    FIT_EQUAL, /* one that holds all of its values in the same way */
    FIT_1,
    FIT_2,
    FIT_3,
    FIT_4,
    FIT_5,
    FIT_6,
    FIT_OPERATOR, /* through an overloaded `:=` */
    FIT_NONE,
} fit_level;

typedef struct fit {
    fit_level level;
    widest_real distance; /* between the ranges or precisions of two kinds of number */
    bool changes_sign;    /* which only settles a draw */
} fit;

/* fit.c. The arguments are checked already. Only the second tries overloaded conversions. */
fit value_fit(checker *c, const type *wanted, const expression *actual);
fit argument_fit(checker *c, const symbol *formal, const expression *actual);

/* conversion.c. `sign` is ":=", or "Explicit" for one that only a cast uses. */
symbol *find_conversion(checker *c, const char *sign, const type *wanted, const expression *actual);
/* Rewrites the value as a call of the conversion; returns false where there is none. */
bool convert_by_operator(checker *c, const char *sign, const type *wanted, expression *value);
/* Whether, in this dialect, the bare value of a procedural variable may stand for a call. */
bool may_imply_call(checker *c, const expression *value);
/* Makes it that call, where it may. Returns the type that the value then has. */
type *imply_call(checker *c, expression *value);

#endif
