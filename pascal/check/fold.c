/* Works out Turbo Pascal's constant expressions. One that would fault is left for the run time. */
#include "pascal/check/turbo.h"

#include "pascal/base/limits.h"
#include "pascal/runtime/values/stored.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 exact;

bool is_text_constant(const expression *node) {
    return (node->kind == EXPRESSION_STRING && node->type->kind == TYPE_ARRAY) ||
           (node->kind == EXPRESSION_ORDINAL && node->type->kind == TYPE_CHAR);
}

bool is_constant(const expression *node) {
    switch (node->kind) {
    case EXPRESSION_SET:
        FOR_EACH(member, node->list) {
            if (!is_constant(member)) {
                return false;
            }
        }
        return true;
    case EXPRESSION_CAST: /* a pointer made of a number, or a string of a named type */
        return (node->converts ? node->type->kind == TYPE_POINTER
                               : !node->retypes && is_any_string(node->type)) &&
               is_constant(node->left);
    case EXPRESSION_BINARY:
    case EXPRESSION_RANGE:
        return (node->kind == EXPRESSION_RANGE || node->type->kind == TYPE_SET) &&
               is_constant(node->left) && is_constant(node->right);
    default:
        return node->kind >= EXPRESSION_ORDINAL && node->kind <= EXPRESSION_NIL;
    }
}

static exact exact_value(const expression *node) {
    return node->type->is_unsigned ? (exact)(uint64_t)node->integer : (exact)node->integer;
}

/* Any value of a C boolean but 0 is true. */
static exact operand_value(const expression *node) {
    return node->type->is_c_boolean ? node->integer != 0 : exact_value(node);
}

static bool is_number_constant(const expression *node) {
    return (node->kind == EXPRESSION_ORDINAL || node->kind == EXPRESSION_REAL) &&
           is_number(node->type);
}

static widest_real real_value(const expression *node) {
    return node->kind == EXPRESSION_REAL ? node->real : (widest_real)exact_value(node);
}

static void become_ordinal(expression *node, type *of, int64_t value) {
    become(node, &(expression){.kind = EXPRESSION_ORDINAL, .type = of, .integer = value});
}

static void become_integer(checker *c, expression *node, exact value) {
    if (value >= INT64_MIN && value <= UINT64_MAX) {
        become_ordinal(node, value > INT64_MAX ? c->program->qword_type : c->program->literal_type,
                       (int64_t)value);
    }
}

static void become_real(expression *node, type *of, widest_real value) {
    pas_real48 six_bytes;
    if (of->real_format == REAL_SIX_BYTES && pas_encode_real48(value, &six_bytes)) {
        value = pas_from_real48(six_bytes);
    }
    value = of->real_format == REAL_COMP       ? rintl(value)
            : of->real_format == REAL_CURRENCY ? rintl(value * CURRENCY_SCALE) / CURRENCY_SCALE
            : of->real_bytes == sizeof(float)  ? (float)value
            : of->real_bytes == sizeof(double) ? (double)value
                                               : value;
    become(node, &(expression){.kind = EXPRESSION_REAL, .type = of, .real = value});
}

static bool relation_holds(token_kind relation, int order) {
    bool if_less = relation == TOKEN_LESS || relation == TOKEN_LESS_EQUAL;
    bool if_greater = relation == TOKEN_GREATER || relation == TOKEN_GREATER_EQUAL;
    if (order == 0) {
        return relation == TOKEN_EQUAL || relation == TOKEN_LESS_EQUAL ||
               relation == TOKEN_GREATER_EQUAL;
    }
    return relation == TOKEN_NOT_EQUAL || (order < 0 ? if_less : if_greater);
}

