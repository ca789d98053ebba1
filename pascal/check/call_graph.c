/* Gathers the call graph's edges, those through parameters and closures included. */
#include "pascal/check/checker.h"

static void give_node(checker *c, symbol *callable) {
    if (callable->node == 0) {
        callable->node = ++c->program->node_count;
    }
}

void note_call(checker *c, symbol *caller, symbol *callee, span where) {
    give_node(c, caller);
    give_node(c, callee);
    call_fact fact = {.caller = caller, .callee = callee, .within = c->routine, .where = where};
    arrput(c->calls, fact);
}

/* What is passed in a call of `holder` arrives in the parameters of `passed`. */
void note_passing(checker *c, symbol *holder, symbol *passed, span where) {
    if (holder == passed) {
        return;
    }
    note_call(c, holder, passed, where);
    /* The symbol for any routine that went through `pointer` has no signature. */
    if (holder->role == ROLE_NAME || holder->type == NULL || passed->type == NULL) {
        return;
    }
    symbol *arriving = passed->type->parameters;
    for (symbol *given = holder->type->parameters; given != NULL && arriving != NULL;
         given = given->next, arriving = arriving->next) {
        if (given->role == ROLE_ROUTINE || given->role == ROLE_NAME) {
            note_passing(c, arriving, given, where);
        }
    }
}
