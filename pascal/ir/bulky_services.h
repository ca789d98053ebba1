/* Most of the run time's fast paths are inline functions. For a long one, such as `new`, the C
 * compiler takes milliseconds at each use, to save a nanosecond at each run. A program that uses it
 * in very many places therefore calls it instead, except in its short loops. */
#ifndef PASCAL_IR_BULKY_SERVICES_H
#define PASCAL_IR_BULKY_SERVICES_H

#include "pascal/ir/ir.h"

void ir_call_bulky_services(ir_program *program);

#endif
