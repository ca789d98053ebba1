/* The steps that --strict adds, to follow which values are defined and which variants active. */
#include "pascal/lower/lowering.h"

void mark_defined(lowering *l, operand *place, bool is_defined) {
    if (l->strict) {
        serve(l, is_defined ? SERVICE_define : SERVICE_undefine, NO_SITE,
              OPERANDS(address_of(l, place), size_operand(l, place->type)));
    }
}

static bool is_constant(const operand *place) {
    return place->kind == OPERAND_TARGET &&
           (place->left->kind == OPERAND_STRING || place->left->kind == OPERAND_SET);
}

void require_defined(lowering *l, operand *place, span where) {
    if (!l->strict || is_constant(place)) {
        return;
    }
    check(l, SERVICE_check_defined, where, NULL,
          OPERANDS(address_of(l, place), size_operand(l, place->type)));
    if (points_to_object(place->type)) {
        check(l, SERVICE_check_pointer_value, where, NULL, OPERANDS(place));
    }
}

static operand *selector_of(lowering *l, operand *record, const variant_part *part) {
    return address_of(l, field_place(l, record, variants_shape_of(l->job, part)->selector));
}

static void undefine_apart(lowering *l, operand *record, const variant_part *part) {
    FOR_EACH(each, part->variants) {
        FOR_EACH(member, each->fields.fields) {
            if (lies_apart(l->job, member)) {
                mark_defined(l, field_place(l, record, member), false);
            }
        }
        if (each->fields.part != NULL) {
            undefine_apart(l, record, each->fields.part);
        }
    }
}

static void select_variant(lowering *l, operand *record, const variant_part *part, operand *number,
                           span where) {
    const variants_shape *area = variants_shape_of(l->job, part);
    int64_t distance = (int64_t)(area->offset - field_shape_of(l->job, area->selector)->offset);
    step *selection =
        serve(l, SERVICE_select_variant, add_site(l, where, NULL),
              OPERANDS(selector_of(l, record, part), number, integer_operand(l, distance),
                       integer_operand(l, (int64_t)area->size)));
    if (record->type->holds_pointer) {
        operand *has_changed = result_of(l, selection, l->program->boolean_type);
        step *branch = add_step(l, IR_IF);
        branch->value = has_changed;
        step **outer = begin_steps(l, &branch->body);
        undefine_apart(l, record, part);
        end_steps(l, outer);
    }
}

static void select_by_tag(lowering *l, operand *tag, operand *value, span where) {
    const variant_part *part = tag->field->selects;
    operand *number = define_temporary(l, l->program->integer_type, integer_operand(l, 0));
    step *choice = add_step(l, IR_SWITCH);
    choice->value = value;
    arm **link = &choice->arms;
    FOR_EACH(each, part->variants) {
        *link = NEW(&l->job->memory, arm);
        (*link)->constants = each->constants;
        step **outer = begin_steps(l, &(*link)->body);
        assign(l, number, integer_operand(l, each->number));
        end_steps(l, outer);
        link = &(*link)->next;
    }
    select_variant(l, tag->left, part, number, where);
}

void note_store(lowering *l, operand *place, operand *value, span where) {
    if (!l->strict) {
        return;
    }
    if (place->kind == OPERAND_FIELD && place->field->selects != NULL) {
        select_by_tag(l, place, value, where);
    }
    if (is_simple(place->type) || place->type->kind == TYPE_SET || is_constant(value)) {
        mark_defined(l, place, true);
    } else {
        serve(l, SERVICE_copy_definedness, NO_SITE,
              OPERANDS(address_of(l, place), address_of(l, value), size_operand(l, place->type)));
    }
}

/* Writing a field makes its variant active, unless a tag has chosen another. */
static void enter_variant(lowering *l, operand *record, const variant *used, access purpose,
                          span where) {
    const variant_part *part = used->part;
    if (part->enclosing != NULL) {
        enter_variant(l, record, part->enclosing, purpose, where);
    }
    operand *selector = selector_of(l, record, part);
    operand *number = integer_operand(l, used->number);
    if (purpose != ACCESS_READ) {
        step *branch = add_step(l, IR_IF);
        branch->value = part->tag == NULL
                            ? integer_operand(l, 1)
                            : negation(l, helper(l, SERVICE_has_variant, l->program->boolean_type,
                                                 OPERANDS(selector)));
        step **outer = begin_steps(l, &branch->body);
        select_variant(l, record, part, number, where);
        end_steps(l, outer);
    }
    check(l, SERVICE_check_variant, where, NULL, OPERANDS(selector, number));
}

void use_variant(lowering *l, operand *record, const field *member, access purpose, span where) {
    if (l->strict && member->variant != NULL) {
        enter_variant(l, record, member->variant, purpose, where);
    }
}

/* A hold keeps an address, so an object that a collector may move gets none. */
hold *hold_variants(lowering *l, operand *place, hold *outer) {
    if (!l->strict || (l->plan->is_collected && base_of(l, place) != NULL)) {
        return outer;
    }
    for (; place->kind == OPERAND_FIELD || place->kind == OPERAND_ELEMENT; place = place->left) {
        const variant *within = place->kind == OPERAND_FIELD ? place->field->variant : NULL;
        for (; within != NULL; within = within->part->enclosing) {
            outer = add_hold(l, l->plan->variant_hold_type, SERVICE_let_variant_go, outer);
            serve(l, SERVICE_hold_variant, NO_SITE,
                  OPERANDS(outer->entry, selector_of(l, place->left, within->part)));
        }
    }
    return outer;
}

void require_whole(lowering *l, operand *place, span where) {
    const variant_part *part = place->type->fields.part;
    if (l->strict && place->kind == OPERAND_OBJECT && part != NULL) {
        check(l, SERVICE_check_whole_use, where, NULL, OPERANDS(selector_of(l, place, part)));
    }
}

void fix_variants(lowering *l, operand *object, const expression *tags) {
    const variant_part *part = object->type->fields.part;
    for (; l->strict && tags != NULL; tags = tags->next) {
        const variant *chosen = variant_for(part, tags->integer);
        serve(l, SERVICE_fix_variant, NO_SITE,
              OPERANDS(selector_of(l, object, part), integer_operand(l, chosen->number)));
        part = chosen->fields.part;
    }
}

void require_fixed_variants(lowering *l, operand *object, const expression *tags, span where) {
    const variant_part *part = object->type->fields.part;
    while (l->strict && part != NULL) {
        const variant *chosen = tags != NULL ? variant_for(part, tags->integer) : NULL;
        check(l, SERVICE_check_fixed_variant, where, NULL,
              OPERANDS(selector_of(l, object, part),
                       integer_operand(l, chosen != NULL ? chosen->number : 0)));
        part = chosen != NULL ? chosen->fields.part : NULL;
        tags = tags != NULL ? tags->next : NULL;
    }
}
