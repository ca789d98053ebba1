/* The last pass: spells the plan out as C. It decides nothing. */
#ifndef PASCAL_EMIT_EMIT_H
#define PASCAL_EMIT_EMIT_H

#include "pascal/base/unit.h"

void emit_program(unit *job, FILE *out);

#endif
