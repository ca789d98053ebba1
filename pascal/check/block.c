/* A block, of a routine or after `declare`: its declarations in order, then its statements. */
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

static void check_absolute(checker *c, symbol *variable, const identifier *id) {
    symbol *under = look_up(c, id);
    if (under->kind != SYMBOL_VARIABLE) {
        report_misuse(c, id, under, "a variable");
        return;
    }
    const type *one = variable->type;
    const type *other = under->type;
    if (under == variable || is_alias(under) || is_bound(under) || under->role == ROLE_ROUTINE) {
        report(c->job, id->where, "'%s' has no storage of its own for '%s' to share",
               spelling(c->job, id->where), spelling(c->job, variable->identifier.where));
    } else if (one->holds_pointer || one->holds_file || one->kind == TYPE_CONFORMANT ||
               other->holds_pointer || other->holds_file || other->kind == TYPE_CONFORMANT) {
        report(c->job, id->where,
               "'absolute' needs two variables of fixed size that hold no pointers or files");
    } else {
        variable->overlays = under->overlays != NULL ? under->overlays : under;
        variable->overlays->is_overlaid = variable->overlays->is_changed = true;
        c->program->has_absolute = true;
        become_variable(c, &(expression){.where = id->where}, variable);
    }
}

static symbol **check_variables(checker *c, const part *section, bool may_vary, symbol **link) {
    FOR_EACH(each, section->declarations) {
        type *of = each->type->kind == TYPE_NODE_ARRAY
                       ? check_array(c, each->type, may_vary && section->kind == PART_VAR)
                       : check_type(c, each->type);
        FOR_EACH(id, each->names) {
            symbol *variable = *link = declare(c, id, SYMBOL_VARIABLE, of);
            variable->role = section->kind == PART_OWN ? ROLE_OWN : ROLE_DECLARED;
            variable->starts_section = id == each->names;
            if (each->absolute != NULL) {
                check_absolute(c, variable, each->absolute);
            }
            link = &variable->next;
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

static void check_parts(checker *c, const part *parts, bool may_vary, symbol **next_variable) {
    FOR_EACH(each, parts) {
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
        case PART_OWN:
            next_variable = check_variables(c, each, may_vary, next_variable);
            break;
        case PART_ROUTINE:
            check_routine(c, each->routine);
            break;
        }
    }
}

void check_block(checker *c, const routine_node *node) {
    c->routine->body = node->body;
    c->routine->end = node->end;
    check_parts(c, node->parts, c->routine->parent != NULL, &c->routine->variables);
    check_promises_kept(c);
    check_program_files(c, node);
    check_body(c, node->body);
    finish_labels(c);
}

void add_block(statement *node) {
    routine *owner = node->owner;
    *(owner->last_block != NULL ? &owner->last_block->next_block : &owner->blocks) = node;
    owner->last_block = node;
}

/* A separate block is a routine with no parameters, called where it stands. */
static symbol **enter_separate_block(checker *c, statement *node) {
    routine *block = node->separate = enter_made_routine(c, ROUTINE_BLOCK, node->where);
    block->body = node->body;
    block->symbol->type->element = c->program->integer_type;
    block->result = hidden_variable(c, "Exit", ROLE_RESULT, c->program->integer_type, node->where);
    return &block->variables;
}

void check_declare(checker *c, statement *node) {
    scope outer = open_scope(c);
    symbol **variables = &node->variables;
    if (c->job->options->separate_blocks) {
        variables = enter_separate_block(c, node);
    } else {
        add_block(node);
    }
    check_parts(c, node->parts, true, variables);
    check_inner(c, node, node->body);
    c->routine = node->owner;
    if (node->separate != NULL) {
        note_call(c, c->routine->symbol, node->separate->symbol, node->where);
    }
    close_scope(c, outer);
}
