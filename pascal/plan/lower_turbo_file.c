/* Turbo Pascal's read and write. */
#include "pascal/plan/lower_turbo.h"

#include "pascal/runtime/system.h"

static operand *format_value(lowering *l, const expression *written, operand *value, operand *width,
                             operand *places) {
    type *of = written->type;
    type *text = l->plan->text_type;
    int site = add_site(l, written->where, of);
    if (of->kind == TYPE_REAL) {
        operand *bytes = integer_operand(l, (int64_t)of->real_bytes);
        return ask(l, "format_real", site, OPERANDS(value, bytes, width, places), text);
    }
    if (of->kind == TYPE_INTEGER) {
        return ask(l, "format_integer", NO_SITE,
                   OPERANDS(value, integer_operand(l, of->is_unsigned)), text);
    }
    return ask(l, of->kind == TYPE_BOOLEAN ? "format_boolean" : "format_name", site,
               OPERANDS(value, width), text);
}

operand *lower_formatted(lowering *l, const expression *item, operand **width) {
    bool is_formatted = item->kind == EXPRESSION_FORMAT;
    const expression *written = is_formatted ? item->left : item;
    const expression *digits = is_formatted ? item->digits : NULL;
    bool format_calls =
        is_formatted && (item->right->has_call || (digits != NULL && digits->has_call));
    bool is_text = is_textual(written->type);
    operand *value =
        is_text ? lower_text(l, written, format_calls) : stable(l, lower_value(l, written));
    *width =
        is_formatted ? stable(l, lower_value(l, item->right)) : integer_operand(l, PAS_NO_WIDTH);
    operand *places = digits != NULL ? lower_value(l, digits) : integer_operand(l, -1);
    return is_text ? value : format_value(l, written, value, *width, places);
}

static void write_to_text(lowering *l, operand *file, const expression *item) {
    const type *of = (item->kind == EXPRESSION_FORMAT ? item->left : item)->type;
    bool is_iso_type = (of->kind == TYPE_INTEGER && !of->is_unsigned) || of->kind == TYPE_BOOLEAN ||
                       of->kind == TYPE_REAL;
    if (has_iso_numbers(l) && is_iso_type) {
        write_as_iso(l, file, item);
        return;
    }
    int site = add_site(l, item->where, NULL);
    if (item->kind != EXPRESSION_FORMAT && item->type->kind == TYPE_CHAR) {
        operand *character = lower_value(l, item);
        serve(l, "write_char", site, OPERANDS(address_of(l, file), character));
        return;
    }
    operand *width = NULL;
    operand *text = lower_formatted(l, item, &width);
    serve(l, "write_text", site, OPERANDS(address_of(l, file), text, width));
}

static operand *read_from_text(lowering *l, operand *file, const expression *item) {
    const program *types = l->program;
    type *of = item->type;
    int site = add_site(l, item->where, NULL);
    operand *address = address_of(l, file);
    if (of->kind == TYPE_CHAR) {
        return convert(l, ask(l, "take_char", site, OPERANDS(address), types->char_type),
                       types->char_type, of, item->where);
    }
    if (is_textual(of)) {
        operand *most = is_counted(of)        ? integer_operand(l, INT64_MAX)
                        : of->is_short_string ? integer_operand(l, of->index->high)
                                              : element_count(l, of);
        return text_as(l,
                       ask(l, "take_characters", site, OPERANDS(address, most), l->plan->text_type),
                       of, item->where);
    }
    if (of->kind == TYPE_REAL) {
        const char *service = of->real_bytes == sizeof(double) ? "take_double" : "take_extended";
        return ask(l, service, site, OPERANDS(address), of);
    }
    operand *value =
        ask(l, "take_integer", site, OPERANDS(address, integer_operand(l, of->is_unsigned)),
            types->integer_type);
    return convert(l, value, of->is_unsigned ? of : types->integer_type, of, item->where);
}

static void transfer_element(lowering *l, const char *service, operand *file, operand *element,
                             span where) {
    if (element->type->holds_pointer) {
        refuse_under_collector(l, where, "this file's elements hold pointers",
                               "store numbers instead");
    }
    serve(l, service, add_site(l, where, NULL),
          OPERANDS(address_of(l, file), address_of(l, element), size_operand(l, element->type)));
}

static void lower_read(lowering *l, operand *file, const expression *item) {
    operand *value = NULL;
    if (file->type->is_text) {
        value = read_from_text(l, file, item);
    } else {
        value = structured_temporary(l, file->type->element);
        transfer_element(l, "read_element", file, value, item->where);
        value = convert_stored(l, value, item->type, item->where);
    }
    value = is_simple(item->type) && !is_counted(item->type) ? stable(l, value) : value;
    store(l, lower_place(l, item, ACCESS_WRITE), value, item->where);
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
    transfer_element(l, "write_element", file, copy, item->where);
}

void lower_turbo_transfer(lowering *l, const expression *node) {
    required called = node->symbol->required;
    bool reads = called == REQUIRED_READ || called == REQUIRED_READLN;
    operand *file = stable_place(l, lower_place(l, node->left, ACCESS_READ));
    if (reads) {
        quieten_files(l);
    }
    FOR_EACH(item, node->list) {
        const deferral *mark = l->deferred;
        (reads ? lower_read : lower_write)(l, file, item);
        end_deferred(l, mark);
    }
    if (called == REQUIRED_READLN || called == REQUIRED_WRITELN) {
        serve(l, reads ? "take_line_end" : "write_line", add_site(l, node->where, NULL),
              OPERANDS(address_of(l, file)));
    }
}