/* Returns false where the result does not exist. */
static bool operate(token_kind operation, exact left, exact right, exact *result) {
    switch (operation) {
    case TOKEN_PLUS:
        *result = left + right;
        return true;
    case TOKEN_MINUS:
        *result = left - right;
        return true;
    case TOKEN_STAR:
        return !__builtin_mul_overflow(left, right, result);
    case TOKEN_DIV:
    case TOKEN_MOD:
        *result = right == 0 ? 0 : operation == TOKEN_DIV ? left / right : left % right;
        return right != 0;
    case TOKEN_AND:
        *result = left & right;
        return true;
    case TOKEN_OR:
        *result = left | right;
        return true;
    case TOKEN_XOR:
        *result = left ^ right;
        return true;
    default:
        return false;
    }
}

static void fold_ordinals(checker *c, expression *node) {
    exact left = operand_value(node->left);
    exact right = operand_value(node->right);
    exact result = 0;
    bool is_unsigned = node->type->is_unsigned;
    if (is_relation(node->operation)) {
        become_ordinal(node, node->type,
                       relation_holds(node->operation, (left > right) - (left < right)));
    } else if (node->operation == TOKEN_SHL || node->operation == TOKEN_SHR) {
        uint64_t bits = node->operation == TOKEN_SHL ? (uint64_t)left << (right & 63)
                                                     : (uint64_t)left >> (right & 63);
        bool keeps_type = node->left->type == c->program->integer_type || is_unsigned;
        become_ordinal(node, keeps_type ? node->type : c->program->literal_type, (int64_t)bits);
    } else if (!operate(node->operation, left, right, &result)) {
        return;
    } else if (node->type->kind == TYPE_BOOLEAN ||
               (is_unsigned && result >= 0 && result <= UINT64_MAX)) {
        become_ordinal(node, node->type, (int64_t)result);
    } else {
        become_integer(c, node, result);
    }
}

static void fold_reals(expression *node) {
    widest_real left = real_value(node->left);
    widest_real right = real_value(node->right);
    token_kind operation = node->operation;
    if (is_relation(operation)) {
        become_ordinal(node, node->type,
                       isunordered(left, right)
                           ? operation == TOKEN_NOT_EQUAL
                           : relation_holds(operation, (left > right) - (left < right)));
    } else if (operation == TOKEN_PLUS || operation == TOKEN_MINUS) {
        become_real(node, node->type, operation == TOKEN_PLUS ? left + right : left - right);
    } else {
        become_real(node, node->type, operation == TOKEN_STAR ? left * right : left / right);
    }
}

static char *put_text(char *to, const expression *text) {
    if (text->kind == EXPRESSION_ORDINAL) {
        *to = (char)text->integer;
        return to + 1;
    }
    return mempcpy(to, text->string, (size_t)text->integer);
}

static int64_t text_length(const expression *text) {
    return text->kind == EXPRESSION_ORDINAL ? 1 : text->integer;
}

static void fold_texts(checker *c, expression *node) {
    int64_t length = text_length(node->left) + text_length(node->right);
    char *joined = arena_allocate(&c->job->memory, (size_t)length + 1);
    put_text(put_text(joined, node->left), node->right);
    become(node, &(expression){.kind = EXPRESSION_STRING, .string = joined, .integer = length});
    check_literal(c, node);
}

static void fold_text_relation(checker *c, expression *node) {
    int64_t one = text_length(node->left);
    int64_t other = text_length(node->right);
    char *both = arena_allocate(&c->job->memory, (size_t)(one + other) + 1);
    put_text(put_text(both, node->left), node->right);
    int order = memcmp(both, both + one, (size_t)(one < other ? one : other));
    become_ordinal(
        node, node->type,
        relation_holds(node->operation, order != 0 ? order : (one > other) - (one < other)));
}

