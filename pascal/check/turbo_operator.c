/* The types of Turbo Pascal's operators, by Free Pascal's rules for a 64-bit machine: integers are
 * added and multiplied as int64 or qword, but shifted and inverted in their own width. */
#include "pascal/check/checker.h"

type *covering_type(checker *c, int64_t low, int64_t high) {
    type *const *each = c->program->sized_integers;
    while (low < (*each)->low || high > (*each)->high) {
        each++;
    }
    return *each;
}

type *integer_type_of(checker *c, const expression *node) {
    if (node->type != c->program->literal_type) {
        return node->type;
    }
    int64_t value = node->integer;
    bool is_longint = value >= INT32_MIN && value <= INT32_MAX;
    return is_longint ? covering_type(c, INT32_MIN, INT32_MAX) : covering_type(c, value, value);
}

static int64_t least(checker *c, const expression *node) {
    return node->type == c->program->literal_type ? node->integer : node->type->low;
}

static int64_t greatest(checker *c, const expression *node) {
    return node->type == c->program->literal_type ? node->integer : node->type->high;
}

static bool is_longword(const type *t) {
    return t->low == 0 && t->high == UINT32_MAX;
}

static type *shifted_type(checker *c, const expression *shifted) {
    const type *own = integer_type_of(c, shifted);
    if (own->is_unsigned) {
        return c->program->qword_type;
    }
    if (own->low == 0 && own->high <= UINT32_MAX) {
        return covering_type(c, 0, UINT32_MAX);
    }
    return covering_type(c, own->low < INT32_MIN ? own->low : INT32_MIN, own->high);
}

static type *integer_operation_type(checker *c, const expression *node) {
    const expression *left = node->left;
    const expression *right = node->right;
    token_kind operation = node->operation;
    bool is_bitwise = operation == TOKEN_AND || operation == TOKEN_OR || operation == TOKEN_XOR;
    if (operation == TOKEN_SHL || operation == TOKEN_SHR) {
        return shifted_type(c, left);
    }
    if (operation == TOKEN_SLASH) {
        return c->program->real_type;
    }
    if (is_unsigned_pair(left, right) ||
        (is_bitwise && (left->type->is_unsigned || right->type->is_unsigned)) ||
        (operation == TOKEN_STAR && is_longword(left->type) && is_longword(right->type))) {
        return c->program->qword_type;
    }
    if (!is_bitwise) {
        return c->program->integer_type;
    }
    return covering_type(c, least(c, left) < least(c, right) ? least(c, left) : least(c, right),
                         greatest(c, left) > greatest(c, right) ? greatest(c, left)
                                                                : greatest(c, right));
}

static bool is_long_text(const expression *node) {
    return node->type->kind == TYPE_POINTER ||
           (node->kind == EXPRESSION_STRING && node->integer > UINT8_MAX);
}

type *text_result_type(checker *c, const expression *left, const expression *right) {
    bool is_long = is_long_text(left) || is_long_text(right) || c->switches & SWITCH_LONG_STRINGS;
    return is_long ? c->program->long_string_type : c->program->short_string_type;
}

static type *pointer_operation_type(checker *c, token_kind operation, type *left, type *right) {
    bool is_pointer = right->kind == TYPE_POINTER && right->pointer == POINTER_PLAIN;
    if (is_relation(operation) && is_pointer && are_compatible(left, right, false)) {
        return c->program->boolean_type;
    }
    bool moves =
        right->kind == TYPE_INTEGER && (operation == TOKEN_PLUS || operation == TOKEN_MINUS);
    if (!moves && !(is_pointer && operation == TOKEN_MINUS)) {
        return NULL;
    }
    c->routine->untyped |= UNTYPED_POINTERS;
    return moves ? left : c->program->integer_type;
}

static type *array_sum_type(checker *c, expression *node) {
    type *array = node->left->type->pointer == POINTER_ARRAY ? node->left->type : node->right->type;
    return coerce(c, array, node->left) && coerce(c, array, node->right) ? array : NULL;
}

/* Beside a pointer, or moved by a number, an array of characters stands for its address; and so
 * does a procedural value beside a pointer. */
static void imply_address(checker *c, expression *operand, const type *other,
                          token_kind operation) {
    bool is_pointer = other->kind == TYPE_POINTER && other->pointer == POINTER_PLAIN;
    bool moves =
        other->kind == TYPE_INTEGER && (operation == TOKEN_PLUS || operation == TOKEN_MINUS);
    bool measures = operation == TOKEN_MINUS && (is_pointer || is_char_array(other));
    if (is_char_array(operand->type) && is_variable(operand) &&
        (moves || measures || is_nil(other))) {
        coerce(c, system_symbol(c, "pchar")->type, operand);
    } else if (operand->type->pointer >= POINTER_CLOSURE && is_pointer && other->is_untyped &&
               is_relation(operation)) {
        coerce(c, c->program->pointer_type, operand);
    }
}

