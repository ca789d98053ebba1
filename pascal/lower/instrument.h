/* The steps by which a narrated program tells its story; runtime/story.h has the other side. Each
 * function does nothing for any other program. */
#ifndef PASCAL_LOWER_INSTRUMENT_H
#define PASCAL_LOWER_INSTRUMENT_H

#include "pascal/lower/lowering.h"

/* A statement is about to run, or at `position` its next round is about to be decided. */
void narrate_statement(lowering *l, const statement *node);
void narrate_point(lowering *l, const statement *node, uint32_t position);
/* Returns the value of the condition. */
operand *narrate_test(lowering *l, operand *condition, span where);
/* A block's variables have their room, and no values. */
void narrate_block(lowering *l, const statement *node);

/* The routine's body starts, and has ended. */
void narrate_body(lowering *l);
void narrate_return(lowering *l);

/* Adds the entry, and each store, birth and death, to the steps between a routine's record being
 * opened and closed. Then says that it has been closed. */
void narrate_steps(lowering *l, step **steps);
void narrate_leave(lowering *l);

#endif
