#include "pascal/check/dump.h"

#include "pascal/check/walk.h"

#include <inttypes.h>

typedef struct dumper {
    compilation *job;
    FILE *out;
} dumper;

static const char *const expression_words[] = {[EXPRESSION_ERROR] = "error",
                                               [EXPRESSION_ORDINAL] = "ordinal",
                                               [EXPRESSION_REAL] = "real",
                                               [EXPRESSION_STRING] = "string",
                                               [EXPRESSION_NIL] = "nil",
                                               [EXPRESSION_NAME] = "name",
                                               [EXPRESSION_INDEX] = "element",
                                               [EXPRESSION_FIELD] = "field",
                                               [EXPRESSION_TARGET] = "target",
                                               [EXPRESSION_CALL] = "call",
                                               [EXPRESSION_UNARY] = "unary",
                                               [EXPRESSION_BINARY] = "binary",
                                               [EXPRESSION_PARENTHESES] = "parentheses",
                                               [EXPRESSION_SET] = "set",
                                               [EXPRESSION_RANGE] = "range",
                                               [EXPRESSION_FORMAT] = "format",
                                               [EXPRESSION_CLOSURE] = "closure",
                                               [EXPRESSION_SPAWN] = "spawn",
                                               [EXPRESSION_ADDRESS] = "address",
                                               [EXPRESSION_LIST] = "list",
                                               [EXPRESSION_CAST] = "cast",
                                               [EXPRESSION_SLICE] = "slice",
                                               [EXPRESSION_EXTERNAL] = "external",
                                               [EXPRESSION_TEMPORARY] = "temporary",
                                               [EXPRESSION_VARIABLE] = "variable",
                                               [EXPRESSION_BUFFER] = "buffer",
                                               [EXPRESSION_WITH_RECORD] = "opened record",
                                               [EXPRESSION_ROUTINE] = "routine",
                                               [EXPRESSION_REQUIRED] = "required"};

static const char *const statement_words[] = {
    [STATEMENT_EMPTY] = "empty",    [STATEMENT_ASSIGN] = "assign",  [STATEMENT_CALL] = "do",
    [STATEMENT_GOTO] = "goto",      [STATEMENT_COMPOUND] = "begin", [STATEMENT_IF] = "if",
    [STATEMENT_CASE] = "case",      [STATEMENT_WHILE] = "while",    [STATEMENT_REPEAT] = "repeat",
    [STATEMENT_FOR] = "for",        [STATEMENT_FOR_IN] = "for in",  [STATEMENT_WITH] = "with",
    [STATEMENT_DECLARE] = "declare"};

static void start_node(const dumper *d, int depth, const char *word) {
    fprintf(d->out, "\n%*s%s", 2 * depth, "", word);
}

static void dump_name(const dumper *d, const identifier *named) {
    fprintf(d->out, " %s", named->name != NULL ? named->name->text : "with no name");
}

static void dump_type(const dumper *d, const type *of) {
    if (of != NULL) {
        fprintf(d->out, ": %s", describe_type(d->job, of));
    }
}

static void dump_detail(const dumper *d, const expression *node) {
    if (node->kind == EXPRESSION_ORDINAL) {
        fprintf(d->out, " %" PRId64, node->integer);
    } else if (node->kind == EXPRESSION_REAL) {
        fprintf(d->out, " %Lg", node->real);
    } else if (node->kind == EXPRESSION_STRING) {
        fprintf(d->out, " %s", spelling(d->job, node->where));
    } else if (node->kind == EXPRESSION_UNARY || node->kind == EXPRESSION_BINARY) {
        fprintf(d->out, " %s", token_spelling(node->operation));
    } else if (node->kind == EXPRESSION_FIELD) {
        dump_name(d, &node->field->identifier);
    } else if (node->symbol != NULL) {
        dump_name(d, &node->symbol->identifier);
    }
}

static void dump_expression(const dumper *d, const expression *node, int depth) {
    if (node == NULL) {
        return;
    }
    start_node(d, depth, expression_words[node->kind]);
    dump_detail(d, node);
    dump_type(d, node->type);
    if (has_operands(node)) {
        dump_expression(d, node->left, depth + 1);
        dump_expression(d, node->right, depth + 1);
        dump_expression(d, node->digits, depth + 1);
        FOR_EACH(item, node->list) {
            dump_expression(d, item, depth + 1);
        }
    }
}

static void dump_variables(const dumper *d, const char *word, const symbol *variables, int depth) {
    FOR_EACH(each, variables) {
        start_node(d, depth, word);
        dump_name(d, &each->identifier);
        dump_type(d, each->type);
    }
}

static void dump_statements(const dumper *d, const statement *first, int depth);

static void dump_parts(const dumper *d, const statement *node, int depth) {
    dump_variables(d, "variable", node->variables, depth);
    if (node->kind == STATEMENT_CALL) {
        expression call = *node->value;
        call.type = NULL; /* it gives no value here */
        dump_expression(d, &call, depth);
    } else if (node->kind != STATEMENT_COMPOUND) {
        dump_expression(d, node->target, depth);
        dump_expression(d, node->value, depth);
        dump_expression(d, node->limit, depth);
    }
    dump_statements(d, node->body, depth);
    FOR_EACH(arm, node->arms) {
        start_node(d, depth, "arm");
        FOR_EACH(constant, arm->constants) {
            dump_expression(d, constant, depth + 1);
        }
        dump_statements(d, arm->body, depth + 1);
    }
    if (node->otherwise != NULL) {
        start_node(d, depth, "else");
        dump_statements(d, node->otherwise, depth + 1);
    }
}

static void dump_statements(const dumper *d, const statement *first, int depth) {
    FOR_EACH(node, first) {
        if (node->own_label != NULL) {
            start_node(d, depth, "label");
            fprintf(d->out, " %d", node->own_label->number);
        }
        if (node->kind == STATEMENT_GOTO) {
            start_node(d, depth, "goto");
            fprintf(d->out, " %d", node->destination->number);
        } else if (node->kind != STATEMENT_EMPTY) {
            start_node(d, depth, node->downward ? "for downwards" : statement_words[node->kind]);
            dump_parts(d, node, depth + 1);
        }
    }
}

void dump_tree(compilation *job, FILE *out) {
    const dumper d = {job, out};
    FOR_EACH(each, job->program->routines) {
        if (!each->module->is_library) {
            fputs(each->parent == NULL ? "program" : "\nroutine", out);
            dump_name(&d, &each->symbol->identifier);
            dump_type(&d, each->symbol->type->element);
            dump_variables(&d, "parameter", each->symbol->type->parameters, 1);
            dump_variables(&d, "variable", each->variables, 1);
            dump_statements(&d, each->body, 1);
            dump_expression(&d, each->expression, 1);
            fputc('\n', out);
        }
    }
}
