/* The types that Turbo Pascal adds. Arrays and strings that look alike are one type. */
#include "pascal/check/turbo.h"

#include <inttypes.h>

type *canonical_array(checker *c, type *array) {
    const type *index = array->index;
    array_key key = {array->element, index != NULL ? index->host : NULL,
                     index != NULL ? index->low : 0, index != NULL ? index->high : 0,
                     array->is_bitpacked ? 2 : array->is_short_string};
    type *earlier = hmget(c->arrays, key);
    if (earlier == NULL) {
        hmput(c->arrays, key, array);
    }
    return earlier != NULL ? earlier : array;
}

static type *new_counted(checker *c, pointer_kind kind, type *element, span where) {
    type *made = new_type(c->job, TYPE_POINTER, where);
    made->pointer = kind;
    made->holds_counted = true;
    made->items = new_type(c->job, TYPE_CONFORMANT, where);
    made->items->counted = made;
    set_counted_element(made, element);
    return made;
}

void set_counted_element(type *counted, type *element) {
    counted->element = counted->items->element = element;
    element->is_item = true;
    include_part(counted->items, element);
}

type *dynamic_array_of(checker *c, type *element) {
    return canonical_array(c, new_counted(c, POINTER_ARRAY, element, (span){0, 0}));
}

/* Its elements may be of the type that is being defined. */
type *check_dynamic_array(checker *c, const type_node *node) {
    const type_node *element = node->element;
    if (element->kind == TYPE_NODE_NAME && element->names->name == c->defining) {
        type *made = new_counted(c, POINTER_ARRAY, c->program->error_type, node->where);
        arrput(c->pending, ((pending_pointer){made, element->names}));
        return made;
    }
    type *held = check_type(c, element);
    if (held->holds_file || held->holds_unique) {
        report(c->job, element->where, "a dynamic array cannot hold files or unique pointers");
    }
    return dynamic_array_of(c, held);
}

static type *short_string_of(checker *c, int64_t capacity, span where) {
    type *made = new_type(c->job, TYPE_ARRAY, where);
    made->is_short_string = true;
    made->element = c->program->char_type;
    made->index = new_type(c->job, TYPE_INTEGER, where);
    made->index->host = c->program->integer_type;
    made->index->high = capacity;
    made->name = arena_format(&c->job->memory, "string[%" PRId64 "]", capacity);
    return canonical_array(c, made);
}

type *check_short_string(checker *c, const type_node *node) {
    expression *capacity = node->high;
    check_constant(c, capacity);
    bool fits = capacity->type->kind == TYPE_INTEGER && capacity->integer >= 1 &&
                capacity->integer <= UINT8_MAX;
    if (!fits && capacity->kind != EXPRESSION_ERROR) {
        report(c->job, capacity->where,
               "a short string holds 1 to 255 characters; an ansistring holds any number");
    }
    return fits ? short_string_of(c, capacity->integer, node->where) : c->program->error_type;
}

type *check_open_array_type(checker *c, const type_node *node) {
    type *made = new_type(c->job, TYPE_CONFORMANT, node->where);
    made->is_open = true;
    made->index = c->program->integer_type;
    made->element =
        node->element != NULL ? check_type(c, node->element) : system_symbol(c, "tvarrec")->type;
    made->element->is_variant_record |= node->element == NULL;
    include_part(made, made->element);
    made->low_bound = hidden_variable(c, "Low", ROLE_BOUND, made->index, node->where);
    made->high_bound = hidden_variable(c, "High", ROLE_BOUND, made->index, node->where);
    made->low_bound->constant = make_ordinal(c, made->index, 0, node->where);
    return made;
}

type *declared_set_of(checker *c, type *member) {
    type *made = new_type(c->job, TYPE_SET, (span){0, 1});
    made->name = "set";
    made->packing = c->job->dialect->packing;
    made->element = member->kind == TYPE_INTEGER ? c->program->byte_type : member;
    return made;
}

static type *predeclare_as(checker *c, const char *text, type *made) {
    made->name = made->name != NULL ? made->name : text;
    declare(c, &(identifier){.name = intern(c->job, text)}, SYMBOL_TYPE, made);
    return made;
}

static type *new_integer(checker *c, int64_t low, int64_t high) {
    type *made = new_type(c->job, TYPE_INTEGER, (span){0, 0});
    made->host = c->program->integer_type;
    made->low = low;
    made->high = high;
    return made;
}

static void predeclare_integers(checker *c) {
    static const struct {
        const char *name;
        int64_t low, high;
    } sized[SIZED_INTEGERS - 1] = {
        {"byte", 0, UINT8_MAX},
        {"shortint", INT8_MIN, INT8_MAX},
        {"word", 0, UINT16_MAX},
        {"smallint", INT16_MIN, INT16_MAX},
        {"longint", INT32_MIN, INT32_MAX},
        {"longword", 0, UINT32_MAX},
    };
    program *whole = c->program;
    for (size_t i = 0; i < SIZED_INTEGERS - 1; i++) {
        whole->sized_integers[i] =
            predeclare_as(c, sized[i].name, new_integer(c, sized[i].low, sized[i].high));
    }
    whole->sized_integers[SIZED_INTEGERS - 1] = whole->integer_type;
    whole->byte_type = whole->sized_integers[0];
    whole->qword_type = predeclare_as(c, "qword", new_integer(c, INT64_MIN, INT64_MAX));
    whole->qword_type->is_unsigned = true;
    whole->literal_type = new_integer(c, INT64_MIN, INT64_MAX);
    whole->literal_type->name = "integer";
}

