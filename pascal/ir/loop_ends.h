/* A value at the two ends of a loop: what loop_guard.c and loop_ends.c share. */
#ifndef PASCAL_IR_LOOP_ENDS_H
#define PASCAL_IR_LOOP_ENDS_H

#include "pascal/ir/build.h"
#include "pascal/ir/loop_guards.h"

/* An affine value in the first and the last iteration, in a form that is good before the loop. The
 * two are one node if it is invariant, and null if it is not affine. */
typedef struct ends {
    ir_value *first, *last;
} ends;

static inline ends invariant(ir_value *value) {
    return (ends){value, value};
}

static inline bool varies(ends value) {
    return value.first != value.last;
}

static inline bool is_invariant(ends value) {
    return value.first != NULL && !varies(value);
}

static inline ir_type *integer_type(const ir_guard *g) {
    return g->loop->target->type;
}

static inline ir_value *number(const ir_guard *g, int64_t value) {
    return ir_integer(g->program, integer_type(g), value);
}

/* loop_ends.c. It adds the terms that its answer rests on. */
ends ir_ends_of(ir_guard *g, const ir_value *value);

/* loop_guard.c. Each adds terms, unless the guard has them. */
void ir_require_service(ir_guard *g, ir_service service, ir_values arguments);
void ir_require_within(ir_guard *g, ends value, ir_value *low, ir_value *high);
void ir_require_32_bits(ir_guard *g, ends value);
void ir_require_item(ir_guard *g, ends index, ir_value *first, ir_value *counted);

#endif
