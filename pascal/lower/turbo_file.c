/* Turbo Pascal's read and write. */
#include "pascal/lower/file.h"

#include "pascal/lower/stored.h"
#include "pascal/runtime/system/system.h"

static operand *format_value(lowering *l, const expression *written, operand *value, operand *width,
                             operand *places) {
    type *of = written->type;
    type *text = l->plan->text_type;
    int site = add_site(l, written->where, of);
    if (of->kind == TYPE_REAL) {
        operand *bytes =
            integer_operand(l, of->real_format == REAL_CURRENCY ? PAS_CURRENCY_FORMAT
                               : of->real_format == REAL_COMP   ? PAS_COMP_FORMAT
                                                                : (int64_t)of->real_bytes);
        return ask(l, SERVICE_format_real, site, OPERANDS(value, bytes, width, places), text);
    }
    if (of->kind == TYPE_INTEGER) {
        return ask(l, SERVICE_format_integer, NO_SITE,
                   OPERANDS(value, integer_operand(l, of->is_unsigned)), text);
    }
    return ask(l, of->kind == TYPE_BOOLEAN ? SERVICE_format_boolean : SERVICE_format_name, site,
               OPERANDS(value, width), text);
}

operand *lower_formatted(lowering *l, const expression *item, operand **width) {
    bool is_formatted = item->kind == EXPRESSION_FORMAT;
    const expression *written = is_formatted ? item->left : item;
    const expression *digits = is_formatted ? item->digits : NULL;
    bool format_calls =
        is_formatted && (item->right->has_call || (digits != NULL && digits->has_call));
    bool is_text = is_textual(written->type);
    bool is_real = written->type->kind == TYPE_REAL;
    operand *value = is_text ? lower_text(l, written, format_calls)
                             : stable(l, (is_real ? lower_shown_real : lower_value)(l, written));
    *width =
        is_formatted ? stable(l, lower_value(l, item->right)) : integer_operand(l, PAS_NO_WIDTH);
    operand *places = digits != NULL ? lower_value(l, digits) : integer_operand(l, -1);
    return is_text ? value : format_value(l, written, value, *width, places);
}

/* Under {$mode iso} a narrow field cuts what ISO Pascal could also write. */
static bool is_cut_to_width(const lowering *l, const type *of) {
    return has_iso_numbers(l) && is_textual(of) && of->kind != TYPE_POINTER;
}

static void write_to_text(lowering *l, operand *file, const expression *item) {
    bool is_formatted = item->kind == EXPRESSION_FORMAT;
    const type *of = (is_formatted ? item->left : item)->type;
    bool is_iso_type = (of->kind == TYPE_INTEGER && !of->is_unsigned) || of->kind == TYPE_BOOLEAN ||
                       of->kind == TYPE_REAL;
    if (has_iso_numbers(l) && is_iso_type) {
        write_as_iso(l, file, item);
        return;
    }
    int site = add_site(l, item->where, NULL);
    if (!is_formatted && of->kind == TYPE_CHAR) {
        operand *character = lower_value(l, item);
        serve_on_file(l, SERVICE_give_char, site, OPERANDS(address_of(l, file), character));
        return;
    }
    operand *width = NULL;
    operand *text = lower_formatted(l, item, &width);
    if (is_formatted && is_cut_to_width(l, of)) {
        text = helper(l, SERVICE_cut_text, l->plan->text_type, OPERANDS(text, width));
    } else if (!is_formatted && has_iso_numbers(l) && of->kind == TYPE_INTEGER) {
        width = integer_operand(l, INTEGER_WIDTH);
    }
    serve_on_file(l, SERVICE_write_text, site, OPERANDS(address_of(l, file), text, width));
}

/* The type in which a value arrives from text. */
static type *arriving_type(const lowering *l, type *of) {
    if (of->kind == TYPE_INTEGER) {
        return of->is_unsigned ? of : l->program->integer_type;
    }
    return of->kind == TYPE_REAL ? of : of->host;
}

/* Under {$mode iso} a number ends at the first character that is no part of it. */
static ir_service reading_service(const lowering *l, const type *of) {
    switch (of->kind) {
    case TYPE_CHAR:
        return has_iso_numbers(l) ? SERVICE_take_iso_char : SERVICE_take_char;
    case TYPE_ENUMERATION:
        return SERVICE_take_name;
    case TYPE_REAL:
        if (has_iso_numbers(l) && of->real_bytes <= sizeof(double)) {
            return SERVICE_read_real;
        }
        return of->real_bytes == sizeof(double) ? SERVICE_take_double : SERVICE_take_extended;
    default:
        return of->is_unsigned      ? SERVICE_take_unsigned
               : has_iso_numbers(l) ? SERVICE_read_integer
                                    : SERVICE_take_signed;
    }
}

