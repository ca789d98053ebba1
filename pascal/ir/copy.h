/* Copies and comparisons of the IR's values. A pass may change a value in place, so no two steps
 * share one. */
#ifndef PASCAL_IR_COPY_H
#define PASCAL_IR_COPY_H

#include "pascal/ir/ir.h"

/* Null stays null. */
ir_value *ir_copy_value(ir_program *p, const ir_value *value);
ir_values ir_copy_values(ir_program *p, ir_values values);

/* True only if the two are the same expression. */
bool ir_are_equal(const ir_value *one, const ir_value *other);

#endif
