/* The value of a constant expression while the program is still being parsed. */
#include "pascal/syntax/outline.h"

#include "pascal/base/limits.h"
#include "pascal/syntax/directive.h"

#include <string.h>
#include <strings.h>

static const early_value unknown = {.kind = EARLY_UNKNOWN};

static early_value number(widest_real value) {
    return (early_value){.kind = EARLY_NUMBER, .number = value};
}

static early_value boolean(bool value) {
    return (early_value){.kind = EARLY_BOOLEAN, .number = value};
}

static bool is_integer(early_value value) {
    return value.kind == EARLY_NUMBER && value.number > (widest_real)INT64_MIN &&
           value.number <= (widest_real)INT64_MAX &&
           value.number == (widest_real)(int64_t)value.number;
}

static early_value evaluate_name(scanner *scan, name *named) {
    const span *macro = scan->in_condition ? macro_text(scan, named->text) : NULL;
    if (macro != NULL) {
        return evaluate_text(scan, *macro);
    }
    if (given_number(named->text) != 0) {
        return number((widest_real)given_number(named->text));
    }
    const outline *found = find_outline(scan, named);
    return found != NULL ? found->value : unknown;
}

/* A question about a name, such as `defined(x)` or `sizeof(t)`. */
static early_value evaluate_question(scanner *scan, const char *asked, name *subject) {
    if (is_among(asked, "defined undefined")) {
        return boolean(is_defined(scan, subject->text) == (asked[0] == 'd'));
    }
    const outline *found = find_outline(scan, subject);
    if (strcmp(asked, "declared") == 0) {
        return boolean(found != NULL);
    }
    type_outline type = found != NULL ? found->type : (type_outline){0};
    if (strcmp(asked, "sizeof") == 0) {
        return type.bytes != 0 ? number((widest_real)type.bytes) : unknown;
    }
    return type.has_bounds ? number(asked[0] == 'l' ? type.low : type.high) : unknown;
}

static early_value evaluate_call(scanner *scan, const expression *call) {
    const expression *argument = call->list;
    if (call->left != NULL || argument == NULL || argument->next != NULL) {
        return unknown;
    }
    name *called = call->identifier.name;
    if (is_among(called->text, "defined undefined declared sizeof low high")) {
        return argument->kind == EXPRESSION_NAME
                   ? evaluate_question(scan, called->text, argument->identifier.name)
                   : unknown;
    }
    early_value value = evaluate_early(scan, argument);
    const outline *cast = find_outline(scan, called);
    bool keeps_value = cast != NULL && cast->is_type && cast->type.has_bounds &&
                       value.number >= cast->type.low && value.number <= cast->type.high;
    return is_integer(value) && (keeps_value || strcmp(called->text, "ord") == 0) ? value : unknown;
}

static early_value evaluate_unary(token_kind operation, early_value operand) {
    if (operation == TOKEN_NOT) {
        return operand.kind == EARLY_BOOLEAN ? boolean(operand.number == 0)
               : is_integer(operand)         ? number(-operand.number - 1)
                                             : unknown;
    }
    return operand.kind != EARLY_NUMBER
               ? unknown
               : number(operation == TOKEN_MINUS ? -operand.number : operand.number);
}

/* Free Pascal compares texts here without regard to case. */
static early_value compare(token_kind operation, early_value left, early_value right) {
    if (left.kind != right.kind || left.kind == EARLY_UNKNOWN || left.kind == EARLY_SET) {
        return unknown;
    }
    int order = left.kind == EARLY_TEXT
                    ? strcasecmp(left.text, right.text)
                    : (left.number > right.number) - (left.number < right.number);
    switch (operation) {
    case TOKEN_EQUAL:
        return boolean(order == 0);
    case TOKEN_NOT_EQUAL:
        return boolean(order != 0);
    case TOKEN_LESS:
        return boolean(order < 0);
    case TOKEN_LESS_EQUAL:
        return boolean(order <= 0);
    case TOKEN_GREATER:
        return boolean(order > 0);
    default:
        return boolean(order >= 0);
    }
}

static early_value find_member(scanner *scan, early_value wanted, const expression *members) {
    FOR_EACH(each, members) {
        bool is_range = each->kind == EXPRESSION_RANGE;
        early_value low = evaluate_early(scan, is_range ? each->left : each);
        early_value high = is_range ? evaluate_early(scan, each->right) : low;
        early_value above = compare(TOKEN_GREATER_EQUAL, wanted, low);
        early_value below = compare(TOKEN_LESS_EQUAL, wanted, high);
        if (above.kind == EARLY_UNKNOWN || below.kind == EARLY_UNKNOWN) {
            return unknown;
        }
        if (above.number != 0 && below.number != 0) {
            return boolean(true);
        }
    }
    return boolean(false);
}