static operand *read_string(lowering *l, operand *file, const expression *item) {
    type *of = item->type;
    /* An array from 0 keeps a byte for a null, as a short string does for its length. */
    operand *most = is_counted(of)        ? integer_operand(l, INT64_MAX)
                    : of->index->low == 0 ? integer_operand(l, of->index->high)
                                          : element_count(l, of);
    step *taking = serve_on_file(l, SERVICE_take_characters, add_site(l, item->where, NULL),
                                 OPERANDS(address_of(l, file), most));
    return text_as(l, result_of(l, taking, l->plan->text_type), of, item->where);
}

static operand *read_scalar(lowering *l, operand *file, const expression *item) {
    type *arriving = arriving_type(l, item->type);
    step *taking = serve_on_file(l, reading_service(l, arriving),
                                 add_site(l, item->where, is_ordinal(arriving) ? arriving : NULL),
                                 OPERANDS(address_of(l, file)));
    return result_of(l, taking, arriving->is_unsigned ? l->program->integer_type : arriving);
}

void refuse_pointers_in_file(lowering *l, const type *element, span where) {
    if (element->holds_pointer) {
        refuse_under_collector(l, where, "this file's elements hold pointers",
                               "store numbers instead");
    }
}

static void transfer_element(lowering *l, ir_service service, operand *file, operand *element,
                             span where) {
    refuse_pointers_in_file(l, element->type, where);
    serve_on_file(
        l, service, add_site(l, where, NULL),
        OPERANDS(address_of(l, file), address_of(l, element), size_operand(l, element->type)));
}

/* Under {$I-}, text that cannot be read gives 0 or nothing. A variable that has no such value keeps
 * its own, and so does any that is read from a typed file. */
static bool keeps_value_on_failure(const lowering *l, const type *file, const type *of) {
    bool lacks_zero = is_ordinal(of) && !of->is_unsigned &&
                      (of->kind == TYPE_ENUMERATION || of->low > 0 || of->high < 0);
    return (l->switches & SWITCH_QUIET_FILES) != 0 && (!file->is_text || lacks_zero);
}

static void store_read(lowering *l, const type *file, const expression *item, operand *value) {
    const deferral *mark = l->deferred;
    type *of = item->type;
    if (!file->is_text) {
        value = convert_stored(l, value, of, item->where);
    } else if (is_ordinal(of) || of->kind == TYPE_REAL) {
        value = convert(l, value, arriving_type(l, of), of, item->where);
    }
    value = is_simple(of) && !is_counted(of) ? stable(l, value) : value;
    store(l, lower_place(l, item, ACCESS_WRITE), value, item->where);
    end_deferred(l, mark);
}

static void lower_read(lowering *l, operand *file, const expression *item) {
    operand *value = NULL;
    if (file->type->is_text) {
        bool is_scalar = is_ordinal(item->type) || item->type->kind == TYPE_REAL;
        value = (is_scalar ? read_scalar : read_string)(l, file, item);
    } else {
        value = structured_temporary(l, file->type->element);
        transfer_element(l, SERVICE_read_element, file, value, item->where);
    }
    if (!keeps_value_on_failure(l, file->type, item->type)) {
        store_read(l, file->type, item, value);
        return;
    }
    operand *was_read =
        ask(l, SERVICE_files_are_sound, NO_SITE, NO_OPERANDS, l->program->boolean_type);
    step *branch = add_step(l, IR_IF);
    branch->value = was_read;
    step **outer = begin_steps(l, &branch->body);
    store_read(l, file->type, item, value);
    end_steps(l, outer);
}

static void lower_write(lowering *l, operand *file, const expression *item) {
    if (file->type->is_text) {
        write_to_text(l, file, item);
        return;
    }
    type *element = file->type->element;
    operand *value = lower_stored(l, item, element);
    operand *copy = structured_temporary(l, element);
    store(l, copy, value, item->where);
    transfer_element(l, SERVICE_write_element, file, copy, item->where);
}

void lower_turbo_transfer(lowering *l, const expression *node) {
    required called = node->symbol->required;
    bool reads = called == REQUIRED_READ || called == REQUIRED_READLN;
    operand *file = stable_place(l, lower_place(l, node->left, ACCESS_READ));
    FOR_EACH(item, node->list) {
        const deferral *mark = l->deferred;
        (reads ? lower_read : lower_write)(l, file, item);
        end_deferred(l, mark);
    }
    if (called == REQUIRED_READLN || called == REQUIRED_WRITELN) {
        serve_on_file(l, reads ? SERVICE_take_line_end : SERVICE_write_line,
                      add_site(l, node->where, NULL), OPERANDS(address_of(l, file)));
    }
}
