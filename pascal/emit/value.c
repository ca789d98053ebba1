/* Values, as C expressions. */
#include "pascal/emit/writer.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const operators[] = {[IR_ADD] = "+",
                                        [IR_SUBTRACT] = "-",
                                        [IR_MULTIPLY] = "*",
                                        [IR_DIVIDE] = "/",
                                        [IR_REMAINDER] = "%",
                                        [IR_EQUAL] = "==",
                                        [IR_UNEQUAL] = "!=",
                                        [IR_LESS] = "<",
                                        [IR_LESS_OR_EQUAL] = "<=",
                                        [IR_GREATER] = ">",
                                        [IR_GREATER_OR_EQUAL] = ">=",
                                        [IR_AND] = "&&",
                                        [IR_OR] = "||",
                                        [IR_NOT] = "!"};

/* The fewest digits that read back as the same number. */
static void emit_real(writer *w, const ir_value *value) {
    bool is_long = value->type->extent.size > sizeof(double);
    ir_real real = is_long ? value->real : (double)value->real;
    if (value->type->extent.size == sizeof(float)) {
        put(w, "(float)");
    }
    if (!isfinite(real)) {
        put(w, isnan(real) ? "__builtin_nan(\"\")"
               : real > 0  ? "__builtin_inf()"
                           : "-__builtin_inf()");
        return;
    }
    char text[64];
    for (int digits = DBL_DIG; digits <= LDBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*Lg", digits, real);
        if ((is_long ? strtold(text, NULL) : strtod(text, NULL)) == real) {
            break;
        }
    }
    print(w, "%s%s%s", text, strpbrk(text, ".e") != NULL ? "" : ".0", is_long ? "L" : "");
}

static void emit_string(writer *w, const ir_value *value) {
    if (value->kind == IR_STRING) {
        print(w, "PAS_LITERAL(%" PRIu64 ", ", value->character->extent.size);
    } else {
        put(w, "(void *)(");
    }
    put_string(w, value->text, (size_t)value->integer);
    put(w, ")");
}

static void put_cast(writer *w, const ir_type *to, const char *suffix) {
    put(w, "(");
    put_type(w, to);
    put(w, suffix);
    put(w, ")");
}

/* The address of a target, as one of its type. */
static void emit_pointer(writer *w, const ir_value *target) {
    if (target->left->type->element == target->type && target->left->kind != IR_ADDRESS) {
        emit_value(w, target->left);
        return;
    }
    put(w, "(");
    put_cast(w, target->type, " *");
    emit_value(w, target->left);
    put(w, ")");
}

static bool may_alias_any(const writer *w, const ir_value *place) {
    return place->kind == IR_TARGET && !place->has_own_type && has_any_form(w, place->type);
}

static void emit_any_target(writer *w, const ir_value *target) {
    bool is_wrapped = target->type->name != NULL;
    put(w, is_wrapped ? "((" : "(*(");
    put_any_form(w, target->type);
    put(w, " *)");
    emit_value(w, target->left);
    put(w, is_wrapped ? ")->It" : ")");
}

/* To C a store of a byte may change anything, even its own array's length. One of a bit field
 * does not, and every other way to these elements is through C's bytes, which still see it. */
static bool is_byte_item(const ir_value *target) {
    const ir_type *of = target->type;
    return target->is_item && of->kind == IR_TYPE_INTEGER && of->extent.size == 1 &&
           !of->is_signed && !target->is_observed;
}

/* Up to and including the `.` or `->`. */
static void emit_container(writer *w, const ir_value *whole) {
    bool is_indirect = whole->kind == IR_TARGET && !whole->is_observed && !may_alias_any(w, whole);
    (is_indirect ? emit_pointer : emit_value)(w, whole);
    put(w, is_indirect ? "->" : ".");
}

