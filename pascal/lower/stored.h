/* Lowering of the values that are not stored as C would store them.
 *
 * Invariant.
 * SCALED: the operand of a `comp` or `currency` expression is the stored int64, or an extended that
 *         has yet to be rounded to it. For `currency`, either counts ten-thousandths. */
#ifndef PASCAL_LOWER_STORED_H
#define PASCAL_LOWER_STORED_H

#include "pascal/lower/lowering.h"

/* False for a part of a bitpacked variable that does not fill its own bytes. */
bool has_address(const lowering *l, const operand *place);
/* The value in such a place or in a stored `extended`; any other operand as it is. */
operand *decoded(lowering *l, operand *value);
/* Returns false, and does nothing, where a plain assignment will do. */
bool store_encoded(lowering *l, operand *place, operand *value);

operand *real_constant(lowering *l, const expression *node);
/* Either type is `comp`, `currency` or `real48`. */
operand *convert_stored_real(lowering *l, operand *value, const type *from, type *to, span where);
/* Arithmetic or a comparison, of which an operand is a `comp` or a `currency`. */
operand *lower_fixed_point(lowering *l, const expression *node, operand *left, operand *right);
/* A real of any type, as the value of its floating_type that is to be written. */
operand *lower_shown_real(lowering *l, const expression *node);

/* Before and after a call, for var arguments that the callee cannot use as they are. A short string
 * of another length is lent as a copy, and a widened subrange gets its upper bytes afterwards. */
void lend_arguments(lowering *l, const expression *call);
void take_back_arguments(lowering *l, const expression *call);

#endif
