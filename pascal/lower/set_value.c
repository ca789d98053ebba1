/* Works out a set expression over a window. */
#include "pascal/lower/set.h"

#include "pascal/runtime/values/set.h"

#include <stb/stb_ds.h>

/* A constant member further from zero is treated as a stray. */
enum { NEAR_CONSTANT = 65536, WIDEST_WINDOW_VALUES = 1 << 20 };

static const range NO_VALUES = {INT64_MAX, INT64_MIN};

static const expression *member_end(const expression *node, bool wants_high) {
    if (node->kind != EXPRESSION_RANGE) {
        return node;
    }
    return wants_high ? node->right : node->left;
}

static reach reach_of_constructor(const expression *node) {
    reach found = {NO_VALUES, false, false};
    FOR_EACH(each, node->list) {
        const expression *low = member_end(each, false);
        const expression *high = member_end(each, true);
        range values = {low->kind == EXPRESSION_ORDINAL ? low->integer : low->type->low,
                        high->kind == EXPRESSION_ORDINAL ? high->integer : high->type->high};
        bool is_constant = low->kind == EXPRESSION_ORDINAL && high->kind == EXPRESSION_ORDINAL;
        range near = is_constant ? (range){-NEAR_CONSTANT, NEAR_CONSTANT} : (range){0, UINT8_MAX};
        if (!range_within(values, near)) {
            found.has_strays = true;
        } else if (values.low <= values.high) {
            found.known = range_hull(found.known, values);
        }
    }
    return found;
}

reach reach_of(const expression *node) {
    node = unwrap(node);
    if (node->kind == EXPRESSION_SET) {
        return reach_of_constructor(node);
    }
    if (node->kind != EXPRESSION_BINARY) {
        return (reach){declared_range(node->type->element), false, false};
    }
    reach left = reach_of(node->left);
    if (node->operation == TOKEN_MINUS || (node->operation == TOKEN_STAR && !left.has_strays)) {
        return (reach){left.known, left.has_strays, left.has_strays};
    }
    reach right = reach_of(node->right);
    if (node->operation == TOKEN_STAR && !right.has_strays) {
        return right;
    }
    return (reach){range_hull(left.known, right.known), left.has_strays || right.has_strays,
                   left.is_tangled || right.is_tangled || node->operation == TOKEN_STAR};
}

type *window_type(lowering *l, range values, span where) {
    if (values.low > values.high) {
        values = (range){0, 0};
    }
    if ((uint64_t)values.high - (uint64_t)values.low > WIDEST_WINDOW_VALUES) {
        report(l->job, where, "the members of these sets lie more than %d apart",
               WIDEST_WINDOW_VALUES);
        values.high = values.low;
    }
    values = (range){values.low & ~(int64_t)63, values.high | 63};
    for (size_t i = 0; i < arrlenu(l->plan->window_types); i++) {
        type *known = l->plan->window_types[i];
        if (known->element->low == values.low && known->element->high == values.high) {
            return known;
        }
    }
    struct type *made = new_type(l->job, TYPE_SET, where);
    made->is_loose = false;
    made->element = integer_subrange(l->job, values, where);
    arrput(l->plan->window_types, made);
    return made;
}

static window window_of(lowering *l, type *set) {
    return shape_of(l->job, set)->window;
}

static bool is_narrow(window stored) {
    return stored.first % 64 != 0 || stored.bytes % 8 != 0;
}

int64_t words_in(lowering *l, type *set) {
    return window_of(l, set).bytes / 8;
}

operands set_and_value(lowering *l, operand *set, operand *value) {
    window stored = window_of(l, set->type);
    int64_t count = is_narrow(stored) ? stored.bytes : words_in(l, set->type);
    return keep_operands(l, OPERANDS(address_of(l, set), integer_operand(l, stored.first),
                                     integer_operand(l, count), value));
}

bool is_narrow_set(lowering *l, const operand *set) {
    return is_narrow(window_of(l, set->type));
}

operand *move_set(lowering *l, operand *set, type *over) {
    window from = window_of(l, set->type);
    window to = window_of(l, over);
    if (from.first == to.first && from.bytes == to.bytes) {
        return set;
    }
    operand *moved = structured_temporary(l, over);
    serve(l, SERVICE_set_move, NO_SITE,
          OPERANDS(address_of(l, moved), integer_operand(l, to.first), integer_operand(l, to.bytes),
                   address_of(l, set), integer_operand(l, from.first),
                   integer_operand(l, from.bytes)));
    return moved;
}

member lower_member(lowering *l, const expression *node) {
    operand *low = stable(l, lower_value(l, member_end(node, false)));
    return (member){low,
                    node->kind == EXPRESSION_RANGE ? stable(l, lower_value(l, node->right)) : low};
}

