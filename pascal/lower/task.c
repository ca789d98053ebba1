/* Closures and tasks (coroutines), and the other routines that strata adds to the required ones.
 *
 * A closure is a heap object that holds a routine's code and its access link. plan/escape.c has put
 * the records that the link leads to on the heap, so they last as long as the closure does.
 *
 * A task has a stack of its own. `spawn p(x)` runs a small routine there, the starter:
 *
 *     copy the arguments to this stack;  suspend;  p(x)
 *
 * So the arguments are worked out at the spawn, and `p` begins at the first `resume`. lib/frame
 * switches the stacks. */
#include "pascal/lower/lowering.h"

#include <stb/stb_ds.h>

static operand *code_of(lowering *l, const routine *outliving) {
    operand *code = new_operand(l, OPERAND_ROUTINE, l->plan->address_type, NULL, NULL);
    code->routine = outliving;
    return code;
}

/* The record of a routine that it has no use for may be gone by the time that it runs. */
static operand *lasting_link(lowering *l, const routine *outliving) {
    return plan_of(l->job, outliving)->reach < outliving->depth ? link_for(l, outliving)
                                                                : nil_operand(l);
}

static operand *allocated(lowering *l, step *allocation) {
    return take_returned(l, result_of(l, allocation, l->program->nil_type));
}

/* A routine at the top of a Turbo Pascal program captures nothing, so its closure is a constant. */
operand *lower_closure(lowering *l, const expression *node) {
    const routine *enclosed = node->symbol->routine;
    if (enclosed->has_fixed_closure) {
        return helper(l, SERVICE_raw, node->type,
                      OPERANDS(routine_operand(l, GENERATED_CLOSURE, enclosed)));
    }
    return allocated(l, serve(l, SERVICE_new_closure, add_site(l, node->where, NULL),
                              OPERANDS(code_of(l, enclosed), lasting_link(l, enclosed))));
}

/* The arguments travel as one record, so that every starter has the same signature. */
operand *lower_spawn(lowering *l, const expression *node) {
    const routine *starter = node->symbol->routine;
    operand *arguments = structured_temporary(l, node->symbol->type->parameters->type);
    const field *member = arguments->type->all_fields;
    const symbol *formal = node->left->symbol->type->parameters;
    FOR_EACH(actual, node->left->list) {
        operand *value = lower_stored(l, actual, formal->type);
        store(l, field_place(l, arguments, member),
              formal->type->holds_unique ? disown(l, value) : value, actual->where);
        member = member->next_in_record;
        formal = formal->next;
    }
    return allocated(l, serve(l, SERVICE_spawn, add_site(l, node->where, NULL),
                              OPERANDS(code_of(l, starter), lasting_link(l, starter),
                                       address_of(l, arguments))));
}

void lower_starter(lowering *l) {
    const expression *call = l->routine->expression;
    operand *arguments = variable_place(l, l->routine->symbol->type->parameters);
    serve(l, SERVICE_suspend, add_site(l, call->where, NULL), NO_OPERANDS);
    operand **values = NULL;
    for (const field *each = arguments->type->all_fields; each; each = each->next_in_record) {
        operand *value = strengthened(l, field_place(l, arguments, each));
        arrput(values, value);
    }
    make_call(l, call->symbol, NULL, values, call->where);
    arrfree(values);
}

static operand *lower_switch(lowering *l, const expression *node) {
    if (node->symbol->required == REQUIRED_RESUME) {
        operand *task = lower_value(l, node->list);
        serve(l, SERVICE_resume, add_site(l, node->list->where, NULL), OPERANDS(task));
    } else {
        serve(l, SERVICE_suspend, add_site(l, node->where, NULL), NO_OPERANDS);
    }
    return NULL;
}

operand *lower_added_routine(lowering *l, const expression *node) {
    switch (node->symbol->required) {
    case REQUIRED_LOW:
        return low_bound(l, node->list->type);
    case REQUIRED_HIGH:
        return high_bound(l, node->list->type);
    case REQUIRED_LIVEOBJECTS:
        return ask(l, SERVICE_live_objects, NO_SITE, NO_OPERANDS, node->type);
    case REQUIRED_FINISHED: {
        operand *task = lower_value(l, node->list);
        return ask(l, SERVICE_finished, add_site(l, node->list->where, NULL), OPERANDS(task),
                   node->type);
    }
    case REQUIRED_COLLECT:
        if (l->plan->is_collected) {
            serve(l, SERVICE_collect, NO_SITE, NO_OPERANDS);
        }
        return NULL;
    default:
        return lower_switch(l, node);
    }
}
