/* Code is a tree outside the heap. `read_form` builds it, `resolve` gives each node its meaning and
 * each variable its place, and `run` evaluates it. */
#ifndef LISP_CODE_H
#define LISP_CODE_H

#include "machine.h"

typedef enum {
    /* As read. */
    LITERAL,
    NAME,
    LIST,
    /* As resolved; a LITERAL stays one. The first child of a form is no longer its keyword. */
    VARIABLE,
    ASSIGNMENT,
    DEFINITION,
    CLOSURE,
    IF,
    AND,
    OR,
    SEQUENCE,
    CALL,
} node_kind;

typedef struct node {
    node_kind kind;
    size_t line;
    struct node *first; /* child */
    struct node *next;  /* sibling */
    size_t count;       /* of children */

    value *literal; /* a root */
    symbol *name;
    bool is_local;
    size_t hops, index; /* along access links, then among that record's variables */
    struct lambda *lambda;
} node;

/* Every call has a record on the control stack. If a closure can reach its variables, they move on
 * entry to a second record, on the heap:
 *
 *   stack: | procedure | heap record | strata_frame | variables, or only the arguments |
 *   heap:                            | strata_frame | variables |                      */
typedef struct {
    value procedure;
    value heap_record;
    strata_frame frame;
} activation;

typedef struct {
    strata_frame_shape shape;
    strata_gc_layout layout;
    strata_gc_part variables;
} record_plan;

typedef struct lambda {
    const char *name;
    const node *body;
    struct lambda *outer;
    size_t parameters;
    size_t variables; /* the parameters, and those of every `let` and inner `define` */
    bool is_captured;
    record_plan on_stack, on_heap;
    strata_gc_type heap_type;
} lambda;

static inline value *variables_of(strata_frame *frame) {
    return (value *)(frame + 1);
}

node *new_node(node_kind kind);

/* A node whose value is `any`, which it keeps alive. */
node *new_literal(value any);

/* NULL at the end of the input. */
node *read_form(FILE *input, size_t *line);

/* Makes a top-level form the body of a lambda without parameters. */
const lambda *resolve(node *form);

void run(const lambda *top_level, value *result);

#endif
