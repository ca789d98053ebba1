/* The required routines, other than those on files. */
#include "pascal/check/checker.h"

static const char *const required_names[REQUIRED_COUNT] = {
    "abs",     "sqr",       "sin",     "cos",         "exp",      "ln",     "sqrt",     "arctan",
    "trunc",   "round",     "ord",     "chr",         "succ",     "pred",   "odd",      "eof",
    "eoln",    "rewrite",   "reset",   "get",         "put",      "page",   "read",     "readln",
    "write",   "writeln",   "new",     "dispose",     "pack",     "unpack", "collect",  "resume",
    "suspend", "low",       "high",    "liveobjects", "finished", "length", "sizeof",   "bitsizeof",
    "default", "copy",      "concat",  "assigned",    "addr",     "break",  "continue", "exit",
    "inc",     "dec",       "include", "exclude",     "str",      "val",    "writestr", "readstr",
    "assert",  "setlength", "insert",  "delete",
};

void declare_required(checker *c) {
    required end = c->strict ? REQUIRED_FIRST_ADDED : REQUIRED_FIRST_TURBO;
    for (required each = 0; each < (is_turbo(c->job) ? REQUIRED_COUNT : end); each++) {
        identifier id = {.name = intern(c->job, required_names[each])};
        declare(c, &id, SYMBOL_REQUIRED, c->program->error_type)->required = each;
    }
}

/* Null where the argument does not suit. */
static type *function_type(checker *c, required function, expression *argument) {
    const program *types = c->program;
    type *given = argument->type->host;
    switch (function) {
    case REQUIRED_ABS:
    case REQUIRED_SQR:
        return require_kind(c, argument, is_number(given), "a number") ? given : NULL;
    case REQUIRED_TRUNC:
    case REQUIRED_ROUND: {
        bool fits = c->strict ? given->kind == TYPE_REAL : is_number(given);
        return require_kind(c, argument, fits, "real") ? types->integer_type : NULL;
    }
    case REQUIRED_ORD:
    case REQUIRED_SUCC:
    case REQUIRED_PRED:
        if (require_ordinal_type(c, given, argument->where, "the argument") != given) {
            return NULL;
        }
        return function == REQUIRED_ORD ? types->integer_type : given;
    case REQUIRED_CHR:
    case REQUIRED_ODD:
        require_kind(c, argument, given->kind == TYPE_INTEGER, "integer");
        return function == REQUIRED_CHR ? types->char_type : types->boolean_type;
    default:
        require_kind(c, argument, is_number(given), "a number");
        return types->real_type;
    }
}

/* Where it differs from ISO Pascal's. */
static type *turbo_function_type(checker *c, required function, type *given, type *standard) {
    if (function == REQUIRED_ORD) {
        bool is_integer = given->kind == TYPE_INTEGER;
        if (given->is_c_boolean) {
            int64_t most = INT64_MAX >> (64 - 8 * given->least_bytes);
            return covering_type(c, -most - 1, most);
        }
        return is_integer ? given : covering_type(c, given->host->low, given->host->high);
    }
    if (standard->kind == TYPE_REAL && function >= REQUIRED_SIN) {
        bool keeps_type = function == REQUIRED_SQRT && given->kind == TYPE_REAL;
        return keeps_type ? floating_type(c->program, given) : c->program->extended_type;
    }
    if (standard->kind == TYPE_REAL) {
        return floating_type(c->program, standard);
    }
    return given->is_unsigned && standard == given->host ? given : standard;
}

static void check_function(checker *c, expression *node) {
    int errors = c->job->errors;
    if (check_argument_count(c, node, 1) && node->list != NULL) {
        check_expression(c, node->list);
        node->has_call = node->list->has_call;
        node->type = function_type(c, node->symbol->required, node->list);
    }
    if (node->type == NULL || node->list == NULL) {
        fail(c, node);
    } else if (is_turbo(c->job) && node->list->kind != EXPRESSION_ERROR) {
        node->type = turbo_function_type(c, node->symbol->required, node->list->type, node->type);
        if (errors == c->job->errors) {
            fold_function(c, node);
        }
    }
}

