/* Turbo Pascal's conversions: those written as casts, those implied by a target, and `@`. */
#include "pascal/check/turbo.h"
#include "pascal/check/wide.h"

static const expression *unparenthesised(const expression *node) {
    while (node->kind == EXPRESSION_PARENTHESES) {
        node = node->left;
    }
    return node;
}

void note_allocation(checker *c, expression *node) {
    node->has_call = c->routine->allocates = true;
}

static bool coerce_to_text(checker *c, type *target, expression *value) {
    bool is_literal = is_text_constant(value);
    if (target->pointer == POINTER_PLAIN && target->kind == TYPE_POINTER) {
        if (!is_literal && !is_char_array(value->type)) {
            return false;
        }
        c->routine->untyped |= UNTYPED_POINTERS;
        note_exposure(c, value);
    } else if (target->kind == TYPE_ARRAY && !target->is_short_string && !is_literal &&
               !is_any_string(value->type)) {
        return false;
    }
    wrap_in_cast(c, value, target);
    if (target->pointer == POINTER_STRING && !is_literal) {
        note_allocation(c, value);
    }
    return true;
}

bool is_constructor(const expression *node) {
    if (node->kind != EXPRESSION_SET) {
        return false;
    }
    FOR_EACH(member, node->list) {
        if (member->kind == EXPRESSION_RANGE) {
            return false;
        }
    }
    return true;
}

void coerce_to_array(checker *c, type *array, expression *constructor) {
    constructor->kind = EXPRESSION_LIST;
    constructor->type = array;
    FOR_EACH(item, constructor->list) {
        check_assignable(c, array->element, item, "put %s in an array of %s");
        constructor->has_call |= item->has_call;
    }
    if (array->pointer == POINTER_ARRAY) {
        note_allocation(c, constructor);
    }
}

static bool is_address_like(const type *t) {
    return t->kind == TYPE_POINTER && t->pointer == POINTER_PLAIN;
}

/* A procedural value may go through `pointer` or a number, and come back as any other. */
static void note_routine_conversion(checker *c, const type *from, const type *to, span where) {
    if (c->program->any_routine == NULL) {
        c->program->any_routine = new_symbol(c, (symbol){0});
    }
    if (from->pointer == POINTER_CLOSURE) {
        note_passing(c, c->program->any_routine, from->callee, where);
    }
    if (to->pointer == POINTER_CLOSURE) {
        note_passing(c, to->callee, c->program->any_routine, where);
    }
}

static bool check_value_cast(checker *c, const type *from, type *to, span where);

/* Whether Free Pascal converts between these two pointers without a cast. */
static bool is_implied_pointer_cast(const expression *value, const type *to) {
    const type *from = value->type;
    if (to->pointer == POINTER_CLOSURE) {
        return is_address_like(from) && from->is_untyped;
    }
    return is_address_like(to) && (value->kind == EXPRESSION_CLOSURE ||
                                   (to->is_untyped && (from->pointer == POINTER_CLOSURE ||
                                                       from->pointer == POINTER_ARRAY)));
}

/* As in C, an array from 0 stands for the address of its first element. Texts have more rules. */
static bool decays_to(const expression *value, const type *pointer) {
    const type *array = value->type;
    return points_to_object(pointer) && !is_textual(pointer) && !is_wide_text(pointer) &&
           array->kind == TYPE_ARRAY && array->index->low == 0 && is_variable(value) &&
           is_same_type(pointer->element, array->element);
}

