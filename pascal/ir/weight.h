/* Weight: an estimate of the C compiler's work. A plain step weighs 1, and takes some 0.2 ms to
 * optimise. A service weighs what it is expanded to. */
#ifndef PASCAL_IR_WEIGHT_H
#define PASCAL_IR_WEIGHT_H

#include "pascal/ir/ir.h"

/* Whether the service is a long inline function. */
bool ir_is_bulky(ir_service service);

/* Where a program is likeliest to spend its time. */
bool ir_is_short_loop(ir_step *step);

/* With the steps inside them. */
int ir_weigh_step(ir_step *step);
int ir_weigh_steps(ir_step *first);

/* Less than its steps, if it is not optimised in full. */
int ir_weigh_routine(const ir_routine *routine);

#endif
