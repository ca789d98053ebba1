/* The check that a place lies within the extent of the pointer that led to it. */
#include "pascal/lower/extent.h"
#include "pascal/lower/stored.h"
#include "pascal/plan/survey.h"

operand *origin_of(operand *place) {
    operand *root = place_root(place);
    return root->notes->origin != NULL ? root->notes->origin : root;
}

slot *variable_at(const operand *origin) {
    if (origin->kind == OPERAND_TARGET) {
        const operand *address = origin->left;
        bool is_based = origin->notes->base != NULL && address->kind == OPERAND_HELPER;
        origin = is_based ? address->arguments.items[1] : address;
    }
    return origin->kind == OPERAND_SLOT ? origin->slot : NULL;
}

operand *guide_to(lowering *l, operand *place) {
    operand *origin = origin_of(place);
    if (origin->kind == OPERAND_OBJECT) {
        return is_items(origin) ? NULL : origin->left;
    }
    const slot *variable = variable_at(origin);
    if (variable == NULL || variable->tag == NULL) {
        return NULL;
    }
    return helper(l, SERVICE_tagged, l->program->nil_type,
                  OPERANDS(address_of(l, origin), slot_operand(l, variable->tag)));
}

static bool checks_extents(const lowering *l) {
    return l->checks && l->plan->has_extents;
}

/* An index check keeps any other place within its variable. */
static bool needs_check(const lowering *l, operand *place) {
    const operand *origin = origin_of(place);
    if (!checks_extents(l) || origin->kind == OPERAND_OBJECT) {
        return checks_extents(l) && origin->notes->source != NULL;
    }
    const slot *variable = variable_at(origin);
    return variable != NULL && variable->is_partial;
}

static bool may_be_collected(const lowering *l, const operand *origin) {
    return l->plan->is_collected && origin->kind == OPERAND_OBJECT &&
           (l->plan->untyped & UNTYPED_BESIDE_NEW) != 0;
}

static span blamed(operand *place, span where) {
    const expression *pointer = origin_of(place)->notes->source;
    return pointer != NULL ? pointer->where : where;
}

static ir_service reach_check(const lowering *l, const operand *origin) {
    if (may_be_collected(l, origin)) {
        return SERVICE_check_data;
    }
    bool is_node = origin->kind == OPERAND_OBJECT && origin->type->kind == TYPE_RECORD &&
                   origin->notes->source->kind != EXPRESSION_BINARY;
    return is_node && !l->plan->is_collected ? SERVICE_check_node : SERVICE_check_reach;
}

/* Under a collector, only an object from `new` can hold pointers. */
static bool check_as_view(lowering *l, operand *place) {
    operand *origin = origin_of(place);
    bool is_view =
        l->plan->is_collected && origin->kind == OPERAND_OBJECT && origin->type->holds_pointer;
    if (is_view) {
        check(l, SERVICE_check_view, origin->notes->source->where, NULL,
              OPERANDS(origin->left, object_type(l, origin->type)));
    }
    return is_view;
}

void check_bytes(lowering *l, operand *place, operand *bytes, access purpose, span where) {
    if (needs_check(l, place) && !check_as_view(l, place)) {
        check(l, reach_check(l, origin_of(place)), blamed(place, where), NULL,
              OPERANDS(guide_to(l, place), address_of(l, place), bytes,
                       integer_operand(l, purpose != ACCESS_READ)));
    }
}

static operand *plus_one(lowering *l, operand *length) {
    return compute(l, TOKEN_PLUS, length, integer_operand(l, 1));
}

void check_reach(lowering *l, operand *place, access purpose, span where) {
    if (!needs_check(l, place) || place->type == l->program->untyped_type) {
        return;
    }
    if (!has_address(l, place)) {
        check_reach(l, place->left, purpose, where);
        return;
    }
    if (!place->type->is_short_string || purpose != ACCESS_READ) {
        check_bytes(l, place, size_operand(l, place->type), purpose, where);
        return;
    }
    operand *text =
        helper(l, SERVICE_short_text, l->plan->text_type, OPERANDS(address_of(l, place)));
    check_bytes(l, place, integer_operand(l, 1), purpose, where);
    check_bytes(l, place, plus_one(l, text_length(l, text)), purpose, where);
}

static bool ends_at_null(const type *of) {
    return is_char_array(of) && (of->is_open || (of->kind == TYPE_ARRAY && of->index->low == 0));
}

operand *check_text(lowering *l, operand *place, span where) {
    if (ends_at_null(place->type) && needs_check(l, place) &&
        !may_be_collected(l, origin_of(place))) {
        check(l, SERVICE_check_characters, blamed(place, where), NULL,
              OPERANDS(guide_to(l, place), address_of(l, place), size_operand(l, place->type)));
        return place;
    }
    check_reach(l, place, ACCESS_READ, where);
    if (points_to_object(place->type) && checks_extents(l)) {
        check(l, SERVICE_check_pchar, where, NULL, OPERANDS(place));
    }
    return place;
}

void check_appending(lowering *l, operand *place, operand *length, operands texts) {
    if (!needs_check(l, place)) {
        return;
    }
    for (int i = 0; i < texts.count; i++) {
        length = stable(l, compute(l, TOKEN_PLUS, text_length(l, texts.items[i]), length));
    }
    operand *capacity = integer_operand(l, place->type->index->high);
    length = helper(l, SERVICE_clamp, l->program->integer_type, OPERANDS(length, capacity));
    check_bytes(l, place, plus_one(l, length), ACCESS_WRITE, (span){l->position, l->position});
}

void check_extent(lowering *l, operand *place, span where) {
    operand *guide = checks_extents(l) && place->kind != OPERAND_SLOT ? guide_to(l, place) : NULL;
    if (guide == NULL) {
        return;
    }
    if (may_be_collected(l, origin_of(place))) {
        bytes_left(l, place, where);
    } else {
        check(l, SERVICE_check_extent, blamed(place, where), NULL,
              OPERANDS(guide, address_of(l, place)));
    }
}

bool checks_each_use(const lowering *l, const symbol *formal) {
    if (slot_of(l->job, formal) != NULL) {
        return slot_of(l->job, formal)->is_partial;
    }
    return checks_extents(l) && (formal->role == ROLE_VAR || formal->is_const) &&
           is_open_ended(formal->type);
}

void check_argument(lowering *l, const symbol *formal, operand *place, span where) {
    if (!checks_each_use(l, formal) || may_be_collected(l, origin_of(place))) {
        check_reach(l, place, formal->role == ROLE_VALUE ? ACCESS_READ : ACCESS_LEND, where);
    } else if (needs_check(l, place)) {
        check_bytes(l, place, integer_operand(l, 0), ACCESS_READ, where);
    }
}

operand *bytes_left(lowering *l, operand *place, span where) {
    const operand *origin = origin_of(place);
    operand *guide = checks_extents(l) && origin->kind != OPERAND_SLOT ? guide_to(l, place) : NULL;
    if (guide == NULL || (origin->notes->source != NULL && check_as_view(l, place))) {
        return NULL;
    }
    return ask(l, may_be_collected(l, origin) ? SERVICE_data_bytes_left : SERVICE_bytes_left,
               add_site(l, blamed(place, where), NULL), OPERANDS(guide, address_of(l, place)),
               l->program->integer_type);
}

operand *lower_opened(lowering *l, const expression *node) {
    operand *place = locate_place(l, node, ACCESS_WRITE);
    check_bytes(l, place, integer_operand(l, size_of(l->job, place->type) > 0), ACCESS_READ,
                node->where);
    return place;
}
