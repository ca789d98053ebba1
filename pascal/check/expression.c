/* Expressions: the walk, set constructors, and whether a value suits its use. */
#include "pascal/check/overload.h"

#include <string.h>

type *fail(checker *c, expression *node) {
    node->kind = EXPRESSION_ERROR;
    node->type = c->program->error_type;
    return node->type;
}

bool require_kind(checker *c, expression *node, bool fits, const char *wanted) {
    if (!fits && node->type->kind != TYPE_ERROR) {
        report(c->job, node->where, "expected %s here, but found %s", wanted,
               describe_type_of(c, node));
    }
    return fits;
}

static const char *mismatch_advice(checker *c, const type *target, const type *value) {
    if (target->holds_file) {
        return "; a file cannot be copied";
    }
    if (target->holds_unique) {
        return target->kind == TYPE_POINTER
                   ? "; a unique pointer takes only nil, new or another unique pointer"
                   : "; it holds a unique pointer, so it cannot be copied";
    }
    if (target->kind == TYPE_INTEGER && value->kind == TYPE_REAL) {
        return "; use trunc or round, or div in place of '/'";
    }
    if (!is_turbo(c->job) && is_string(target) && (is_string(value) || value->kind == TYPE_CHAR)) {
        return arena_format(&c->job->memory, "; it needs exactly %s characters, so pad with spaces",
                            describe_value(c->job, target->index, target->index->high));
    }
    if (strcmp(describe_type(c->job, target), describe_type(c->job, value)) == 0) {
        return "; types declared apart differ, even if they look alike";
    }
    return "";
}

/* Whether Turbo Pascal has a way to make the value one of the target's type, which it then is. */
static bool adapt(checker *c, type *target, expression *value) {
    if (target->pointer != POINTER_CLOSURE) {
        imply_call(c, value);
    }
    if (coerce(c, target, value)) {
        return !target->holds_unique;
    }
    if (value->type->kind != TYPE_ERROR && !is_assignable(target, value->type, false) &&
        convert_by_operator(c, ":=", target, value)) {
        return coerce(c, target, value);
    }
    return false;
}

/* `purpose` reads like "assign %s to %s". */
void check_assignable_as(checker *c, type *target, const type_node *written, expression *value,
                         const char *purpose) {
    if (is_turbo(c->job) && adapt(c, target, value)) {
        return;
    }
    if (value->type->kind == TYPE_ERROR || is_assignable(target, value->type, c->strict)) {
        if (target->holds_unique) {
            note_move(c, value);
        }
        return;
    }
    const char *attempt = arena_format(&c->job->memory, purpose, describe_type_of(c, value),
                                       describe_written(c, target, written));
    report(c->job, value->where, "cannot %s%s", attempt, mismatch_advice(c, target, value->type));
}

void check_assignable(checker *c, type *target, expression *value, const char *purpose) {
    check_assignable_as(c, target, NULL, value, purpose);
}

type *set_value_type(checker *c, type *member) {
    type *set = new_type(c->job, TYPE_SET, (span){0, 0});
    set->is_set_value = true;
    set->element = member;
    return set;
}

static void check_member(checker *c, expression *set, expression *member) {
    type *found =
        require_ordinal_type(c, check_expression(c, member), member->where, "a set's member");
    set->has_call |= member->has_call;
    if (set->type->element == NULL) {
        set->type->element = found->host;
    } else if (!are_compatible(set->type->element, found, true)) {
        require_kind(c, member, false, describe_type(c->job, set->type->element));
    }
}

/* In Turbo Pascal a list that is no set may still be an array. */
static bool check_mixed_list(checker *c, expression *node) {
    bool is_mixed = false;
    FOR_EACH(item, node->list) {
        const type *given = check_expression(c, item);
        node->has_call |= item->has_call;
        is_mixed |= given->kind != TYPE_ERROR &&
                    (!is_ordinal(given) || !are_compatible(given, node->list->type, true));
    }
    return is_mixed;
}

