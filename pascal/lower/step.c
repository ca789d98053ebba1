/* Appends steps, and makes the temporaries and sites that they need. */
#include "pascal/lower/lowering.h"

step *add_step(lowering *l, ir_step_kind kind) {
    step *made = NEW(&l->job->memory, step);
    made->kind = kind;
    made->site = NO_SITE;
    made->position = l->position;
    *l->next_step = made;
    l->next_step = &made->next;
    return made;
}

step **begin_steps(lowering *l, step **list) {
    step **outer = l->next_step;
    l->next_step = list;
    return outer;
}

void end_steps(lowering *l, step **outer) {
    l->next_step = outer;
}

int add_site(lowering *l, span where, const type *shown) {
    lowered_program *whole = l->lowered;
    site *made = NEW(&l->job->memory, site);
    *made = (site){.where = where, .routine = l->routine, .shown = shown};
    *whole->next_site = made;
    whole->next_site = &made->next;
    return whole->site_count++;
}

void assign(lowering *l, operand *target, operand *value) {
    step *made = add_step(l, IR_ASSIGN);
    made->target = target;
    made->value = value;
}

operand *result_of(lowering *l, step *giving, type *of) {
    bool is_widened = is_ordinal(of) && of->kind != TYPE_BOOLEAN;
    giving->result = add_slot(l->job, l->routine, is_widened ? l->program->integer_type : of);
    giving->result->is_defined_by_step = giving->result->is_constant = true;
    operand *made = slot_operand(l, giving->result);
    if (is_ordinal(of)) {
        made->range = shape_of(l->job, of)->representable;
    }
    return made;
}

operand *define_temporary(lowering *l, type *of, operand *value) {
    step *made = add_step(l, IR_DEFINE);
    made->value = value;
    return result_of(l, made, of);
}

operand *as_address(operand *temporary, type *of) {
    temporary->slot->is_reference = true;
    temporary->slot->type = temporary->type = of;
    return temporary;
}

operand *stable(lowering *l, operand *value) {
    if (value->is_stable && value->depth == 0) {
        return value;
    }
    return with_range(l, define_temporary(l, value->type, value), value->range);
}

operand *stable_before(lowering *l, operand *value, bool call_follows) {
    return call_follows ? kept(l, value) : value;
}

operand *repeatable(lowering *l, operand *value) {
    return value->depth == 0 ? value : stable(l, value);
}

step *serve(lowering *l, ir_service service, int site, operands arguments) {
    step *made = add_step(l, IR_SERVE);
    made->service = service;
    made->site = site;
    made->arguments = keep_operands(l, arguments);
    return made;
}

operand *ask(lowering *l, ir_service service, int site, operands arguments, type *result) {
    return result_of(l, serve(l, service, site, arguments), result);
}

void append_steps(lowering *l, step *first) {
    *l->next_step = first;
    while (*l->next_step != NULL) {
        l->next_step = &(*l->next_step)->next;
    }
}

void check(lowering *l, ir_service service, span where, const type *shown, operands arguments) {
    if (l->checks) {
        serve(l, service, add_site(l, where, shown), arguments);
    }
}