bool coerce(checker *c, type *target, expression *value) {
    if (is_same_type(target, value->type)) {
        return !target->holds_file;
    }
    if (target->pointer == POINTER_ARRAY && is_constructor(value)) {
        coerce_to_array(c, target, value);
        return true;
    }
    if (target->pointer == POINTER_ARRAY && is_array(value->type) &&
        is_same_type(target->element, value->type->element)) {
        wrap_in_cast(c, value, target);
        note_allocation(c, value);
        return true;
    }
    if (decays_to(value, target)) {
        become(value, &(expression){.kind = EXPRESSION_ADDRESS, .left = detach(c, value)});
        return is_assignable(target, check_expression(c, value), false);
    }
    if (is_implied_pointer_cast(value, target)) {
        check_value_cast(c, value->type, target, value->where);
        wrap_in_cast(c, value, target);
        value->converts = true;
        return true;
    }
    if (is_wide_text(target) || is_wide_text(value->type)) {
        return coerce_wide(c, target, value);
    }
    bool takes_text = is_textual(target) && target->kind != TYPE_CHAR;
    return takes_text && is_textual(value->type) && coerce_to_text(c, target, value);
}

static bool is_one_word(const type *t) {
    return is_address_like(t) || t->pointer == POINTER_CLOSURE;
}

/* Whether the cast can make a new value. */
static bool check_value_cast(checker *c, const type *from, type *to, span where) {
    if (is_ordinal(from) && is_ordinal(to)) {
        return true;
    }
    if (to->kind == TYPE_REAL) {
        return is_number(from);
    }
    if (to->pointer == POINTER_CLOSURE && are_compatible(from, to, false)) {
        return true;
    }
    if (from->pointer == POINTER_CLOSURE || to->pointer == POINTER_CLOSURE) {
        note_routine_conversion(c, from, to, where);
    }
    bool takes_items = is_counted(from) && is_address_like(to);
    bool mixes = (is_one_word(from) && is_ordinal(to)) || (is_one_word(to) && is_ordinal(from));
    if (takes_items || mixes) {
        c->routine->untyped |= UNTYPED_POINTERS | UNTYPED_ACCESS;
    } else if (is_one_word(from) && is_one_word(to)) {
        c->routine->untyped |= UNTYPED_ACCESS;
    } else {
        return false;
    }
    return true;
}

bool require_layout(checker *c, expression *node) {
    const type *of = node->type;
    return require_kind(c, node, !is_set_expression(of) && of != c->program->list_type,
                        "a value of a declared type");
}

/* An ordinal variable may also be seen as a smaller one: its low bytes. */
static bool has_same_size(checker *c, type *from, type *to) {
    if (from == c->program->untyped_type) {
        return true;
    }
    bool is_plain = from->kind != TYPE_CONFORMANT && !is_set_expression(from) &&
                    from != c->program->list_type && !needs_drop(from) && !needs_drop(to);
    if (is_ordinal(from) && is_ordinal(to)) {
        return type_bytes(c->job, from) >= type_bytes(c->job, to);
    }
    return is_plain && type_bytes(c->job, from) == type_bytes(c->job, to);
}

/* A set expression has no bytes until it is stored in a set of some type. */
static void give_set_layout(checker *c, expression *set, type *to) {
    type *member = set->type->element != NULL ? set->type->element : c->program->byte_type;
    type *stored = to->kind == TYPE_SET && are_compatible(to, set->type, false)
                       ? to
                       : declared_set_of(c, member);
    if (stored != to && member->kind == TYPE_INTEGER && type_bytes(c->job, to) <= sizeof(int32_t)) {
        stored->element = new_type(c->job, TYPE_INTEGER, set->where);
        stored->element->host = c->program->integer_type;
        stored->element->high = 8 * (int64_t)type_bytes(c->job, to) - 1;
    }
    wrap_in_cast(c, set, stored);
}

/* Delphi's cast to a real takes the bits of any number of that size. */
static bool copies_bits(checker *c, const expression *value, type *to) {
    return c->job->dialect->casts_bits && to->kind == TYPE_REAL && is_number(value->type) &&
           !is_constant(value) && !is_same_type(to, value->type) &&
           has_same_size(c, value->type, to);
}

