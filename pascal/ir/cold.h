/* Hot and cold splitting.
 *
 * A C compiler takes several milliseconds to inline and optimise each check, which is wasted on a
 * long block that runs once: a table being filled in, or a page of tests. So such code is moved to
 * routines of its own, which are not optimised, and the loops stay behind, which are. */
#ifndef PASCAL_IR_COLD_H
#define PASCAL_IR_COLD_H

#include "pascal/ir/ir.h"

/* cold.c finds the code. */
void ir_split_cold_code(ir_program *program);

/* outline.c moves it. Each of `runs` is the link to the first of `count` steps in a row. They hold
 * no jump or label, and define no temporary that a later step uses. */
typedef struct ir_run {
    ir_step **first;
    int count;
} ir_run;

/* `runs` is an stb_ds array, in the order of the routine's text. */
void ir_outline(ir_program *program, ir_routine *parent, const ir_run *runs);

#endif
