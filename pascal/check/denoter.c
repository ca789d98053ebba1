/* Type denoters, other than arrays, records and closures. */
#include "pascal/check/checker.h"

#include "pascal/base/limits.h"

#include <string.h>

static type *look_up_type(checker *c, const identifier *id) {
    const symbol *meaning = look_up(c, id);
    if (meaning->kind != SYMBOL_TYPE) {
        report_misuse(c, id, meaning, "a type");
        return c->program->error_type;
    }
    return meaning->type;
}

type *check_type_name(checker *c, const identifier *id) {
    bool has_outer_meaning = is_turbo(c->job) && meaning_of(id) != NULL;
    if (id->name == c->defining && !has_outer_meaning) {
        report(c->job, id->where, "the type '%s' cannot contain itself; use a pointer, '^%s'",
               spelling(c->job, id->where), spelling(c->job, id->where));
        return c->program->error_type;
    }
    return look_up_type(c, id);
}

type *require_ordinal_type(checker *c, type *found, span where, const char *role) {
    if (is_ordinal(found) || found->kind == TYPE_ERROR) {
        return found;
    }
    report(c->job, where, "%s must be an integer, char, boolean or enumeration, not %s", role,
           describe_type(c->job, found));
    return c->program->error_type;
}

/* The names in the order of their values, with a `?` for each value between them and the first name
 * for a value with several. Null if the values stray too far for that. */
static const char *list_value_names(checker *c, type *made, const type_node *node) {
    if (made->low < 0 || made->high > LIMIT_SET_VALUES + (int64_t)c->job->source->length) {
        return NULL;
    }
    size_t count = (size_t)made->high + 1;
    const identifier **named = arena_allocate(&c->job->memory, count * sizeof(identifier *));
    FOR_EACH(id, node->names) {
        int64_t value = id->name->meaning->constant->integer;
        made->has_synonyms |= named[value] != NULL;
        named[value] = named[value] != NULL ? named[value] : id;
    }
    char *names = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *text = named[i] != NULL ? named[i]->name->text : "?";
        size_t length = strlen(text);
        bool is_as_spelt = named[i] != NULL && is_turbo(c->job);
        memcpy(arraddnptr(names, length),
               is_as_spelt ? c->job->source->text + named[i]->where.start : text, length);
        arrput(names, ' ');
    }
    const char *kept = arena_copy(&c->job->memory, names, arrlenu(names));
    arrfree(names);
    return kept;
}

static int64_t next_enumerated(checker *c, expression *given, int64_t previous) {
    if (given->kind == EXPRESSION_ERROR) {
        return (int64_t)((uint64_t)previous + 1);
    }
    check_constant(c, given);
    return require_kind(c, given, is_ordinal(given->type), "integer") ? given->integer : 0;
}

static type *check_enumeration(checker *c, const type_node *node) {
    type *made = new_type(c->job, TYPE_ENUMERATION, node->where);
    made->is_being_listed = true;
    made->declared_in = c->job->dialect;
    made->least_bytes = node->packing.enumeration_bytes;
    int errors = c->job->errors;
    expression *given = node->low;
    int64_t value = -1;
    FOR_EACH(id, node->names) {
        value = next_enumerated(c, given, value);
        bool is_first = id == node->names;
        made->low = is_first || value < made->low ? value : made->low;
        made->high = is_first || value > made->high ? value : made->high;
        declare(c, id, SYMBOL_CONSTANT, made)->constant = make_ordinal(c, made, value, id->where);
        given = given->next;
    }
    made->is_being_listed = false;
    made->value_names = errors == c->job->errors ? list_value_names(c, made, node) : NULL;
    return made;
}

static type *check_subrange(checker *c, const type_node *node) {
    check_constant(c, node->low);
    check_constant(c, node->high);
    type *host = require_ordinal_type(c, node->low->type, node->where, "a subrange's bound")->host;
    if (host->kind == TYPE_ERROR || node->high->kind == EXPRESSION_ERROR ||
        !require_kind(c, node->high, node->high->type->host == host, describe_type(c->job, host))) {
        return c->program->error_type;
    }
    if (node->high->type->is_unsigned && node->high->integer < 0) {
        return node->high->type;
    }
    if (node->low->integer > node->high->integer) {
        report(c->job, node->where, "this subrange is empty: %s is greater than %s",
               describe_value(c->job, host, node->low->integer),
               describe_value(c->job, host, node->high->integer));
        return c->program->error_type;
    }
    type *made = new_type(c->job, host->kind, node->where);
    made->host = host;
    made->least_bytes = host->kind == TYPE_ENUMERATION ? node->packing.enumeration_bytes : 0;
    made->low = node->low->integer;
    made->high = node->high->integer;
    return made;
}

