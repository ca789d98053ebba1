/* The uses of a set expression: storing it, comparing it, and `in`. */
#include "pascal/lower/set.h"

#include "pascal/base/limits.h"

/* A window for members that nothing else bounds. */
static range widened(range known) {
    range around = known.low <= known.high ? known : (range){0, 0};
    range wide;
    return range_of_operation(TOKEN_PLUS, around, (range){-LIMIT_SET_VALUES, LIMIT_SET_VALUES},
                              &wide)
               ? wide
               : around;
}

/* Free Pascal never checks a set's members, so under {$R-} they are dropped as it drops them. */
static bool checks_members(const lowering *l) {
    return is_turbo(l->job) ? checks_ranges(l) : l->checks;
}

static operand *fit_set(lowering *l, operand *set, range members, type *target, span where) {
    const type *allowed = target->element;
    if (!range_within(members, declared_range(allowed)) && checks_members(l)) {
        set = move_set(l, set, window_type(l, members, where));
        operands limits = set_and_value(l, set, integer_operand(l, allowed->low));
        operand **first = limits.items;
        check(l, SERVICE_check_set, where, allowed,
              OPERANDS(first[0], first[1], first[2], first[3], integer_operand(l, allowed->high)));
    }
    return move_set(l, set, target);
}

operand *convert_set(lowering *l, operand *set, type *target, span where) {
    return fit_set(l, set, declared_range(set->type->element), target, where);
}

operand *lower_set_for(lowering *l, const expression *node, type *target) {
    reach members = reach_of(node);
    if (is_variable(unwrap(node))) {
        return convert_set(l, load(l, lower_place(l, unwrap(node), ACCESS_READ), node->where),
                           target, node->where);
    }
    range values = range_hull(members.known, declared_range(target->element));
    values = members.is_tangled ? widened(values) : values;
    type *over = window_type(l, values, node->where);
    stray_rule rule = {members.is_tangled ? over->element : target->element, NULL};
    return fit_set(l,
                   lower_set(l, node, over, members.has_strays && checks_members(l) ? &rule : NULL),
                   values, target, node->where);
}

static bool is_same_index(const expression *one, const expression *other);

bool is_same_variable(const expression *one, const expression *other) {
    if (one == other || one->kind != other->kind) {
        return one == other;
    }
    switch (one->kind) {
    case EXPRESSION_VARIABLE:
        return one->symbol == other->symbol;
    case EXPRESSION_WITH_RECORD:
        return one->with == other->with;
    case EXPRESSION_FIELD:
    case EXPRESSION_TARGET:
        return one->field == other->field && is_same_variable(one->left, other->left);
    case EXPRESSION_INDEX:
        return is_same_variable(one->left, other->left) && is_same_index(one->right, other->right);
    default:
        return false;
    }
}

static bool is_same_index(const expression *one, const expression *other) {
    if (one->kind == EXPRESSION_ORDINAL && other->kind == EXPRESSION_ORDINAL) {
        return one->integer == other->integer;
    }
    return is_same_variable(one, other);
}

/* `s := s + [i]` and `s := s - [i]` change one bit in place, however large the set. */
bool lower_set_update(lowering *l, const statement *assignment) {
    const expression *value = assignment->value;
    if (value->kind != EXPRESSION_BINARY || value->operation == TOKEN_STAR || value->has_call ||
        value->right->kind != EXPRESSION_SET ||
        !is_same_variable(assignment->target, value->left)) {
        return false;
    }
    const expression *only = value->right->list;
    if (only == NULL || only->next != NULL || only->kind == EXPRESSION_RANGE) {
        return false;
    }
    operand *set = load(l, lower_place(l, value->left, ACCESS_READ), value->left->where);
    member changed = lower_member(l, only);
    if (value->operation == TOKEN_PLUS) {
        stray_rule rule = {set->type->element, NULL};
        add_member(l, set, changed, checks_members(l) ? &rule : NULL, only->where);
    } else {
        serve(l, is_narrow_set(l, set) ? SERVICE_set_remove_narrow : SERVICE_set_remove, NO_SITE,
              set_and_value(l, set, changed.low));
    }
    return true;
}

