/* Statements, other than `for`, `declare` and assignment. */
#include "pascal/plan/narrate.h"

static void lower_into(lowering *l, step **list, statement *node) {
    step **outer = begin_steps(l, list);
    lower_statement(l, node);
    end_steps(l, outer);
}

static void lower_procedure(lowering *l, const expression *call) {
    if (call->kind == EXPRESSION_CALL) {
        lower_call(l, call);
    } else if (call->symbol->required == REQUIRED_NEW) {
        lower_new(l, call);
    } else if (call->symbol->required == REQUIRED_DISPOSE) {
        lower_dispose(l, call);
    } else if (call->symbol->required >= REQUIRED_FIRST_ADDED) {
        lower_added_routine(l, call);
    } else if (call->symbol->required >= REQUIRED_PACK) {
        lower_transfer(l, call);
    } else {
        lower_file_procedure(l, call);
    }
}

/* A goto out of a separate block returns the label's number, plus one, to the code around it. */
void lower_goto(lowering *l, const label *destination, span where) {
    if (destination->owner != l->routine->written) {
        operand *landing = slot_operand(l, destination->owner->plan->landing);
        serve(l, "jump", add_site(l, where, NULL),
              OPERANDS(address_of(l, landing), integer_operand(l, destination->number)));
        return;
    }
    const statement *scope = destination->enclosing;
    bool stays_within = scope != NULL && scope->owner == l->routine;
    run_deferred(l, stays_within ? scope->opened->entered : l->entered);
    if (destination->host != l->routine) {
        assign(l, variable_place(l, l->routine->result),
               integer_operand(l, (int64_t)destination->number + 1));
        destination = l->end;
    }
    add_step(l, STEP_GOTO)->label = destination;
}

static operand *lower_condition(lowering *l, const expression *node) {
    const deferral *mark = l->deferred;
    return narrate_test(l, settle(l, lower_value(l, node), mark));
}

static void lower_if(lowering *l, statement *node) {
    operand *condition = lower_condition(l, node->value);
    step *branch = add_step(l, STEP_IF);
    branch->value = condition;
    lower_into(l, &branch->body, node->body);
    if (node->otherwise != NULL) {
        lower_into(l, &branch->otherwise, node->otherwise);
    }
}

static void lower_case(lowering *l, statement *node) {
    operand *value = repeatable(l, lower_condition(l, node->value));
    step *choice = add_step(l, STEP_SWITCH);
    choice->value = value;
    step **outer = begin_steps(l, &choice->otherwise);
    check(l, "fault_case", node->value->where, node->value->type, OPERANDS(value));
    end_steps(l, outer);
    arm **link = &choice->arms;
    FOR_EACH(each, node->arms) {
        *link = NEW(&l->job->memory, arm);
        (*link)->constants = each->constants;
        lower_into(l, &(*link)->body, each->body);
        link = &(*link)->next;
    }
}

static void lower_sequence(lowering *l, statement *first) {
    FOR_EACH(each, first) {
        lower_statement(l, each);
    }
}

static void lower_exit(lowering *l, const expression *condition, bool exits_when) {
    l->position = condition->where.start;
    operand *value = lower_condition(l, condition);
    value = exits_when ? value : negation(l, value);
    add_step(l, STEP_EXIT)->value = value;
}

static void lower_loop(lowering *l, statement *node) {
    step **outer = begin_steps(l, &add_step(l, STEP_LOOP)->body);
    if (node->kind == STATEMENT_WHILE) {
        narrate_point(l, node, node->where.start);
        lower_exit(l, node->value, false);
    }
    lower_sequence(l, node->body);
    if (node->kind == STATEMENT_REPEAT) {
        narrate_point(l, node, node->value->where.start);
        lower_exit(l, node->value, true);
    }
    end_steps(l, outer);
}

static void lower_with(lowering *l, statement *node) {
    operand *place = stable_place(l, lower_place(l, node->target, ACCESS_WRITE));
    bool at_risk = statement_may_dispose(l->job, node->body, holding_type(place));
    const hold *held = hold_place(l, place, at_risk, NULL);
    if (held != NULL) {
        step **outer = begin_deferred(l);
        let_go(l, held);
        end_steps(l, outer);
    }
    if (node->variables != NULL) {
        slot *shared = node->variables->slot;
        bind_reference(l, shared, place);
        if (shared->base != NULL) {
            step **outer = begin_deferred(l);
            empty_place(l, slot_operand(l, shared->base));
            end_steps(l, outer);
        }
    }
    node->opened = NEW(&l->job->memory, open_scope);
    *node->opened = (open_scope){place, l->deferred};
    lower_statement(l, node->body);
}

void lower_statement(lowering *l, statement *node) {
    const deferral *mark = l->deferred;
    l->position = node->where.start;
    if (node->own_label != NULL) {
        add_step(l, STEP_LABEL)->label = node->own_label;
    }
    narrate_statement(l, node);
    switch (node->kind) {
    case STATEMENT_EMPTY:
        break;
    case STATEMENT_ASSIGN:
        lower_assignment(l, node);
        break;
    case STATEMENT_CALL:
        lower_procedure(l, node->value);
        break;
    case STATEMENT_GOTO:
        lower_goto(l, node->destination, node->where);
        break;
    case STATEMENT_COMPOUND:
        lower_sequence(l, node->body);
        break;
    case STATEMENT_IF:
        lower_if(l, node);
        break;
    case STATEMENT_CASE:
        lower_case(l, node);
        break;
    case STATEMENT_WHILE:
    case STATEMENT_REPEAT:
        lower_loop(l, node);
        break;
    case STATEMENT_FOR:
        lower_for(l, node);
        break;
    case STATEMENT_WITH:
        lower_with(l, node);
        break;
    case STATEMENT_DECLARE:
        lower_declare(l, node);
        break;
    }
    end_deferred(l, mark);
}
