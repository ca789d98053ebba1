/* Loop predication: the checks of a small `for` loop are made once, before it.
 *
 * An index such as `i * n + j` is *affine* in the counter j if nothing else in it changes while the
 * loop runs. It then moves one way only, so it passes its check in every iteration if it passes in
 * the first and the last. The *guard* tests just those. If it holds, a copy of the loop runs that
 * has none of these checks, and that a C compiler may vectorise. If not, the loop runs as it was,
 * so a fault still comes at its own iteration:
 *
 *     for j := a to b do              if 0 <= a and b < length(row) then
 *         check_item(j, row)    =>        for j := a to b do row[j] := 0
 *         row[j] := 0                 else the loop on the left
 *
 * lower/for.c does the same where both bounds are constants, and this is for all the rest. */
#ifndef PASCAL_IR_LOOP_GUARDS_H
#define PASCAL_IR_LOOP_GUARDS_H

#include "pascal/ir/ir.h"

/* loop_versions.c */
void ir_guard_loops(ir_program *program);

/* A read of memory that gives the same in every iteration, and its form before the loop. */
typedef struct ir_fixed_read {
    const ir_value *inside, *before;
} ir_fixed_read;

/* One loop, while its guard is being made. Each list is an stb_ds array. */
typedef struct ir_guard {
    ir_program *program;
    const ir_step *loop;
    const ir_step **steps;  /* all of the loop's, in the order of its text */
    ir_value **terms;       /* in order: each is safe to work out if those before it hold */
    const ir_step **passed; /* the steps whose checks the terms answer for */
    const ir_slot **moved;  /* pointers `p + i` that the terms keep in the extent of p */
    ir_fixed_read *reads;   /* that the terms have made */
    bool gains;             /* the copy is worth making */

    /* Of the check in hand. */
    int now; /* the number of the step whose values are being worked out */
    int nodes_left;
    bool uses_assigned; /* a variable of the loop's, so its values hold only at its own step */
} ir_guard;

/* loop_stores.c */
/* Sets each routine's `only_reads`. */
void ir_find_readers(ir_program *program);
/* Whether a step, apart from those inside it, changes nothing but its target or its result. */
bool ir_is_plain(const ir_step *step);
bool ir_loop_may_change(const ir_guard *guard, const ir_value *place);
/* Each of these gives the number of a step, or -1. The second finds the assignment of a variable
 * that has just one, which every iteration runs. */
int ir_find_definition(const ir_guard *guard, const ir_slot *temporary);
int ir_find_sole_store(const ir_guard *guard, const ir_value *variable);
/* Null unless the value is one of the loop's temporaries. */
const ir_step *ir_definition_of(const ir_guard *guard, const ir_value *value);

/* loop_guard.c. Adds terms that imply the step's check, if it can. */
bool ir_guard_step(ir_guard *guard, const ir_step *step);

/* loop_ends.c */
/* Of a checked sum, difference or product; IR_NOT for any other service. */
ir_operator ir_checked_operator(ir_service service);
/* The address behind a pointer. Behind `p + i` it is that behind p, moved by i elements. */
ir_value *ir_object_behind(ir_program *p, ir_type *address, ir_value *pointer);

/* loop_recurrences.c */
bool ir_has_short_recurrence(const ir_guard *guard);

/* Whether this is the branch that copies a shared string, before a store to a character. */
static inline bool ir_unshares(const ir_step *step) {
    return step->kind == IR_IF && step->value->kind == IR_FUNCTION &&
           step->value->service == SERVICE_is_shared;
}

#endif
