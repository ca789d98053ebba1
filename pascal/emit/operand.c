/* Operands, as C expressions. */
#include "pascal/emit/writer.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const operators[TOKEN_KINDS] = {
    [TOKEN_PLUS] = "+",       [TOKEN_MINUS] = "-",   [TOKEN_STAR] = "*",
    [TOKEN_SLASH] = "/",      [TOKEN_DIV] = "/",     [TOKEN_MOD] = "%",
    [TOKEN_EQUAL] = "==",     [TOKEN_LESS] = "<",    [TOKEN_LESS_EQUAL] = "<=",
    [TOKEN_NOT_EQUAL] = "!=", [TOKEN_GREATER] = ">", [TOKEN_GREATER_EQUAL] = ">=",
    [TOKEN_AND] = "&&",       [TOKEN_OR] = "||",     [TOKEN_NOT] = "!",
};

/* The fewest digits that read back as the same number. */
static void emit_real(writer *w, const operand *value) {
    bool is_long = is_extended(value->type);
    widest_real real = is_long ? value->real : (double)value->real;
    if (value->type->real_bytes == sizeof(float)) {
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

static void emit_string(writer *w, const operand *value) {
    if (is_counted(value->type)) {
        print(w, "PAS_LITERAL(%d, ", value->type->element->is_wide_char ? 2 : 1);
    } else {
        put(w, "(void *)(");
    }
    put_string(w, value->text, (size_t)value->integer);
    put(w, ")");
}

static void emit_link(writer *w, int64_t hops) {
    put(w, "Link");
    for (; hops > 1; hops--) {
        put(w, "->access");
    }
}

static void emit_record_address(writer *w, const operand *record) {
    if (record->left == NULL) {
        put(w, "Frame");
        return;
    }
    put(w, "RECORD(");
    put_record_type(w, record->routine);
    put(w, ", ");
    emit_operand(w, record->left);
    put(w, ")");
}

static void emit_slot(writer *w, const operand *place) {
    if (place->slot->home == HOME_RECORD) {
        emit_record_address(w, place->left);
        put(w, "->");
    } else if (place->slot->home == HOME_ROOT) {
        put(w, "Roots.");
    } else if (data_unit_of(place->slot) != NULL) {
        print(w, "Unit%d.", data_unit_of(place->slot)->number);
    }
    put_slot_name(w, place->slot);
}

static void emit_routine_value(writer *w, const operand *value) {
    if (value->left != NULL) {
        put(w, "(");
        put_type(w, value->type);
        put(w, "){");
    }
    put(w, "(void (*)(void))");
    put_routine_name(w, value->routine);
    if (value->left != NULL) {
        put(w, ", ");
        emit_operand(w, value->left);
        put(w, w->job->options->dynamic_scope ? ", pas_control.scope}" : "}");
    }
}

static void emit_place(writer *w, const operand *place);

/* For an operand that is only located, and not read or written. */
static void emit_unused(writer *w, const operand *value) {
    (value->kind >= OPERAND_SLOT ? emit_place : emit_operand)(w, value);
}

/* The pointer through which a target, an object or an element of variable place is reached. */
static void emit_pointer(writer *w, const operand *place) {
    if (place->kind == OPERAND_TARGET && place->left->kind == OPERAND_SLOT &&
        place->left->slot->is_reference && !is_extended(place->type)) {
        emit_operand(w, place->left);
        return;
    }
    put(w, "((");
    put_stored_type(w, place->type);
    if (place->kind == OPERAND_ELEMENT) {
        put(w, " *)pas_element(&");
        emit_unused(w, place->left);
        put(w, ", ");
        emit_operand(w, place->right);
        put(w, ", ");
        emit_operand(w, place->stride);
    } else {
        put(w, place->kind != OPERAND_OBJECT  ? " *)("
               : place->type->counted != NULL ? " *)pas_items("
                                              : " *)pas_object(");
        emit_operand(w, place->left);
    }
    put(w, "))");
}

static bool is_indirect(const operand *place) {
    return place->kind == OPERAND_TARGET || place->kind == OPERAND_OBJECT || place->stride != NULL;
}

/* Up to and including the `.` or `->`. */
static void emit_container(writer *w, const operand *whole) {
    (is_indirect(whole) ? emit_pointer : emit_unused)(w, whole);
    put(w, is_indirect(whole) ? "->" : ".");
}

static void emit_inner(writer *w, const operand *value) {
    bool is_negative = (value->kind == OPERAND_INTEGER && value->integer < 0) ||
                       (value->kind == OPERAND_REAL && !(value->real > 0));
    bool is_compound = value->kind == OPERAND_BINARY || value->kind == OPERAND_UNARY || is_negative;
    bool is_unsigned = value->kind >= OPERAND_SLOT && is_ordinal(value->type) &&
                       value->type->shape->representable.high == UINT32_MAX;
    put(w, is_unsigned ? "(int64_t)" : "");
    put(w, is_compound ? "(" : "");
    emit_operand(w, value);
    put(w, is_compound ? ")" : "");
}

/* Whether C gives the operand 64 bits without being asked. */
static bool is_wide(const operand *value) {
    if (value->kind >= OPERAND_SLOT) {
        return value->type->shape->extent.size == sizeof(int64_t);
    }
    return value->kind != OPERAND_INTEGER && value->type->kind == TYPE_INTEGER;
}

static void emit_binary(writer *w, const operand *value) {
    if (value->type->kind == TYPE_INTEGER && !is_wide(value->left) && !is_wide(value->right)) {
        put(w, "(int64_t)");
    }
    emit_inner(w, value->left);
    print(w, " %s ", operators[value->operation]);
    emit_inner(w, value->right);
}

static void emit_helper(writer *w, const operand *value) {
    print(w, "pas_%s(", value->text);
    for (int i = 0; i < value->arguments.count; i++) {
        put(w, i > 0 ? ", " : "");
        emit_operand(w, value->arguments.items[i]);
    }
    put(w, ")");
}

static void emit_place(writer *w, const operand *place) {
    if (place->kind == OPERAND_SLOT) {
        emit_slot(w, place);
    } else if (place->kind == OPERAND_FIELD) {
        emit_container(w, place->left);
        put_field_name(w, place->field);
    } else if (!is_indirect(place)) {
        emit_container(w, place->left);
        put(w, "At[");
        emit_operand(w, place->right);
        put(w, "]");
    } else {
        put(w, "(*");
        emit_pointer(w, place);
        put(w, ")");
    }
}

static void emit_used_place(writer *w, const operand *place) {
    const pascal_options *options = w->job->options;
    bool is_modelled =
        (options->trace || options->narrates) && place->kind != OPERAND_SLOT && !w->is_telling;
    put(w, is_modelled ? "TOUCHED(" : "");
    emit_place(w, place);
    put(w, is_modelled ? ")" : "");
}

void emit_operand(writer *w, const operand *value) {
    switch (value->kind) {
    case OPERAND_INTEGER:
        value->type->kind == TYPE_POINTER ? put(w, "NULL") : put_integer(w, value->integer);
        break;
    case OPERAND_REAL:
        emit_real(w, value);
        break;
    case OPERAND_STRING:
        emit_string(w, value);
        break;
    case OPERAND_SET:
        print(w, "(void *)Set%" PRId64, value->integer);
        break;
    case OPERAND_UNARY:
        put(w, operators[value->operation]);
        emit_inner(w, value->left);
        break;
    case OPERAND_TO_REAL:
        put(w, "(");
        put_type(w, value->type);
        put(w, ")");
        emit_inner(w, value->left);
        break;
    case OPERAND_BINARY:
        emit_binary(w, value);
        break;
    case OPERAND_HELPER:
        emit_helper(w, value);
        break;
    case OPERAND_ADDRESS:
        put(w, "&");
        emit_unused(w, value->left);
        break;
    case OPERAND_ROUTINE:
        emit_routine_value(w, value);
        break;
    case OPERAND_OF_TYPE:
        print(w, "%s_T%d", value->text, value->type->number);
        break;
    case OPERAND_OF_ROUTINE:
        print(w, "%s_R%d", value->text, value->routine->number);
        break;
    case OPERAND_LINK:
        emit_link(w, value->integer);
        break;
    case OPERAND_RECORD:
        emit_record_address(w, value);
        break;
    case OPERAND_WORD:
        put(w, value->text);
        break;
    default:
        emit_used_place(w, value);
    }
}
