/* A block: its declarations in order, then its statements. */
#include "pascal/check/checker.h"

static void check_labels(checker *c, const part *section) {
    FOR_EACH(number, section->labels) {
        label *declared = declare_label(c, number);
        declared->next = c->routine->labels;
        c->routine->labels = declared;
    }
}

static void check_constants(checker *c, const part *section) {
    FOR_EACH(each, section->declarations) {
        check_constant(c, each->value);
        declare(c, each->names, SYMBOL_CONSTANT, each->value->type)->constant = each->value;
    }
}

static void check_types(checker *c, const part *section) {
    FOR_EACH(each, section->declarations) {
        c->defining = each->names->name;
        type *defined = check_type(c, each->type);
        c->defining = NULL;
        if (defined->name == NULL) {
            defined->name = each->names->name->text;
        }
        declare(c, each->names, SYMBOL_TYPE, defined);
    }
    resolve_pointers(c);
}

static symbol **check_variables(checker *c, const part *section, symbol **link) {
    FOR_EACH(each, section->declarations) {
        type *of = check_type(c, each->type);
        FOR_EACH(id, each->names) {
            *link = declare(c, id, SYMBOL_VARIABLE, of);
            link = &(*link)->next;
        }
    }
    return link;
}

static void check_promises_kept(checker *c) {
    for (size_t i = c->scope.first_symbol; i < arrlenu(c->visible); i++) {
        const symbol *each = c->visible[i];
        if (each->kind == SYMBOL_ROUTINE && each->routine->body == NULL) {
            report(c->job, each->identifier.where, "'%s' is declared forward but has no body",
                   spelling(c->job, each->identifier.where));
        }
    }
}

void check_block(checker *c, const routine_node *node) {
    symbol **next_variable = &c->routine->variables;
    c->routine->body = node->body;
    c->routine->end = node->end;
    FOR_EACH(each, node->parts) {
        switch (each->kind) {
        case PART_LABEL:
            check_labels(c, each);
            break;
        case PART_CONST:
            check_constants(c, each);
            break;
        case PART_TYPE:
            check_types(c, each);
            break;
        case PART_VAR:
            next_variable = check_variables(c, each, next_variable);
            break;
        case PART_ROUTINE:
            check_routine(c, each->routine);
            break;
        }
    }
    check_promises_kept(c);
    check_program_files(c, node);
    check_body(c, node->body);
    finish_labels(c);
}
