/* Whether any assignment can reach a use of a variable, found in one pass in the order of the text.
 * The caller reports the structure of a routine, and each use and assignment within it.
 *
 * A use is unreached if no assignment comes before it, other than in another branch of the same
 * `if` or `case`. In a loop a later assignment reaches it too, unless that one can run only after
 * the use has (the use dominates it), as in `sum := sum + i`. So an unreached use reads an unset
 * variable whenever it first runs, and one that is only sometimes unset is not reported. */
#ifndef PASCAL_WARN_REACHING_H
#define PASCAL_WARN_REACHING_H

#include "pascal/check/check.h"

typedef struct reaching {
    int clock;                     /* counts events, from 1 */
    struct variable_state *states; /* a hash table by symbol */
    int *branches;                 /* when each open branch began, outermost first */
    struct interval *hidden;       /* the earlier branches of each open choice */
    int loops, loop_start;         /* how many are open, and when the outermost began */
    int last_label;
    int call, last_call;    /* as an assignment, and simply the latest */
    const symbol **pending; /* used, and unreached so far */
    struct unreached_use {
        const symbol *variable;
        span where;
    } * found; /* an stb_ds array: the first of each variable */
} reaching;

/* A branch is any code that may be skipped: an arm, a loop's body, or the right operand of `and`.
 */
void open_branch(reaching *r);
void close_branch(reaching *r);

/* A choice's branches are each begun by next_branch and ended by close_branch. */
void open_choice(reaching *r);
void next_branch(reaching *r);
void close_choice(reaching *r);

void open_loop(reaching *r);
void close_loop(reaching *r);

/* A goto may come here from anywhere. */
void pass_label(reaching *r);

/* A call, which may set each variable whose use is `is_shared`. */
void pass_call(reaching *r);
void pass_assignment(reaching *r, const symbol *variable);
void pass_use(reaching *r, const symbol *variable, bool is_shared, span where);

/* Completes `found`, which the caller frees, and releases the rest. */
void finish_reaching(reaching *r);

#endif