/* With strays on one side only, a stray means that side is not within the other. */
operand *lower_set_relation(lowering *l, const expression *node) {
    reach left = reach_of(node->left);
    reach right = reach_of(node->right);
    bool is_tangled = left.is_tangled || right.is_tangled || (left.has_strays && right.has_strays);
    range values = range_hull(left.known, right.known);
    type *over = window_type(l, is_tangled ? widened(values) : values, node->where);
    type *boolean = l->program->boolean_type;

    stray_rule rule = {over->element, NULL};
    if (!is_tangled && (left.has_strays || right.has_strays)) {
        rule = (stray_rule){NULL, define_temporary(l, boolean, integer_operand(l, 0))};
    }
    bool left_counts = left.has_strays && node->operation != TOKEN_GREATER_EQUAL;
    bool right_counts = right.has_strays && node->operation != TOKEN_LESS_EQUAL;
    operand *one = lower_set(l, node->left, over, left_counts ? &rule : NULL);
    one = node->right->has_call ? copy_of(l, one, over) : one;
    operand *other = lower_set(l, node->right, over, right_counts ? &rule : NULL);

    bool is_equality = node->operation == TOKEN_EQUAL || node->operation == TOKEN_NOT_EQUAL;
    bool swaps = node->operation == TOKEN_GREATER_EQUAL;
    operand *holds =
        helper(l, is_equality ? SERVICE_set_equal : SERVICE_set_within, boolean,
               OPERANDS(address_of(l, swaps ? other : one), address_of(l, swaps ? one : other),
                        integer_operand(l, words_in(l, over))));
    if (rule.flag != NULL) {
        holds = compare(l, TOKEN_AND, negation(l, rule.flag), holds);
    }
    return node->operation == TOKEN_NOT_EQUAL ? negation(l, holds) : holds;
}

static bool is_table(const expression *constructor) {
    int count = 0;
    FOR_EACH(each, constructor->list) {
        bool is_range = each->kind == EXPRESSION_RANGE;
        if ((is_range ? each->left : each)->kind != EXPRESSION_ORDINAL ||
            (is_range && each->right->kind != EXPRESSION_ORDINAL)) {
            return false;
        }
        count++;
    }
    reach members = reach_of(constructor);
    return count > 2 && !members.has_strays && range_within(members.known, (range){0, UINT8_MAX});
}

static operand *test_members(lowering *l, operand *value, const expression *constructor) {
    operand *found = NULL;
    FOR_EACH(each, constructor->list) {
        member next = lower_member(l, each);
        operand *matches =
            next.low == next.high
                ? compare(l, TOKEN_EQUAL, value, next.low)
                : compare(l, TOKEN_AND, compare(l, TOKEN_GREATER_EQUAL, value, next.low),
                          compare(l, TOKEN_LESS_EQUAL, value, next.high));
        found = found != NULL ? compare(l, TOKEN_OR, found, matches) : matches;
    }
    return found != NULL ? found : integer_operand(l, 0);
}

/* Membership passes through the set operators, so `in` builds no set and has no strays. */
static operand *test_membership(lowering *l, operand *value, const expression *node) {
    node = unwrap(node);
    if (node->kind == EXPRESSION_BINARY) {
        operand *left = stable(l, test_membership(l, value, node->left));
        operand *right = test_membership(l, value, node->right);
        return compare(l, node->operation == TOKEN_PLUS ? TOKEN_OR : TOKEN_AND, left,
                       node->operation == TOKEN_MINUS ? negation(l, right) : right);
    }
    if (node->kind == EXPRESSION_SET && !is_table(node)) {
        return test_members(l, value, node);
    }
    operand *set = node->kind == EXPRESSION_SET
                       ? lower_set(l, node, window_type(l, reach_of(node).known, node->where), NULL)
                       : load(l, lower_place(l, node, ACCESS_READ), node->where);
    return helper(l, is_narrow_set(l, set) ? SERVICE_set_has_narrow : SERVICE_set_has,
                  l->program->boolean_type, set_and_value(l, set, value));
}

operand *lower_membership(lowering *l, const expression *node) {
    return test_membership(l, stable(l, lower_value(l, node->left)), node->right);
}
