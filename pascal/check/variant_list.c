/* The argument of an `array of const`. Each value becomes a `tvarrec`: a number that names its
 * type, and the value or its address in the field for that type. */
#include "pascal/check/turbo.h"
#include "pascal/check/wide.h"

/* The field is "v" and the name, and the number's constant is "vt" and the name. */
typedef struct variant_form {
    const char *name;
    bool is_by_address;
} variant_form;

static variant_form ordinal_form(checker *c, const expression *value) {
    const type *of = value->type;
    if (of->kind == TYPE_BOOLEAN || of->kind == TYPE_CHAR || of->host->is_wide_char) {
        return (variant_form){of->kind == TYPE_BOOLEAN ? "boolean"
                              : of->kind == TYPE_CHAR  ? "char"
                                                       : "widechar",
                              false};
    }
    of = of->kind == TYPE_INTEGER ? integer_type_of(c, value) : of;
    bool is_long = of->low < INT32_MIN || of->high > UINT32_MAX;
    return is_long ? (variant_form){of->is_unsigned ? "qword" : "int64", true}
                   : (variant_form){"integer", false};
}

static variant_form form_of(checker *c, const expression *value) {
    const type *of = value->type;
    if (is_ordinal(of)) {
        return ordinal_form(c, value);
    }
    if (of->kind == TYPE_REAL) {
        return (variant_form){of->real_format == REAL_CURRENCY ? "currency" : "extended", true};
    }
    if (is_wide_text(of)) {
        return (variant_form){points_to_object(of) ? "pwidechar" : "unicodestring", false};
    }
    if (of->is_short_string) {
        return (variant_form){"string", true};
    }
    if (is_textual(of)) {
        return (variant_form){points_to_object(of) || (is_char_array(of) && is_variable(value))
                                  ? "pchar"
                                  : "ansistring",
                              false};
    }
    return (variant_form){of->kind == TYPE_POINTER ? "pointer" : NULL, false};
}

static expression *name_field(checker *c, const type *record, const char *text, expression *value) {
    value->names_field = NEW(&c->job->memory, identifier);
    value->names_field->name = intern(c->job, text);
    value->names_field->field = find_field(c, record, value->names_field->name);
    return value;
}

static void convert_to(checker *c, type *target, expression *value) {
    if (!coerce(c, target, value)) {
        wrap_in_cast(c, value, target);
        value->converts = true;
    }
}

/* The address is that of a copy, which lasts until the statement ends. */
static void point_to_copy(checker *c, type *pointer, expression *value) {
    convert_to(c, pointer->element, value);
    expression *pointed = detach(c, value);
    become(value, &(expression){.kind = EXPRESSION_ADDRESS,
                                .left = pointed,
                                .type = pointer,
                                .has_call = pointed->has_call});
    c->routine->untyped |= UNTYPED_POINTERS;
}

static void become_record(checker *c, type *record, expression *item, variant_form form) {
    arena *memory = &c->job->memory;
    expression *value = detach(c, item);
    type *held = name_field(c, record, arena_format(memory, "v%s", form.name), value)
                     ->names_field->field->type;
    (form.is_by_address ? point_to_copy : convert_to)(c, held, value);
    const symbol *number = system_symbol(c, arena_format(memory, "vt%s", form.name));
    expression *tag = name_field(c, record, "vtype", detach(c, number->constant));
    tag->next = value;
    become(item,
           &(expression){
               .kind = EXPRESSION_LIST, .type = record, .list = tag, .has_call = value->has_call});
}

void make_variant_records(checker *c, type *record, expression *list) {
    FOR_EACH(item, list->list) {
        variant_form form = form_of(c, item);
        if (item->type != record &&
            require_kind(c, item, form.name != NULL, "a number, a string or a pointer")) {
            become_record(c, record, item, form);
        }
    }
}
