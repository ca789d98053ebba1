/* Lowering of the checks of runtime/heap/extent.h. Each does nothing in a program without extents.
 */
#ifndef PASCAL_LOWER_EXTENT_H
#define PASCAL_LOWER_EXTENT_H

#include "pascal/lower/turbo.h"

/* place.c. As lower_place, without check_reach: for a place that may not be used whole. */
operand *locate_place(lowering *l, const expression *node, access purpose);

/* reach.c */
/* The variable, object or elements that a place is part of, whatever casts lie between. */
operand *origin_of(operand *place);
/* The variable or parameter that an origin is, or null. */
slot *variable_at(const operand *origin);
/* The pointer, with its tag, by which a place is reached; null if it has none at hand. */
operand *guide_to(lowering *l, operand *place);
/* Before a place is read or written. Of a short string, a read takes only what its length says. */
void check_reach(lowering *l, operand *place, access purpose, span where);
/* Before only the first `bytes` of a place are. */
void check_bytes(lowering *l, operand *place, operand *bytes, access purpose, span where);
/* Before a place is read as a text. Gives the place. */
operand *check_text(lowering *l, operand *place, span where);
/* Before texts are put in a short string, after its first `length` characters. */
void check_appending(lowering *l, operand *place, operand *length, operands texts);
/* Before a place is lent to a routine that checks each use of it. */
void check_extent(lowering *l, operand *place, span where);
/* Whether a parameter is PARTIAL. One of a routine that is not known may be. */
bool checks_each_use(const lowering *l, const symbol *formal);
/* Before a place is passed by reference: one of the two above, as the parameter needs. */
void check_argument(lowering *l, const symbol *formal, operand *place, span where);
/* How many bytes from a place on may be used; null if its guide does not say. */
operand *bytes_left(lowering *l, operand *place, span where);
/* The record of a `with`, whose fields are checked where they are used. */
operand *lower_opened(lowering *l, const expression *node);

/* extent.c */
/* Makes an ADDRESSED variable an extent until its scope ends, or finds a parameter's. */
void enter_extent(lowering *l, slot *variable);
/* The same for all that are allocated on entry to the routine. */
void enter_extents(lowering *l);
/* Under a collector, makes the object that a place lies in an extent for one call. */
hold *lend_object(lowering *l, operand *place, span where, hold *outer);

/* memory.c. Returns false for an external routine that is an ordinary call. */
bool lower_memory_routine(lowering *l, const expression *call, operand **result);
/* Leaves nil in each long string and dynamic array of a value, and all else as it is. */
void empty_counted(lowering *l, operand *place, bool releases);
/* Each call of setjmp in the routine, once its body is lowered. */
void enter_jump_points(lowering *l);

#endif
