/* Set expressions.
 *
 * A whole expression is worked out over one window of words, wide enough for its variables, its
 * constants and its target. A member such as `i` in `s + [i]` may be any integer; one that falls
 * outside the window is a stray. A stray that cannot reach the result, as in `s - [i]`, is dropped.
 * Any other is a fault in an assignment, and decides the answer in a comparison. */
#ifndef PASCAL_LOWER_SET_H
#define PASCAL_LOWER_SET_H

#include "pascal/lower/lowering.h"

/* What is known of a set expression's members before it runs. */
typedef struct reach {
    range known;     /* empty if low > high */
    bool has_strays; /* it may hold members outside `known` */
    bool is_tangled; /* whether a stray reaches the result depends on other operands */
} reach;

/* What to do about a stray that reaches the result. */
typedef struct stray_rule {
    const type *allowed; /* a member outside this ordinal type is a fault */
    operand *flag;       /* or else this boolean is set */
} stray_rule;

typedef struct member {
    operand *low, *high; /* the same operand for a single value */
} member;

reach reach_of(const expression *node);

/* A set type whose words cover `values`. */
type *window_type(lowering *l, range values, span where);

/* The members of `node` that `over` can hold, as a place. `rule` is null to drop strays. */
operand *lower_set(lowering *l, const expression *node, type *over, const stray_rule *rule);
operand *move_set(lowering *l, operand *set, type *over);

member lower_member(lowering *l, const expression *node);
void add_member(lowering *l, operand *set, member added, const stray_rule *rule, span where);

int64_t words_in(lowering *l, type *set);

/* Whether it takes less than whole words, so that the services for one member have other forms. */
bool is_narrow_set(lowering *l, const operand *set);

/* The arguments (set, first, count, value) of the run time's set functions. */
operands set_and_value(lowering *l, operand *set, operand *value);

#endif
