/* The names of variables, fields, routines and types. A local or a field keeps its Pascal name, for
 * a debugger's sake; any other gets a suffix that makes it unique. */
#include "pascal/lower/export/exporter.h"

#include <ctype.h>

static const char *variable_name(arena *memory, const slot *named) {
    const symbol *variable = named->symbol;
    const char *text = variable->role == ROLE_RESULT ? "Result" : variable->identifier.name->text;
    if (variable->role == ROLE_RESULT) {
        return text;
    }
    if (named->home == HOME_STATIC) {
        return arena_format(memory, "%s_G%d_%d", text, named->owner->number, named->number);
    }
    bool may_repeat = is_bound(variable) || named->block != NULL;
    return may_repeat ? arena_format(memory, "%s_B%d", text, named->number) : text;
}

const char *slot_name(exporter *x, const slot *named) {
    arena *memory = x->ir->memory;
    if (named->symbol != NULL) {
        const char *name = variable_name(memory, named);
        return named->purpose != NULL ? arena_format(memory, "%s%s", name, named->purpose) : name;
    }
    if (named->purpose != NULL) {
        return named->purpose;
    }
    return named->home == HOME_STATIC
               ? arena_format(memory, "T%d_G%d", named->number, named->owner->number)
               : arena_format(memory, "T%d", named->number);
}

const char *field_name(exporter *x, const field *named) {
    return named->identifier.name != NULL
               ? named->identifier.name->text
               : arena_format(x->ir->memory, "Selector%d", named->selects->number);
}

const char *type_name(exporter *x, const type *named) {
    const char *word = named->is_short_string ? "string"
                       : named->name != NULL  ? named->name
                                              : "type";
    return arena_format(x->ir->memory, "%s_T%d", word, named->number);
}

/* An operator's own name is its sign. */
const char *routine_name(exporter *x, const routine *named, char letter) {
    const char *text = named->symbol->identifier.name->text;
    bool is_word = isalpha((unsigned char)*text) || *text == '_';
    return arena_format(x->ir->memory, "%s_%c%d", is_word ? text : "Operator", letter,
                        named->number);
}