static type *predeclare_real(checker *c, const char *text, uint64_t bytes) {
    type *made = new_type(c->job, TYPE_REAL, (span){0, 0});
    made->real_bytes = bytes;
    return predeclare_as(c, text, made);
}

static type *predeclare_stored_real(checker *c, const char *text, real_format format) {
    type *made = predeclare_real(c, text, sizeof(long double));
    made->real_format = format;
    return made;
}

/* All are `boolean` in expressions, and differ only in how they are stored. */
static void predeclare_booleans(checker *c) {
    static const struct {
        const char *name;
        uint64_t bytes;
        bool is_c_boolean;
    } sized[] = {
        {"boolean16", 2, false}, {"boolean32", 4, false}, {"boolean64", 8, false},
        {"bytebool", 1, true},   {"wordbool", 2, true},   {"longbool", 4, true},
        {"qwordbool", 8, true},
    };
    for (size_t i = 0; i < sizeof sized / sizeof *sized; i++) {
        type *made = predeclare_as(c, sized[i].name, new_type(c->job, TYPE_BOOLEAN, (span){0, 0}));
        made->host = c->program->boolean_type;
        made->high = 1;
        made->least_bytes = sized[i].bytes;
        made->is_c_boolean = sized[i].is_c_boolean;
    }
}

/* These get their names from library/system/optional/wide.pas, so that naming one brings that in.
 */
static void predeclare_wide_types(checker *c) {
    type *character = c->program->wide_char_type = new_type(c->job, TYPE_ENUMERATION, (span){0, 0});
    character->name = "widechar";
    character->high = UINT16_MAX;
    character->is_wide_char = true;
    c->program->wide_string_type = new_counted(c, POINTER_STRING, character, (span){0, 0});
    c->program->wide_string_type->name = "unicodestring";
}

/* It is no canonical array, so that it can be told from `string[255]`. */
static void predeclare_open_string(checker *c) {
    type *made = new_type(c->job, TYPE_ARRAY, (span){0, 0});
    made->is_short_string = made->is_open_string = true;
    made->element = c->program->char_type;
    made->index = c->program->short_string_type->index;
    predeclare_as(c, "openstring", made);
}

static type *placeholder(checker *c, const char *description) {
    type *made = new_type(c->job, TYPE_RECORD, (span){0, 0});
    made->name = description;
    return made;
}

void predeclare_turbo_types(checker *c) {
    program *whole = c->program;
    predeclare_integers(c);
    whole->single_type = predeclare_real(c, "single", sizeof(float));
    whole->extended_type = predeclare_real(c, "extended", sizeof(long double));
    whole->comp_type = predeclare_stored_real(c, "comp", REAL_COMP);
    whole->currency_type = predeclare_stored_real(c, "currency", REAL_CURRENCY);
    predeclare_stored_real(c, "real48", REAL_SIX_BYTES);
    predeclare_booleans(c);
    whole->pointer_type = predeclare_as(c, "pointer", new_type(c->job, TYPE_POINTER, (span){0, 0}));
    whole->pointer_type->is_untyped = true;
    whole->short_string_type =
        predeclare_as(c, "Short", short_string_of(c, UINT8_MAX, (span){0, 0}));
    whole->short_string_type->name = "string";
    whole->long_string_type = new_counted(c, POINTER_STRING, whole->char_type, (span){0, 0});
    predeclare_as(c, "ansistring", whole->long_string_type);
    predeclare_as(c, "Long", whole->long_string_type);
    predeclare_wide_types(c);
    predeclare_open_string(c);
    whole->untyped_file_type = new_type(c->job, TYPE_FILE, (span){0, 0});
    whole->untyped_file_type->name = "file";
    predeclare_as(c, "File", whole->untyped_file_type);
    whole->untyped_file_type->is_untyped = true;
    whole->untyped_file_type->element = whole->byte_type;
    whole->untyped_type = placeholder(c, "untyped");
    whole->untyped_type->is_untyped = true;
    whole->list_type = placeholder(c, "a list in brackets");
    whole->any_text_type = placeholder(c, "anytext");
    whole->any_file_type = placeholder(c, "anyfile");
    whole->any_values_type = placeholder(c, "anyvalues");
}

/* An external routine can take any string, any file, or a list of values of any types. */
void declare_library_types(checker *c) {
    predeclare_as(c, "strata_widechar", c->program->wide_char_type);
    predeclare_as(c, "strata_widestring", c->program->wide_string_type);
    predeclare_as(c, "anytext", c->program->any_text_type);
    predeclare_as(c, "anyfile", c->program->any_file_type);
    predeclare_as(c, "anyvalues", c->program->any_values_type);
}
