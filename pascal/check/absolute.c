/* `absolute`, which gives a variable the storage of another.
 *
 * Two whole variables that hold no pointers are overlaid by the plan. Otherwise the new name is
 * only an abbreviation: each use of it becomes the variable or the part that it lies over, seen as
 * its own type, and the rules for casts then keep the collectors safe. */
#include "pascal/check/checker.h"

static bool is_plain(const type *of) {
    return !of->holds_pointer && !of->holds_file && of->kind != TYPE_CONFORMANT;
}

static void overlay(checker *c, symbol *variable, symbol *under, span where) {
    bool is_borrowed = is_alias(under) && !(is_turbo(c->job) && under->role == ROLE_VAR);
    if (under == variable || is_borrowed || is_bound(under) || under->role == ROLE_ROUTINE) {
        report(c->job, where, "'%s' has no storage of its own for '%s' to share",
               spelling(c->job, where), spelling(c->job, variable->identifier.where));
    } else if (!is_plain(variable->type) || !is_plain(under->type)) {
        report(c->job, where,
               "'absolute' needs two variables of fixed size that hold no pointers or files");
    } else {
        variable->overlays = under->overlays != NULL ? under->overlays : under;
        variable->overlays->is_overlaid = variable->overlays->is_changed = true;
        c->program->has_absolute = true;
        become_variable(c, &(expression){.where = where}, variable);
    }
}

/* The bytes from the start of `part` to the end of its variable; 0 unless its place is fixed. */
static uint64_t bytes_from(checker *c, const expression *part) {
    if (part->kind == EXPRESSION_VARIABLE) {
        return part->type->kind == TYPE_CONFORMANT ? 0 : type_bytes(c->job, part->type);
    }
    bool is_selection = part->kind == EXPRESSION_FIELD || part->kind == EXPRESSION_INDEX;
    uint64_t available = is_selection || (part->kind == EXPRESSION_CAST && part->retypes)
                             ? bytes_from(c, part->left)
                             : 0;
    if (available == 0 || !is_selection) {
        return available;
    }
    type *whole = part->left->type;
    if (part->kind == EXPRESSION_FIELD) {
        return available - field_offset(c->job, whole, part->field);
    }
    int64_t index = part->right->integer;
    bool is_fixed = whole->kind == TYPE_ARRAY && part->right->kind == EXPRESSION_ORDINAL &&
                    index >= whole->index->low && index <= whole->index->high;
    return is_fixed
               ? available - (uint64_t)(index - whole->index->low) * type_bytes(c->job, part->type)
               : 0;
}

static void abbreviate(checker *c, symbol *variable, expression *under) {
    type *own = variable->type;
    if (check_expression(c, under)->kind == TYPE_ERROR || own->kind == TYPE_ERROR) {
        return;
    }
    bool is_same = is_same_type(own, under->type);
    uint64_t available =
        under->type == c->program->untyped_type && under->kind == EXPRESSION_VARIABLE
            ? UINT64_MAX
            : bytes_from(c, under);
    if (available == 0 || !is_variable(under) || under->symbol == variable) {
        report(c->job, under->where, "'absolute' needs a variable, or a fixed part of one");
    } else if (!is_same &&
               (needs_drop(own) || needs_drop(under->type) || own->kind == TYPE_CONFORMANT)) {
        report(c->job, under->where,
               "'absolute' cannot give another type to a long string, a dynamic array or a file");
    } else if (!is_same && type_bytes(c->job, own) > available) {
        report(c->job, under->where,
               "'%s' would reach past the end of the variable that it lies over",
               spelling(c->job, variable->identifier.where));
    } else {
        variable->identifier.abbreviates = under;
    }
}

void check_absolute(checker *c, symbol *variable, expression *under) {
    resolve_qualified(c, under);
    symbol *whole = under->kind == EXPRESSION_NAME ? look_up(c, &under->identifier) : NULL;
    if (whole != NULL && whole->kind == SYMBOL_ROUTINE && is_turbo(c->job) &&
        function_named(c, whole->identifier.name) != NULL) {
        whole = under->identifier.meaning = function_named(c, whole->identifier.name)->outcome;
    }
    if (whole != NULL && whole->kind != SYMBOL_VARIABLE) {
        report_misuse(c, &under->identifier, whole, "a variable");
    } else if (whole != NULL &&
               (!is_turbo(c->job) ||
                (is_plain(variable->type) && is_plain(whole->type) &&
                 whole->identifier.abbreviates == NULL && whole->external == NULL))) {
        overlay(c, variable, whole, under->where);
    } else if (is_turbo(c->job)) {
        abbreviate(c, variable, under);
    } else {
        report(c->job, under->where, "'absolute' needs a whole variable in ISO Pascal");
    }
}

static expression *copy_access(checker *c, const expression *access, span where) {
    expression *copy = detach(c, access);
    copy->where = where;
    if (access->kind == EXPRESSION_VARIABLE) {
        become_variable(c, copy, access->symbol);
    } else {
        copy->left = copy_access(c, access->left, where);
        c->routine->untyped |= access->kind == EXPRESSION_CAST ? UNTYPED_ACCESS : 0;
    }
    return copy;
}

void expand_abbreviation(checker *c, expression *node, const symbol *variable) {
    become(node, copy_access(c, variable->identifier.abbreviates, node->where));
    if (!is_same_type(variable->type, node->type)) {
        c->routine->untyped |= UNTYPED_ACCESS;
        if (variable->type->holds_pointer || node->type->holds_pointer) {
            c->routine->untyped |= UNTYPED_POINTERS;
        }
        wrap_in_cast(c, node, variable->type);
        node->retypes = true;
    }
}