static void follow_stray_rule(lowering *l, type *over, member added, const stray_rule *rule,
                              span where) {
    range allowed = declared_range(rule->allowed != NULL ? rule->allowed : over->element);
    if (range_within((range){added.low->range.low, added.high->range.high}, allowed)) {
        return;
    }
    operands limits = OPERANDS(added.low, added.high, integer_operand(l, allowed.low),
                               integer_operand(l, allowed.high));
    if (rule->flag == NULL) {
        check(l, SERVICE_check_members, where, rule->allowed, limits);
        return;
    }
    operand *strays = helper(l, SERVICE_reaches_outside, l->program->boolean_type, limits);
    assign(l, rule->flag, compare(l, TOKEN_OR, rule->flag, strays));
}

void add_member(lowering *l, operand *set, member added, const stray_rule *rule, span where) {
    if (rule != NULL) {
        follow_stray_rule(l, set->type, added, rule, where);
    }
    operands arguments = set_and_value(l, set, added.low);
    if (added.low == added.high) {
        serve(l, is_narrow_set(l, set) ? SERVICE_set_add_narrow : SERVICE_set_add, NO_SITE,
              arguments);
    } else {
        operand **first = arguments.items;
        serve(l, SERVICE_set_add_range, NO_SITE,
              OPERANDS(first[0], first[1], first[2], added.low, added.high));
    }
}

/* A constant that is no stray is known before the program runs. */
static bool is_settled(const expression *node, const type *over, const stray_rule *rule) {
    const expression *low = member_end(node, false);
    const expression *high = member_end(node, true);
    if (low->kind != EXPRESSION_ORDINAL || high->kind != EXPRESSION_ORDINAL) {
        return false;
    }
    return rule == NULL ||
           range_within((range){low->integer, high->integer},
                        declared_range(rule->allowed != NULL ? rule->allowed : over->element));
}

static operand *settled_members(lowering *l, const expression *node, type *over,
                                const stray_rule *rule) {
    lowered_program *whole = l->lowered;
    window words = window_of(l, over);
    set_constant *made = NEW(&l->job->memory, set_constant);
    *made =
        (set_constant){whole->sets, whole->sets != NULL ? whole->sets->number + 1 : 1,
                       words_in(l, over), arena_allocate(&l->job->memory, size_of(l->job, over))};
    whole->sets = made;
    FOR_EACH(each, node->list) {
        if (is_settled(each, over, rule)) {
            pas_set_add_range(made->words, words.first, made->count,
                              member_end(each, false)->integer, member_end(each, true)->integer);
        }
    }
    operand *address = new_operand(l, OPERAND_SET, over, NULL, NULL);
    address->integer = made->number;
    return new_operand(l, OPERAND_TARGET, over, address, NULL);
}

static operand *lower_constructor(lowering *l, const expression *node, type *over,
                                  const stray_rule *rule) {
    operand *settled = settled_members(l, node, over, rule);
    operand *set = settled;
    FOR_EACH(each, node->list) {
        if (!is_settled(each, over, rule)) {
            set = set == settled ? copy_of(l, settled, over) : set;
            add_member(l, set, lower_member(l, each), rule, each->where);
        }
    }
    return set;
}

static operand *lower_operation(lowering *l, const expression *node, type *over,
                                const stray_rule *rule) {
    bool is_union = node->operation == TOKEN_PLUS;
    bool is_common = node->operation == TOKEN_STAR;
    bool is_bounded = is_common && rule != NULL && !reach_of(node).has_strays;
    operand *left = lower_set(l, node->left, over, is_bounded ? NULL : rule);
    if (node->right->has_call) {
        left = copy_of(l, left, over);
    }
    operand *right = lower_set(l, node->right, over, is_union ? rule : NULL);
    bool is_own = left->kind == OPERAND_SLOT && left->slot->symbol == NULL;
    operand *result = is_own ? left : structured_temporary(l, over);
    serve(l,
          is_union    ? SERVICE_set_union
          : is_common ? SERVICE_set_common
                      : SERVICE_set_without,
          NO_SITE,
          OPERANDS(address_of(l, result), address_of(l, left), address_of(l, right),
                   integer_operand(l, words_in(l, over))));
    return result;
}

operand *lower_set(lowering *l, const expression *node, type *over, const stray_rule *rule) {
    node = unwrap(node);
    if (node->kind == EXPRESSION_SET) {
        return lower_constructor(l, node, over, rule);
    }
    if (node->kind == EXPRESSION_BINARY) {
        return lower_operation(l, node, over, rule);
    }
    return move_set(l, load(l, lower_place(l, node, ACCESS_READ), node->where), over);
}