static type *new_container(checker *c, type_kind kind, const type_node *node, type *element) {
    type *made = new_type(c->job, kind, node->where);
    made->packed = node->packed;
    made->packing = node->packing;
    made->element = element;
    return made;
}

static type *check_set(checker *c, const type_node *node) {
    span where = node->element->where;
    type *base = require_ordinal_type(c, check_type(c, node->element), where, "a set's member");
    if ((uint64_t)base->high - (uint64_t)base->low >= LIMIT_SET_VALUES) {
        report(c->job, where,
               "a set can range over at most %d values; use a subrange such as 0..255",
               LIMIT_SET_VALUES);
        return c->program->error_type;
    }
    return base->kind == TYPE_ERROR ? base : new_container(c, TYPE_SET, node, base);
}

static type *check_file(checker *c, const type_node *node) {
    if (node->element == NULL) {
        return c->program->untyped_file_type;
    }
    type *element = check_type(c, node->element);
    if (needs_drop(element)) {
        report(c->job, node->element->where, "a file cannot hold %s",
               element->holds_file      ? "files"
               : element->holds_counted ? "long strings or dynamic arrays; use string[255]"
                                        : "unique pointers");
        return c->program->error_type;
    }
    return new_container(c, TYPE_FILE, node, element);
}

static void point_to(checker *c, type *pointer, const identifier *domain) {
    pointer->element = look_up_type(c, domain);
    if (is_counted(pointer)) {
        set_counted_element(pointer, pointer->element);
        canonical_array(c, pointer);
    }
    pointer->element->is_owned |= pointer->pointer == POINTER_UNIQUE;
    pointer->element->is_weakly_held |= pointer->pointer == POINTER_WEAK;
}

/* In a `type` section a pointer may name a type that is defined further down. */
static type *check_pointer(checker *c, const type_node *node) {
    type *made = new_container(c, TYPE_POINTER, node, c->program->error_type);
    made->pointer = node->pointer;
    made->holds_unique = node->pointer == POINTER_UNIQUE;
    c->program->has_unique |= node->pointer == POINTER_UNIQUE;
    c->program->has_weak |= node->pointer == POINTER_WEAK;
    if (c->defining == NULL) {
        point_to(c, made, node->names);
        return made;
    }
    pending_pointer later = {made, node->names};
    arrput(c->pending, later);
    if (c->open_records > 0) {
        arrput(c->type_uses, node->names);
    }
    return made;
}

void resolve_pointers(checker *c) {
    while (arrlen(c->pending) > 0) {
        pending_pointer next = arrpop(c->pending);
        point_to(c, next.pointer, next.domain);
    }
}

/* Only numbers and strings are told apart: an overload on any other such type is a duplicate. */
static type *distinct_copy(checker *c, type *original, span where) {
    if (!is_ordinal(original) && original->kind != TYPE_REAL && !is_any_string(original)) {
        return original;
    }
    type *made = new_type(c->job, original->kind, where);
    int number = made->number;
    *made = *original;
    made->number = number;
    made->name = NULL;

    made->original = original->original != NULL ? original->original : original;
    return made;
}

static type *check_denoter(checker *c, const type_node *node) {
    switch (node->kind) {
    case TYPE_NODE_NAME:
        if (node->unit != NULL) {
            node->names->meaning = qualified_meaning(c, node->unit, node->names);
        }
        return check_type_name(c, node->names);
    case TYPE_NODE_OPEN:
        return check_dynamic_array(c, node);
    case TYPE_NODE_STRING:
        return check_short_string(c, node);
    case TYPE_NODE_ENUMERATION:
        return check_enumeration(c, node);
    case TYPE_NODE_SUBRANGE:
        return check_subrange(c, node);
    case TYPE_NODE_ARRAY:
    case TYPE_NODE_CONFORMANT:
        return check_array(c, node, false);
    case TYPE_NODE_RECORD:
        return check_record(c, node);
    case TYPE_NODE_SET:
        return check_set(c, node);
    case TYPE_NODE_FILE:
        return check_file(c, node);
    case TYPE_NODE_POINTER:
        return check_pointer(c, node);
    case TYPE_NODE_CLOSURE:
        return check_closure_type(c, node);
    default:
        return c->program->error_type;
    }
}

type *check_type(checker *c, const type_node *node) {
    type *denoted = check_denoter(c, node);
    return node->is_distinct ? distinct_copy(c, denoted, node->where) : denoted;
}