static void check_tags(checker *c, const type *object, expression *tags) {
    const variant_part *part = object->fields.part;
    FOR_EACH(tag, tags) {
        check_expression(c, tag);
        if (object->kind == TYPE_ERROR || tag->kind == EXPRESSION_ERROR) {
            return;
        }
        if (part == NULL) {
            report(c->job, tag->where, "%s has no variant part for this tag to choose from",
                   describe_type(c->job, object));
            return;
        }
        bool is_tag_constant =
            tag->kind == EXPRESSION_ORDINAL && are_compatible(part->tag_type, tag->type, true);
        const variant *chosen = is_tag_constant ? variant_for(part, tag->integer) : NULL;
        if (chosen == NULL && (c->strict || !is_tag_constant)) {
            report(c->job, tag->where, "'%s' is not a constant that selects a variant of %s",
                   spelling(c->job, tag->where), describe_type(c->job, object));
            return;
        }
        part = chosen != NULL ? chosen->fields.part : NULL;
    }
}

static void check_new_or_dispose(checker *c, expression *node) {
    expression *pointer = node->list;
    if (pointer == NULL) {
        check_argument_count(c, node, 1);
        return;
    }
    const type *given = check_expression(c, pointer);
    if (!require_kind(c, pointer, points_to_object(given), "a pointer variable")) {
        return;
    }
    check_tags(c, given->element, pointer->next);
    c->routine->changes_outside = true;
    if (node->symbol->required == REQUIRED_DISPOSE) {
        call_fact fact = {.disposed = given->element, .within = c->routine};
        arrput(c->calls, fact);
        given->element->is_disposed = c->routine->stores_pointer = true;
        note_move(c, pointer);
        note_store_behind(c, given->element);
    } else if (require_variable(c, pointer, "new")) {
        note_change(c, pointer);
        c->routine->allocates = true;
        c->routine->untyped |= UNTYPED_BESIDE_NEW;
    }
}

void check_new_value(checker *c, expression *node) {
    type *made = check_argument_count(c, node, 1) ? type_named_by(c, node->list) : NULL;
    if (made == NULL || !points_to_object(made) || made->pointer != POINTER_PLAIN) {
        report(c->job, node->where, "as a function, 'new' takes the name of a type of pointer");
        fail(c, node);
        return;
    }
    node->kind = EXPRESSION_REQUIRED;
    node->type = made;
    node->list = NULL;
    note_allocation(c, node);
    c->routine->changes_outside = true;
    c->routine->untyped |= UNTYPED_BESIDE_NEW;
}

static bool require_array(checker *c, expression *node, bool packed) {
    bool fits = is_array(node->type) && node->type->packed == packed;
    return require_kind(c, node, fits, packed ? "a packed array" : "an array that is not packed") &&
           require_variable(c, node, "pack or unpack");
}

/* pack(a, i, z) and unpack(z, a, i). */
static void check_transfer(checker *c, expression *node) {
    if (!check_argument_count(c, node, 3)) {
        return;
    }
    FOR_EACH(argument, node->list) {
        check_expression(c, argument);
    }
    bool packs = node->symbol->required == REQUIRED_PACK;
    expression *loose = packs ? node->list : node->list->next;
    expression *start = loose->next;
    expression *tight = packs ? start->next : node->list;
    if (!require_array(c, loose, false) || !require_array(c, tight, true)) {
        return;
    }
    require_kind(c, start, are_compatible(loose->type->index, start->type, true),
                 describe_type(c->job, loose->type->index->host));
    if (loose->type->element != tight->type->element || needs_drop(loose->type)) {
        report(c->job, tight->where, "both arrays need the same element type, which can be copied");
    }
    note_change(c, packs ? tight : loose);
}

void check_required(checker *c, expression *node) {
    required called = node->symbol->required;
    node->kind = EXPRESSION_REQUIRED;
    if (called < REQUIRED_EOF) {
        check_function(c, node);
    } else if (called < REQUIRED_NEW) {
        check_file_routine(c, node);
    } else if (called < REQUIRED_PACK) {
        check_new_or_dispose(c, node);
    } else if (called >= REQUIRED_BREAK) {
        check_turbo_procedure(c, node);
    } else if (called >= REQUIRED_FIRST_TURBO ||
               (is_turbo(c->job) && (called == REQUIRED_LOW || called == REQUIRED_HIGH))) {
        check_turbo_function(c, node);
    } else if (called >= REQUIRED_FIRST_ADDED) {
        check_added_routine(c, node);
    } else {
        check_transfer(c, node);
    }
}
