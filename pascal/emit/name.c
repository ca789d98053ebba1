/* The C names of variables, fields, routines and types. */
#include "pascal/emit/writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The words without an underscore that C, its compilers or the included headers give a meaning,
 * in order. */
// clang-format off
static const char *const claimed_words[] = {
    "alignas", "alignof", "asm", "auto", "bool", "break", "char", "constexpr", "continue",
    "default", "double", "enum", "extern", "false", "float", "i386", "inline", "int", "linux",
    "long", "nullptr", "offsetof", "register", "restrict", "return", "setjmp", "short", "signed",
    "sigsetjmp", "sizeof", "static", "struct", "switch", "true", "typedef", "typeof", "union",
    "unix", "unsigned", "void", "volatile",
};
// clang-format on

static int compare_words(const void *word, const void *entry) {
    return strcmp(word, *(const char *const *)entry);
}

static void put_local_name(writer *w, const char *text) {
    put(w, text);
    if (strchr(text, '_') != NULL ||
        bsearch(text, claimed_words, sizeof claimed_words / sizeof *claimed_words,
                sizeof *claimed_words, compare_words) != NULL) {
        put(w, "_V");
    }
}

void put_slot_name(writer *w, const slot *named) {
    const symbol *variable = named->symbol;
    if (variable == NULL && named->purpose == NULL) {
        print(w, "T%d", named->number);
        if (named->home == HOME_STATIC) {
            print(w, "_G%d", named->owner->number);
        }
    } else if (variable == NULL) {
        put(w, named->purpose);
    } else if (variable->role == ROLE_RESULT) {
        put(w, "Result");
    } else if (named->home == HOME_STATIC) {
        print(w, "%s_G%d_%d", variable->identifier.name->text, named->owner->number, named->number);
    } else if (is_bound(variable) || named->block != NULL) {
        print(w, "%s_B%d", variable->identifier.name->text, named->number);
    } else {
        put_local_name(w, variable->identifier.name->text);
    }
    if (variable != NULL && named->purpose != NULL) {
        put(w, named->purpose);
    }
}

void put_field_name(writer *w, const field *named) {
    if (named->identifier.name == NULL) {
        print(w, "Selector%d", named->selects->number);
    } else {
        put_local_name(w, named->identifier.name->text);
    }
}

/* An operator's name is its sign. */
static const char *routine_word(const routine *named) {
    const char *text = named->symbol->identifier.name->text;
    return isalpha((unsigned char)*text) || *text == '_' ? text : "Operator";
}

void put_routine_name(writer *w, const routine *named) {
    print(w, "%s_R%d", routine_word(named), named->number);
}

void put_record_type(writer *w, const routine *owner) {
    print(w, "%s_F%d", routine_word(owner), owner->number);
}

static const char *real_name(const type *real) {
    return real->real_format == REAL_SIX_BYTES  ? "pas_real48"
           : is_fixed_point(real)               ? "int64_t"
           : real->real_bytes == sizeof(float)  ? "float"
           : real->real_bytes == sizeof(double) ? "double"
                                                : "pas_extended";
}

bool puns_types(const writer *w) {
    return (w->job->program->untyped & UNTYPED_ACCESS) != 0;
}

void put_stored_type(writer *w, const type *named) {
    is_extended(named) ? put(w, "pas_stored_extended") : put_type(w, named);
}

void put_type(writer *w, const type *named) {
    if (is_simple(named) && w->is_unaligned) {
        put(w, puns_types(w) ? "Any_" : "Loose_");
    }
    switch (named->kind) {
    case TYPE_REAL:
        put(w, real_name(named));
        break;
    case TYPE_POINTER:
        put(w, "pas_pointer");
        break;
    case TYPE_FILE:
        put(w, "pas_file");
        break;
    case TYPE_ROUTINE:
        put(w, w->job->options->dynamic_scope ? "strata_thunk" : "strata_routine");
        break;
    case TYPE_CONFORMANT:
        put(w, "void");
        break;
    case TYPE_RUNTIME:
        put(w, named->name);
        break;
    case TYPE_SET:
    case TYPE_ARRAY:
    case TYPE_RECORD:
        put(w, named->is_short_string ? "string" : named->name != NULL ? named->name : "type");
        print(w, "_T%d", named->number);
        break;
    default:
        print(w, "%sint%" PRIu64 "_t", named->shape->representable.low == 0 ? "u" : "",
              named->shape->extent.size * 8);
    }
}

void put_declaration(writer *w, const slot *declared) {
    bool is_overlaid = declared->symbol != NULL && declared->symbol->is_overlaid;
    bool is_in_memory = declared->home != HOME_NATIVE || !is_simple(declared->type);
    if ((is_overlaid || (w->is_unaligned && is_in_memory)) && !declared->is_reference &&
        !declared->is_parameter && declared->type->kind != TYPE_RUNTIME) {
        print(w, "_Alignas(%" PRIu64 ") ", slot_extent(w->job, declared).alignment);
    }
    put_type(w, declared->type);
    put(w, declared->is_reference ? " *" : " ");
    put_slot_name(w, declared);
}
