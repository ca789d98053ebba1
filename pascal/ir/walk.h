/* Walks over the IR, for the passes that work on it. Each thing comes before its parts. */
#ifndef PASCAL_IR_WALK_H
#define PASCAL_IR_WALK_H

#include "pascal/ir/ir.h"

/* Either callback may be null. */
typedef struct ir_visitor {
    void (*on_step)(void *context, ir_step *step);
    void (*on_value)(void *context, ir_value *value);
    void *context;
} ir_visitor;

/* One step, with its values and the steps inside it. */
void ir_walk_step(const ir_visitor *visitor, ir_step *step);
void ir_walk_steps(const ir_visitor *visitor, ir_step *first);

/* With those inside them. */
int ir_count_steps(ir_step *first);

void ir_find_addressed_slots(ir_program *program);

#endif