/* Whether a constant set holds a value. */
static bool has_member(const expression *set, int64_t value) {
    if (set->kind == EXPRESSION_BINARY) {
        bool left = has_member(set->left, value);
        bool right = has_member(set->right, value);
        return set->operation == TOKEN_PLUS ? left || right
                                            : left && right == (set->operation == TOKEN_STAR);
    }
    FOR_EACH(member, set->list) {
        bool is_range = member->kind == EXPRESSION_RANGE;
        if (value >= (is_range ? member->left : member)->integer &&
            value <= (is_range ? member->right : member)->integer) {
            return true;
        }
    }
    return false;
}

/* Tries every value, so it is for where a constant is needed. */
static void fold_set_relation(expression *node) {
    bool left_has_more = false;
    bool right_has_more = false;
    for (int64_t value = -LIMIT_SET_VALUES; value <= LIMIT_SET_VALUES; value++) {
        bool left = has_member(node->left, value);
        bool right = has_member(node->right, value);
        left_has_more |= left && !right;
        right_has_more |= right && !left;
    }
    bool holds = node->operation == TOKEN_LESS_EQUAL ? !left_has_more
                 : node->operation == TOKEN_GREATER_EQUAL
                     ? !right_has_more
                     : (left_has_more || right_has_more) == (node->operation == TOKEN_NOT_EQUAL);
    become_ordinal(node, node->type, holds);
}

void fold_binary(checker *c, expression *node) {
    const expression *left = node->left;
    const expression *right = node->right;
    if (node->operation == TOKEN_PLUS && is_text_constant(left) && is_text_constant(right)) {
        if (text_length(left) + text_length(right) <= LIMIT_CONSTANT_BYTES) {
            fold_texts(c, node);
        }
    } else if (is_relation(node->operation) && is_text_constant(left) && is_text_constant(right)) {
        fold_text_relation(c, node);
    } else if (node->operation == TOKEN_IN && left->kind == EXPRESSION_ORDINAL &&
               is_constant(right)) {
        become_ordinal(node, node->type, has_member(right, left->integer));
    } else if (is_relation(node->operation) && left->type->kind == TYPE_SET) {
        if (c->needs_constant && is_constant(left) && is_constant(right)) {
            fold_set_relation(node);
        }
    } else if (left->kind == EXPRESSION_ORDINAL && right->kind == EXPRESSION_ORDINAL &&
               node->type->kind != TYPE_REAL) {
        fold_ordinals(c, node);
    } else if (is_number_constant(left) && is_number_constant(right) &&
               (node->type->real_format != REAL_COMP || c->needs_constant) &&
               (node->operation != TOKEN_SLASH || real_value(right) != 0 || c->needs_constant)) {
        fold_reals(node);
    }
}

void fold_unary(checker *c, expression *node) {
    const expression *operand = node->left;
    if (operand->kind == EXPRESSION_REAL) {
        become_real(node, operand->type,
                    node->operation == TOKEN_MINUS ? -operand->real : operand->real);
    } else if (operand->kind != EXPRESSION_ORDINAL) {
        return;
    } else if (node->operation != TOKEN_NOT) {
        become_integer(c, node, (node->operation == TOKEN_MINUS ? -1 : 1) * exact_value(operand));
    } else if (operand->type->kind == TYPE_BOOLEAN) {
        become_ordinal(node, node->type, !operand->integer);
    } else if (operand->type == c->program->literal_type) {
        become_integer(c, node, ~operand->integer);
    } else {
        become_ordinal(node, node->type, wrapped_value(c->job, node->type, ~operand->integer));
    }
}

void fold_cast(checker *c, expression *node) {
    const expression *inner = node->left;
    if (node->type->kind == TYPE_REAL && is_number_constant(inner)) {
        become_real(node, node->type, real_value(inner));
    } else if (is_ordinal(node->type) && inner->kind == EXPRESSION_ORDINAL) {
        bool keeps_truth = node->type->kind == TYPE_BOOLEAN && inner->type->kind == TYPE_BOOLEAN;
        int64_t truth = node->type->is_c_boolean ? -1 : 1;
        become_ordinal(node, node->type,
                       keeps_truth ? (inner->integer != 0) * truth
                                   : wrapped_value(c->job, node->type, inner->integer));
    }
}