static void emit_place(writer *w, const ir_value *place) {
    if (place->kind == IR_SLOT) {
        put_name(w, place->slot->name);
    } else if (place->kind == IR_MEMBER) {
        emit_container(w, place->left);
        put_name(w, place->member->name);
    } else if (place->kind == IR_ELEMENT) {
        emit_container(w, place->left);
        put(w, "At[");
        emit_value(w, place->right);
        put(w, "]");
    } else if (may_alias_any(w, place)) {
        emit_any_target(w, place);
    } else if (is_byte_item(place)) {
        put(w, "((pas_item_byte *)");
        emit_value(w, place->left);
        put(w, ")->It");
    } else {
        put(w, "(*");
        emit_pointer(w, place);
        put(w, ")");
    }
}

static bool is_integer_of(const ir_value *value, uint64_t bytes) {
    return value->type->kind == IR_TYPE_INTEGER && value->type->extent.size == bytes;
}

static void emit_operand(writer *w, const ir_value *value) {
    bool is_negative = (value->kind == IR_INTEGER && value->integer < 0) ||
                       (value->kind == IR_REAL && !(value->real > 0));
    bool is_compound = value->kind == IR_BINARY || value->kind == IR_UNARY || is_negative;
    bool is_unsigned = is_integer_of(value, sizeof(uint32_t)) && !value->type->is_signed;
    put(w, is_unsigned ? "(int64_t)" : "");
    put(w, is_compound ? "(" : "");
    emit_value(w, value);
    put(w, is_compound ? ")" : "");
}

/* Whether C gives the value 64 bits without being asked. */
static bool is_wide(const ir_value *value) {
    return value->kind != IR_INTEGER && value->type->extent.size == sizeof(int64_t);
}

static void emit_binary(writer *w, const ir_value *value) {
    if (is_integer_of(value, sizeof(int64_t)) && !is_wide(value->left) && !is_wide(value->right)) {
        put(w, "(int64_t)");
    }
    emit_operand(w, value->left);
    put(w, " ");
    put(w, operators[value->operation]);
    put(w, " ");
    emit_operand(w, value->right);
}

static void emit_function(writer *w, const ir_value *value) {
    put_service(w, value->service, value->is_out_of_line);
    for (int i = 0; i < value->arguments.count; i++) {
        put(w, i > 0 ? ", " : "");
        emit_value(w, value->arguments.items[i]);
    }
    put(w, ")");
}

static void emit_address(writer *w, const ir_value *value) {
    if (value->kind == IR_CONTAINER) {
        print(w, "CONTAINER(%s, %s, ", value->type->element->name, value->member->name);
        emit_value(w, value->left);
        put(w, ")");
    } else {
        put(w, value->left->type->kind == IR_TYPE_TABLE ? "(void *)" : "&");
        emit_place(w, value->left);
    }
}

void emit_value(writer *w, const ir_value *value) {
    switch (value->kind) {
    case IR_INTEGER:
        value->type->kind == IR_TYPE_POINTER ? put(w, "NULL") : put_integer(w, value->integer);
        break;
    case IR_REAL:
        emit_real(w, value);
        break;
    case IR_BYTES:
    case IR_STRING:
        emit_string(w, value);
        break;
    case IR_CODE:
        print(w, "(void *)%s", value->routine->name);
        break;
    case IR_GLOBAL:
        print(w, "(void *)&pas_%s", value->text);
        break;
    case IR_UNARY:
        put(w, operators[value->operation]);
        emit_operand(w, value->left);
        break;
    case IR_TO_REAL:
        put_cast(w, value->type, "");
        emit_operand(w, value->left);
        break;
    case IR_BINARY:
        emit_binary(w, value);
        break;
    case IR_FUNCTION:
        emit_function(w, value);
        break;
    case IR_ADDRESS:
    case IR_CONTAINER:
        emit_address(w, value);
        break;
    default:
        put(w, value->is_observed ? "TOUCHED(" : "");
        emit_place(w, value);
        put(w, value->is_observed ? ")" : "");
    }
}

/* Two types with one layout, such as sets over the same words, are passed for each other. */
void emit_value_as(writer *w, const ir_value *value, const ir_type *wanted) {
    const ir_type *given = value->type;
    bool is_other =
        given != wanted && given->kind == IR_TYPE_ADDRESS && given->element->kind != IR_TYPE_VOID;
    put(w, is_other && wanted->kind == IR_TYPE_ADDRESS ? "(void *)" : "");
    emit_value(w, value);
}
