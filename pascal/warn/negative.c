/* Which numbers of an ISO program may be negative: a sign analysis that ignores the order of
 * statements. Each assignment is an edge to its target from the places whose sign it passes on, and
 * what can be reached from NEGATIVE may be negative.
 *
 * A place is a variable, a field of all records of one type, or the type of an array or a pointer,
 * which stands for all its elements or targets. */
#include "pascal/warn/warn.h"

#include <stb/stb_ds.h>

typedef const void *place;

typedef struct place_entry {
    place key;
    place *successors;
    bool is_reached;
} place_entry;

typedef struct signs {
    place_entry *places;
    const expression **mods; /* each is also the place of its own left operand */
} signs;

static const char source_of_negatives;
#define NEGATIVE ((place)&source_of_negatives)

static place_entry *entry_of(signs *s, place of) {
    if (hmgeti(s->places, of) < 0) {
        hmputs(s->places, (place_entry){.key = of});
    }
    return hmgetp(s->places, of);
}

static void add_edge(signs *s, place from, place to) {
    place_entry *entry = entry_of(s, from);
    arrput(entry->successors, to);
}

static void join(signs *s, place one, place other) {
    add_edge(s, one, other);
    add_edge(s, other, one);
}

static place place_of(const expression *variable) {
    switch (variable->kind) {
    case EXPRESSION_VARIABLE:
        return is_bound(variable->symbol) || variable->symbol->role == ROLE_NAME ? NEGATIVE
                                                                                 : variable->symbol;
    case EXPRESSION_FIELD:
        return variable->field;
    case EXPRESSION_INDEX:
    case EXPRESSION_TARGET:
        return variable->left->type;
    default:
        return NEGATIVE;
    }
}

/* The argument whose sign the result of a required function has, or null if there is none. */
static const expression *deciding_argument(const expression *call, bool *may_be_negative) {
    switch (call->symbol->required) {
    case REQUIRED_ABS:
    case REQUIRED_SQR:
    case REQUIRED_SQRT:
    case REQUIRED_EXP:
        return NULL;
    case REQUIRED_ORD:
    case REQUIRED_SUCC:
    case REQUIRED_TRUNC:
    case REQUIRED_ROUND:
        return call->list;
    default:
        *may_be_negative = true;
        return NULL;
    }
}

/* Adds the edges that say when `value` makes `target` negative. */
static void flow(signs *s, const expression *value, place target) {
    if (value == NULL || !is_number(value->type) ||
        (value->type->kind == TYPE_INTEGER && value->type->low >= 0)) {
        return;
    }
    bool may_be_negative = false;
    switch (value->kind) {
    case EXPRESSION_ORDINAL:
        may_be_negative = value->integer < 0;
        break;
    case EXPRESSION_REAL:
        may_be_negative = value->real < 0;
        break;
    case EXPRESSION_PARENTHESES:
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        may_be_negative = value->kind != EXPRESSION_PARENTHESES && value->operation == TOKEN_MINUS;
        if (value->kind != EXPRESSION_BINARY || value->operation != TOKEN_MOD) {
            flow(s, value->left, target);
            flow(s, value->right, target);
        }
        break;
    case EXPRESSION_REQUIRED:
        flow(s, deciding_argument(value, &may_be_negative), target);
        break;
    case EXPRESSION_CALL:
        add_edge(s, value->symbol->routine != NULL ? value->symbol->routine->outcome : NEGATIVE,
                 target);
        break;
    default:
        add_edge(s, place_of(value), target);
    }
    if (may_be_negative) {
        add_edge(s, NEGATIVE, target);
    }
}

static void pass_arguments(signs *s, const expression *call) {
    const expression *actual = written_arguments(call);
    FOR_EACH(formal, written_parameters(call->symbol->type)) {
        const type *given = actual->type;
        for (const type *schema = formal->type; schema->kind == TYPE_CONFORMANT && is_array(given);
             schema = schema->element, given = given->element) {
            join(s, schema, given);
        }
        if (is_number(formal->type)) {
            flow(s, actual, formal);
        }
        if (is_number(formal->type) && formal->role != ROLE_VALUE && is_variable(actual)) {
            add_edge(s, call->symbol->routine != NULL ? formal : NEGATIVE, place_of(actual));
        }
        actual = actual->next;
    }
}

static void visit_expression(void *context, const expression *node) {
    signs *s = context;
    if (node->kind == EXPRESSION_BINARY && node->operation == TOKEN_MOD) {
        arrput(s->mods, node);
        flow(s, node->left, node);
    } else if (node->kind == EXPRESSION_CALL) {
        pass_arguments(s, node);
    } else if (node->kind == EXPRESSION_REQUIRED && (node->symbol->required == REQUIRED_READ ||
                                                     node->symbol->required == REQUIRED_READLN)) {
        FOR_EACH(item, node->list) {
            add_edge(s, NEGATIVE, place_of(item));
        }
    }
}

static void visit_statement(void *context, const statement *node, const statement *parent) {
    (void)parent;
    if (node->kind == STATEMENT_ASSIGN || node->kind == STATEMENT_FOR) {
        flow(context, node->downward ? node->limit : node->value, place_of(node->target));
    }
}

static void reach_from(signs *s, place start) {
    place *pending = NULL;
    arrput(pending, start);
    while (arrlen(pending) > 0) {
        place_entry *entry = entry_of(s, arrpop(pending));
        for (size_t i = 0; !entry->is_reached && i < arrlenu(entry->successors); i++) {
            arrput(pending, entry->successors[i]);
        }
        entry->is_reached = true;
    }
    arrfree(pending);
}

const expression *first_negative_mod(const compilation *job) {
    signs s = {0};
    walk_program(job, &(tree_visitor){visit_statement, visit_expression, &s});
    FOR_EACH(each, job->program->routines) {
        FOR_EACH(formal, each->is_passed ? each->symbol->type->parameters : NULL) {
            add_edge(&s, NEGATIVE, formal); /* its callers are not known */
        }
    }
    reach_from(&s, NEGATIVE);
    const expression *first = NULL;
    for (size_t i = 0; i < arrlenu(s.mods); i++) {
        if (entry_of(&s, s.mods[i])->is_reached &&
            (first == NULL || s.mods[i]->where.start < first->where.start)) {
            first = s.mods[i];
        }
    }
    for (size_t i = 0; i < hmlenu(s.places); i++) {
        arrfree(s.places[i].successors);
    }
    hmfree(s.places);
    arrfree(s.mods);
    return first;
}