static widest_real apply_to_real(const checker *c, required function, widest_real value) {
    if (function == REQUIRED_ROUND && c->job->dialect->has_iso_numbers) {
        return roundl(value);
    }
    static long double (*const functions[])(long double) = {
        [REQUIRED_ABS] = fabsl,    [REQUIRED_SIN] = sinl,     [REQUIRED_COS] = cosl,
        [REQUIRED_EXP] = expl,     [REQUIRED_LN] = logl,      [REQUIRED_SQRT] = sqrtl,
        [REQUIRED_ARCTAN] = atanl, [REQUIRED_TRUNC] = truncl, [REQUIRED_ROUND] = rintl};
    return function == REQUIRED_SQR ? value * value : functions[function](value);
}

static void fold_ordinal_function(checker *c, expression *node, required function, exact value) {
    exact next = function == REQUIRED_SUCC   ? value + 1
                 : function == REQUIRED_PRED ? value - 1
                                             : value;
    if (function == REQUIRED_ODD) {
        become_ordinal(node, node->type, (int64_t)(value & 1));
    } else if (function == REQUIRED_SQR) {
        if (!__builtin_mul_overflow(value, value, &next)) {
            become_integer(c, node, next);
        }
    } else if (function == REQUIRED_ABS) {
        become_integer(c, node, value < 0 ? -value : value);
    } else if (node->type->kind == TYPE_INTEGER) {
        become_integer(c, node, next);
    } else if (next >= node->type->low && next <= node->type->high) {
        become_ordinal(node, node->type, (int64_t)next);
    }
}

void fold_function(checker *c, expression *node) {
    required function = node->symbol->required;
    const expression *argument = node->list;
    bool rounds = function == REQUIRED_TRUNC || function == REQUIRED_ROUND;
    if (is_number_constant(argument) && (node->type->kind == TYPE_REAL || rounds)) {
        widest_real result = apply_to_real(c, function, real_value(argument));
        if (rounds && fabsl(result) < 0x1p63) {
            become_integer(c, node, (int64_t)result);
        } else if (!rounds && (isfinite(result) || c->needs_constant)) {
            become_real(node, c->program->extended_type, result);
        }
    } else if (argument->kind == EXPRESSION_ORDINAL) {
        fold_ordinal_function(c, node, function, exact_value(argument));
    }
}

/* The half of a value that `lo` or `hi` takes, or `swap` exchanges, goes by the parameter's type.
 */
static void fold_halves(checker *c, expression *call, const char *called) {
    uint64_t half = 4 * type_bytes(c->job, call->symbol->type->parameters->type);
    uint64_t mask = ((uint64_t)1 << half) - 1;
    uint64_t low = (uint64_t)call->list->integer & mask;
    uint64_t high = (uint64_t)call->list->integer >> half & mask;
    uint64_t result = called[0] == 'l' ? low : called[0] == 'h' ? high : low << half | high;
    become_ordinal(call, call->type, wrapped_value(c->job, call->type, (int64_t)result));
}

void fold_library_call(checker *c, expression *call) {
    const char *called = call->symbol->identifier.name->text;
    const expression *argument = call->list;
    if (call->symbol->module != c->job->modules || argument == NULL || argument->next != NULL) {
        return;
    }
    if (argument->kind == EXPRESSION_ORDINAL &&
        (strcmp(called, "lo") == 0 || strcmp(called, "hi") == 0 || strcmp(called, "swap") == 0)) {
        fold_halves(c, call, called);
    } else if (is_number_constant(argument) && strcmp(called, "int") == 0) {
        become_real(call, call->type, truncl(real_value(argument)));
    } else if (is_number_constant(argument) && strcmp(called, "frac") == 0) {
        become_real(call, call->type, real_value(argument) - truncl(real_value(argument)));
    }
}