static early_value compute_integers(token_kind operation, int64_t left, int64_t right) {
    int64_t quotient = right != 0 && (left != INT64_MIN || right != -1) ? left / right : 0;
    bool can_shift = left >= 0 && right >= 0 && right < 64;
    switch (operation) {
    case TOKEN_DIV:
        return right != 0 ? number((widest_real)quotient) : unknown;
    case TOKEN_MOD:
        return right != 0 ? number((widest_real)(left % right)) : unknown;
    case TOKEN_AND:
        return number((widest_real)(left & right));
    case TOKEN_OR:
        return number((widest_real)(left | right));
    case TOKEN_XOR:
        return number((widest_real)(left ^ right));
    case TOKEN_SHL:
        return can_shift ? number((widest_real)((uint64_t)left << right)) : unknown;
    case TOKEN_SHR:
        return can_shift ? number((widest_real)(left >> right)) : unknown;
    default:
        return unknown;
    }
}

static early_value compute(token_kind operation, early_value left, early_value right) {
    if (left.kind == EARLY_BOOLEAN && right.kind == EARLY_BOOLEAN) {
        return operation == TOKEN_XOR ? boolean(left.number != right.number) : right;
    }
    if (left.kind != EARLY_NUMBER || right.kind != EARLY_NUMBER) {
        return unknown;
    }
    switch (operation) {
    case TOKEN_PLUS:
        return number(left.number + right.number);
    case TOKEN_MINUS:
        return number(left.number - right.number);
    case TOKEN_STAR:
        return number(left.number * right.number);
    case TOKEN_SLASH:
        return right.number != 0 ? number(left.number / right.number) : unknown;
    default:
        return is_integer(left) && is_integer(right)
                   ? compute_integers(operation, (int64_t)left.number, (int64_t)right.number)
                   : unknown;
    }
}

/* `and` and `or` stop early, so that `declared(x) and (x > 1)` can be asked. */
static early_value evaluate_binary(scanner *scan, const expression *node) {
    token_kind operation = node->operation;
    early_value left = evaluate_early(scan, node->left);
    if (left.kind == EARLY_BOOLEAN && operation == (left.number != 0 ? TOKEN_OR : TOKEN_AND)) {
        return left;
    }
    early_value right = evaluate_early(scan, node->right);
    if (operation == TOKEN_IN) {
        return right.kind == EARLY_SET && scan->in_condition
                   ? find_member(scan, left, right.members)
                   : unknown;
    }
    return is_relation(operation) ? compare(operation, left, right)
                                  : compute(operation, left, right);
}

static early_value evaluate_node(scanner *scan, const expression *node) {
    switch (node->kind) {
    case EXPRESSION_ORDINAL:
        return number(node->is_unsigned ? (widest_real)(uint64_t)node->integer
                                        : (widest_real)node->integer);
    case EXPRESSION_REAL:
        return number(node->real);
    case EXPRESSION_STRING:
        return (early_value){.kind = EARLY_TEXT, .text = node->string};
    case EXPRESSION_SET:
        return (early_value){.kind = EARLY_SET, .members = node->list};
    case EXPRESSION_NAME:
        return evaluate_name(scan, node->identifier.name);
    case EXPRESSION_CALL:
        return evaluate_call(scan, node);
    case EXPRESSION_PARENTHESES:
        return evaluate_early(scan, node->left);
    case EXPRESSION_UNARY:
        return evaluate_unary(node->operation, evaluate_early(scan, node->left));
    case EXPRESSION_BINARY:
        return evaluate_binary(scan, node);
    default:
        return unknown;
    }
}

/* A macro or a set may name itself, so the steps of one condition are counted. */
early_value evaluate_early(scanner *scan, const expression *node) {
    bool is_endless = scan->in_condition && ++scan->condition_steps > LIMIT_NESTING;
    return is_endless ? unknown : evaluate_node(scan, node);
}

early_value evaluate_text(scanner *scan, span text) {
    parser inner = {.job = scan->job};
    int errors = scan->job->errors;
    scan->condition_steps += (int)(text.end - text.start) / 16;
    scanner_open(&inner.scan, scan->job, text);
    inner.scan.dialect = TURBO_DIALECT;
    inner.scan.switches = scan->switches;
    inner.scan.in_condition = true;
    advance(&inner);
    const expression *parsed = parse_expression(&inner);
    scanner_close(&inner.scan);
    return errors == scan->job->errors ? evaluate_early(scan, parsed) : unknown;
}
