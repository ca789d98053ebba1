/* Statements, other than `for` and assignment. */
#include "pascal/plan/lower.h"

#include <stb/stb_ds.h>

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
    } else if (call->symbol->required >= REQUIRED_PACK) {
        lower_transfer(l, call);
    } else {
        lower_file_procedure(l, call);
    }
}

static void lower_goto(lowering *l, const label *destination) {
    if (destination->owner != l->routine) {
        operand *landing = slot_operand(l, destination->owner->plan->landing);
        serve(l, "jump", NO_SITE,
              OPERANDS(address_of(l, landing), integer_operand(l, destination->number)));
        return;
    }
    for (const opened_record *left = l->withs; left != NULL && left->node != destination->with;
         left = left->outer) {
        if (left->hold != NULL) {
            let_go(l, left->hold);
        }
    }
    add_step(l, STEP_GOTO)->label = destination;
}

static void lower_if(lowering *l, statement *node) {
    operand *condition = lower_value(l, node->value);
    step *branch = add_step(l, STEP_IF);
    branch->value = condition;
    lower_into(l, &branch->body, node->body);
    if (node->otherwise != NULL) {
        lower_into(l, &branch->otherwise, node->otherwise);
    }
}

static void lower_case(lowering *l, statement *node) {
    operand *value = repeatable(l, lower_value(l, node->value));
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
    operand *value = lower_value(l, condition);
    value = exits_when ? value : negation(l, value);
    add_step(l, STEP_EXIT)->value = value;
}

static void lower_loop(lowering *l, statement *node) {
    step **outer = begin_steps(l, &add_step(l, STEP_LOOP)->body);
    if (node->kind == STATEMENT_WHILE) {
        lower_exit(l, node->value, false);
    }
    lower_sequence(l, node->body);
    if (node->kind == STATEMENT_REPEAT) {
        lower_exit(l, node->value, true);
    }
    end_steps(l, outer);
}

static void lower_with(lowering *l, statement *node) {
    operand *place = stable_place(l, lower_place(l, node->target, ACCESS_WRITE));
    const operand *root = place_root(place);
    bool at_risk = root->kind == OPERAND_OBJECT && may_dispose(l->job, node->body, root->type);
    opened_record opened = {l->withs, node, place, hold_place(l, place, at_risk, NULL)};
    l->withs = node->opened = &opened;
    lower_statement(l, node->body);
    l->withs = opened.outer;
    node->opened = NULL;
    if (opened.hold != NULL) {
        let_go(l, opened.hold);
    }
}

void lower_statement(lowering *l, statement *node) {
    l->position = node->where.start;
    for (size_t i = 0; i < arrlenu(l->spares); i++) {
        l->spares[i].is_taken = false;
    }
    if (node->own_label != NULL) {
        add_step(l, STEP_LABEL)->label = node->own_label;
    }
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
        lower_goto(l, node->destination);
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
    }
}