type *turbo_binary_type(checker *c, expression *node) {
    token_kind operation = node->operation;
    imply_address(c, node->left, node->right->type, operation);
    imply_address(c, node->right, node->left->type, operation);
    if (operation == TOKEN_PLUS && node->left->type->kind == TYPE_INTEGER &&
        points_to_object(node->right->type) && !node->has_call) {
        expression *number = node->left;
        node->left = node->right;
        node->right = number;
    }
    type *left = node->left->type;
    type *right = node->right->type;
    bool computes = !is_relation(operation) && operation != TOKEN_IN && operation != TOKEN_POWER &&
                    operation != TOKEN_EITHER;
    bool is_real_operation = operation >= TOKEN_PLUS && operation <= TOKEN_SLASH;
    if ((left->kind == TYPE_INTEGER || left->is_being_listed) &&
        (right->kind == TYPE_INTEGER || right->is_being_listed) && computes) {
        return integer_operation_type(c, node);
    }
    if (is_number(left) && is_number(right) && is_real_operation) {
        return common_real(c->program, left, right);
    }
    if (operation == TOKEN_XOR && left->kind == TYPE_BOOLEAN && right->kind == TYPE_BOOLEAN) {
        return left->host;
    }
    if (are_texts(left, right) && is_relation(operation)) {
        return c->program->boolean_type;
    }
    if (operation == TOKEN_PLUS && is_textual(left) && is_textual(right)) {
        return text_result_type(c, node->left, node->right);
    }
    if (operation == TOKEN_PLUS &&
        (left->pointer == POINTER_ARRAY || right->pointer == POINTER_ARRAY)) {
        return array_sum_type(c, node);
    }
    bool is_pointer = left->kind == TYPE_POINTER && left->pointer == POINTER_PLAIN;
    return is_pointer ? pointer_operation_type(c, operation, left, right) : NULL;
}

/* `a >< b` is worked out as `a + b - a * b`, which reads each operand twice. */
void check_symmetric_difference(checker *c, expression *node) {
    if (node->has_call || node->left->kind == EXPRESSION_BINARY ||
        node->right->kind == EXPRESSION_BINARY) {
        report(c->job, node->where, "assign these sets to variables before using '><' on them");
        fail(c, node);
        return;
    }
    expression *made =
        make_binary(c, TOKEN_MINUS, make_binary(c, TOKEN_PLUS, node->left, node->right),
                    make_binary(c, TOKEN_STAR, node->left, node->right));
    check_expression(c, made);
    become(node, made);
}

bool check_own_operator(checker *c, expression *node) {
    identifier id = {.name = intern(c->job, token_spelling(node->operation)), .where = node->where};
    if (id.name->meaning == NULL && node->operation == TOKEN_NOT_EQUAL) {
        expression *equality = detach(c, node);
        equality->operation = TOKEN_EQUAL;
        if (!check_own_operator(c, equality)) {
            return false;
        }
        become(node,
               &(expression){.kind = EXPRESSION_UNARY, .operation = TOKEN_NOT, .left = equality});
        check_expression(c, node);
        return true;
    }
    expression *operands = detach(c, node->left);
    operands->next = node->right != NULL ? detach(c, node->right) : NULL;
    id.meaning = id.name->meaning != NULL ? best_overload(c, id.name->meaning, operands) : NULL;
    if (id.meaning == NULL) {
        return false;
    }
    become(node, &(expression){.kind = EXPRESSION_CALL, .identifier = id, .list = operands});
    check_call_of(c, node, id.meaning);
    return true;
}

bool check_turbo_unary(checker *c, expression *node) {
    type *operand = node->left->type;
    if (node->operation != TOKEN_NOT ? is_number(operand) : operand->kind == TYPE_BOOLEAN) {
        node->type = operand->real_format == REAL_SIX_BYTES ? c->program->real_type : operand->host;
    } else if (node->operation == TOKEN_NOT && operand->kind == TYPE_INTEGER) {
        node->type = operand->is_unsigned ? operand : covering_type(c, operand->low, operand->high);
    } else {
        return operand->kind != TYPE_ERROR && check_own_operator(c, node);
    }
    fold_unary(c, node);
    return true;
}