void check_cast(checker *c, expression *node, type *to) {
    if (!check_argument_count(c, node, 1) ||
        check_expression_for(c, node->list, to)->kind == TYPE_ERROR) {
        fail(c, node);
        return;
    }
    expression *inner = node->list;
    bool is_own_address = is_counted(inner->type) && to->kind == TYPE_POINTER && !is_counted(to);
    bool keeps_number =
        is_ordinal(to) && is_ordinal(inner->type) && !(is_wide_text(to) && is_text_constant(inner));
    bool is_text = (is_textual(to) || is_wide_text(to)) && !keeps_number;
    if (is_set_expression(inner->type) && to->pointer != POINTER_ARRAY) {
        give_set_layout(c, inner, to);
    }
    bool is_own_real = to->kind == TYPE_REAL && to == inner->type && is_variable(inner);
    if (!is_own_address && (!is_simple(to) || is_text || is_counted(to) || is_own_real) &&
        coerce(c, to, inner)) {
        become(node, inner);
        return;
    }
    type *from = inner->type;
    *node = (expression){.next = node->next,
                         .kind = EXPRESSION_CAST,
                         .where = node->where,
                         .names_field = node->names_field,
                         .left = inner,
                         .type = to,
                         .has_call = inner->has_call};
    node->converts = !copies_bits(c, inner, to) && check_value_cast(c, from, to, node->where);
    node->retypes = has_same_size(c, from, to) && !(node->converts && to->kind == TYPE_REAL);
    if (!node->converts && !node->retypes) {
        report(c->job, node->where, "cannot cast %s to %s: their sizes or kinds differ",
               describe_type(c->job, from), describe_type(c->job, to));
        fail(c, node);
    } else if (node->converts) {
        fold_cast(c, node);
    } else {
        c->routine->untyped |= UNTYPED_ACCESS;
    }
}

static bool names_routine(checker *c, expression *node) {
    resolve_qualified(c, node);
    if (node->kind != EXPRESSION_NAME || is_opened_field(c, node->identifier.name)) {
        return false;
    }
    const symbol *meaning = meaning_of(&node->identifier);
    return meaning != NULL && meaning->kind == SYMBOL_ROUTINE;
}

/* Of several routines with one name, the one that suits the target is meant. */
static void become_routine_value(checker *c, expression *node, identifier id, const type *target) {
    for (symbol *each = meaning_of(&id); each != NULL && target != NULL;
         each = next_overload(each)) {
        if (target->pointer == POINTER_CLOSURE && are_congruent(target->element, each->type)) {
            id.meaning = each;
            break;
        }
    }
    become(node, &(expression){.kind = EXPRESSION_CLOSURE, .identifier = id});
    check_closure(c, node);
}

type *check_expression_for(checker *c, expression *node, const type *target) {
    if (!is_turbo(c->job) || node->type != NULL || target->pointer != POINTER_CLOSURE) {
        return check_expression(c, node);
    }
    expression *named = node->kind == EXPRESSION_ADDRESS ? node->left : node;
    if (names_routine(c, named)) {
        const type *result = result_type(meaning_of(&named->identifier)->type);
        if (named != node || result == NULL || !are_compatible(target, result, false)) {
            become_routine_value(c, node, named->identifier, target);
        }
    }
    return check_expression(c, node);
}

void check_address(checker *c, expression *node) {
    expression *variable = node->left;
    if (names_routine(c, variable)) {
        become_routine_value(c, node, variable->identifier, NULL);
        return;
    }
    /* Where a procedural variable's name alone is a call, `@` gives its value and `@@` its place.
     */
    if (check_expression(c, variable)->pointer == POINTER_CLOSURE &&
        (!is_variable(variable) || (c->job->dialect->implies_call && !variable->is_address))) {
        become(node, variable);
        return;
    }
    if (!is_text_constant(variable) && !require_variable(c, variable, "'@'")) {
        fail(c, node);
        return;
    }
    note_exposure(c, unparenthesised(variable));
    node->type = c->program->pointer_type;
    node->has_call = variable->has_call;
    c->routine->untyped |= UNTYPED_POINTERS | UNTYPED_ACCESS;
}
