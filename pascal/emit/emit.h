/* The last pass: spells the IR out as C. It decides nothing. */
#ifndef PASCAL_EMIT_EMIT_H
#define PASCAL_EMIT_EMIT_H

#include "pascal/ir/ir.h"

void emit_program(const ir_program *program, FILE *out);

#endif