static void check_set_constructor(checker *c, expression *node) {
    if (is_turbo(c->job) && is_constructor(node) && check_mixed_list(c, node)) {
        node->type = c->program->list_type;
        return;
    }
    node->type = set_value_type(c, NULL);
    FOR_EACH(member, node->list) {
        if (member->kind == EXPRESSION_RANGE) {
            check_member(c, node, member->left);
            check_member(c, node, member->right);
        } else {
            check_member(c, node, member);
        }
    }
}

static void check_operands(checker *c, expression *node) {
    check_expression(c, node->left);
    node->has_call = node->left->has_call;
    if (node->right != NULL) {
        check_expression(c, node->right);
        node->has_call |= node->right->has_call;
    }
}

/* Comparing with nil or with an address compares the procedural values themselves. */
static void imply_calls(checker *c, expression *node) {
    expression *operands[] = {node->left, node->right != NULL ? node->right : node->left};
    for (size_t i = 0; i < 2; i++) {
        const expression *other = operands[1 - i];
        bool is_address =
            is_nil(other->type) || other->is_address || other->kind == EXPRESSION_CLOSURE;
        if (!is_address) {
            imply_call(c, operands[i]);
            node->has_call |= operands[i]->has_call;
        }
    }
}

/* Under {$T+} an address points to its variable's type. */
static void check_typed_address(checker *c, expression *node) {
    unsigned switches = node->switches;
    check_address(c, node);
    node->is_address = true;
    if ((switches & SWITCH_TYPED_ADDRESSES) != 0 && node->kind == EXPRESSION_ADDRESS &&
        !node->left->type->is_untyped && node->left->type->kind != TYPE_CONFORMANT) {
        type *target = node->left->type;
        node->type = new_type(c->job, TYPE_POINTER, node->where);
        node->type->element = is_char_array(target) ? target->element : target;
        node->type->name =
            arena_format(&c->job->memory, "^%s", describe_type(c->job, node->type->element));
    }
}

static void check_parentheses(checker *c, expression *node) {
    check_operands(c, node);
    node->type = node->left->type;
    if (is_turbo(c->job)) {
        become(node, node->left);
    }
}

/* A node that has its type is checked already. */
type *check_expression(checker *c, expression *node) {
    if (node->type != NULL) {
        return node->type;
    }
    resolve_qualified(c, node);
    resolve_method(c, node);
    switch (node->kind) {
    case EXPRESSION_NIL:
        node->type = c->program->nil_type;
        break;
    case EXPRESSION_NAME:
        check_name(c, node);
        break;
    case EXPRESSION_INDEX:
    case EXPRESSION_FIELD:
    case EXPRESSION_TARGET:
        check_operands(c, node);
        check_selection(c, node);
        break;
    case EXPRESSION_CALL:
        check_call(c, node, true);
        break;
    case EXPRESSION_CLOSURE:
        check_closure(c, node);
        break;
    case EXPRESSION_SPAWN:
        check_spawn(c, node);
        break;
    case EXPRESSION_UNARY:
        check_operands(c, node);
        imply_calls(c, node);
        check_unary(c, node);
        break;
    case EXPRESSION_BINARY:
        check_operands(c, node);
        imply_calls(c, node);
        check_binary(c, node);
        break;
    case EXPRESSION_PARENTHESES:
        check_parentheses(c, node);
        break;
    case EXPRESSION_ADDRESS:
        check_typed_address(c, node);
        break;
    case EXPRESSION_RANGE:
        report(c->job, node->where, "a part of an array can only be passed as an open array");
        fail(c, node);
        break;
    case EXPRESSION_SET:
        check_set_constructor(c, node);
        break;
    case EXPRESSION_FORMAT:
        report(c->job, node->right->where, "only write and writeln on a text file take a width");
        fail(c, node);
        break;
    default:
        check_literal(c, node);
    }
    return node->type;
}
