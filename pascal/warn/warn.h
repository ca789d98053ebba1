/* Passes that only read the checked tree, and warn of what is legal but seldom meant. */
#ifndef PASCAL_WARN_WARN_H
#define PASCAL_WARN_WARN_H

#include "pascal/check/walk.h"

/* unset.c: a variable that is used before it is set. */
void warn_of_unset_variables(compilation *job);

/* empty_body.c: `do;` and `then;`. */
void warn_of_empty_bodies(compilation *job);

/* negative.c: the first `mod` in an ISO program whose left operand may be negative, or null. */
const expression *first_negative_mod(const compilation *job);

/* dialect_choice.c, for a heading with parameters and no {$mode}. The first is for a program that
 * was read as ISO; `is_turbo_too` is slow, so it is asked only if the answer matters. The second is
 * for one that ISO Pascal refused at `cause` with `message`. */
void warn_of_two_readings(compilation *job, bool (*is_turbo_too)(const compilation *job));
void warn_of_fallback(compilation *job, span cause, const char *message);

/* The arguments that a call lists, which match written_parameters() of its routine. */
static inline expression *written_arguments(const expression *call) {
    bool has_result = call->list != NULL && call->list->kind == EXPRESSION_TEMPORARY;
    return has_result ? call->list->next : call->list;
}

#endif
