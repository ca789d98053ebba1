/* The syntax tree. check/ turns it into the typed tree in place: it fills the fields marked
 * "checked", and rewrites each name as the thing that it means. Lists are linked through `next`. */
#ifndef PASCAL_SYNTAX_TREE_H
#define PASCAL_SYNTAX_TREE_H

#include "pascal/syntax/token.h"

typedef struct identifier {
    struct identifier *next;
    name *name;
    span where;
} identifier;

typedef enum expression_kind {
    EXPRESSION_ERROR,
    EXPRESSION_ORDINAL,     /* integer: a constant of any ordinal type */
    EXPRESSION_REAL,        /* real */
    EXPRESSION_STRING,      /* string, and its length in integer */
    EXPRESSION_NIL,         /* */
    EXPRESSION_NAME,        /* identifier; never left by check/ */
    EXPRESSION_INDEX,       /* left[right] */
    EXPRESSION_FIELD,       /* left.identifier; checked: field */
    EXPRESSION_TARGET,      /* left^ */
    EXPRESSION_CALL,        /* identifier(list), or the closure left(list); checked: symbol */
    EXPRESSION_UNARY,       /* operation left */
    EXPRESSION_BINARY,      /* left operation right */
    EXPRESSION_PARENTHESES, /* (left) */
    EXPRESSION_SET,         /* [list] */
    EXPRESSION_RANGE,       /* left..right, in a set */
    EXPRESSION_FORMAT,      /* left:right:digits, in a call */
    EXPRESSION_CLOSURE,     /* @identifier; checked: symbol */
    EXPRESSION_SPAWN,       /* spawn left, a call; checked: symbol, the routine that starts it */

    /* Made by check/. */
    EXPRESSION_VARIABLE,    /* symbol */
    EXPRESSION_BUFFER,      /* left^, of a file */
    EXPRESSION_WITH_RECORD, /* the record that `with` opened */
    EXPRESSION_ROUTINE,     /* symbol, as an argument: a routine or a thunk */
    EXPRESSION_REQUIRED,    /* symbol(list); left is the file, where there is one */
} expression_kind;

typedef struct expression {
    struct expression *next;
    expression_kind kind;
    token_kind operation;
    span where;
    struct expression *left, *right, *list, *digits;
    identifier identifier;
    union {
        int64_t integer;
        double real;
    };
    const char *string;

    /* Checked. */
    struct type *type;
    struct symbol *symbol;
    struct field *field;
    struct statement *with;
    bool has_call; /* evaluating it runs one of the program's routines, or allocates */
} expression;

typedef struct case_arm {
    struct case_arm *next;
    expression *constants;
    struct statement *body;
} case_arm;

typedef enum statement_kind {
    STATEMENT_EMPTY,
    STATEMENT_ASSIGN,   /* target := value */
    STATEMENT_CALL,     /* value */
    STATEMENT_GOTO,     /* goto value */
    STATEMENT_COMPOUND, /* begin body end */
    STATEMENT_IF,       /* if value then body else otherwise */
    STATEMENT_CASE,     /* case value of arms */
    STATEMENT_WHILE,    /* while value do body */
    STATEMENT_REPEAT,   /* repeat body until value */
    STATEMENT_FOR,      /* for target := value to limit do body */
    STATEMENT_WITH,     /* with target do body; one statement for each record listed */
    STATEMENT_DECLARE,  /* declare parts body */
} statement_kind;

typedef struct statement {
    struct statement *next;
    statement_kind kind;
    span where;        /* its first token */
    expression *label; /* the number before it */
    expression *target, *value, *limit;
    struct statement *body, *otherwise;
    case_arm *arms;
    struct part *parts;
    bool downward;

    /* Checked. */
    struct label *own_label, *destination;
    int first_call, end_call; /* the calls within it, by their numbers in the routine */
    int statements;           /* how many it holds, itself included */
    bool holds_label, holds_loop;
    struct visible_name *newest_name;

    /* Checked, of a `with` or a `declare`. */
    struct routine *owner;
    struct routine *separate;     /* the routine that a separate block has become */
    struct statement *enclosing;  /* the `with` or `declare` around it */
    struct statement *next_block; /* among those of its owner that have variables */
    struct symbol *variables;     /* a `with` has one if a thunk or a block uses its record */
    struct open_scope *opened;    /* plan/ */
    uint64_t shared_end;          /* plan/: of its variables, in the space that blocks share */
} statement;

/* identifiers ":" type, in a record or under `var`. */
typedef struct declaration {
    struct declaration *next;
    identifier *names;
    struct type_node *type;
    expression *value;    /* of a constant */
    identifier *absolute; /* the variable that these lie over */
} declaration;

typedef struct variant_node {
    struct variant_node *next;
    expression *constants;
    struct fields_node *fields;
} variant_node;

typedef struct fields_node {
    declaration *fixed;
    identifier *tag;      /* null for a variant part with no tag field */
    identifier *tag_type; /* null for no variant part */
    variant_node *variants;
} fields_node;

typedef enum type_node_kind {
    TYPE_NODE_ERROR,
    TYPE_NODE_NAME,        /* names */
    TYPE_NODE_ENUMERATION, /* (names) */
    TYPE_NODE_SUBRANGE,    /* low..high */
    TYPE_NODE_ARRAY,       /* array [index] of element; one node for each index */
    TYPE_NODE_CONFORMANT,  /* array [names..names: index] of element */
    TYPE_NODE_RECORD,      /* record fields end */
    TYPE_NODE_SET,         /* set of element */
    TYPE_NODE_FILE,        /* file of element */
    TYPE_NODE_POINTER,     /* ^names */
    TYPE_NODE_CLOSURE,     /* reference to heading */
} type_node_kind;

/* A closure or a task is held as a pointer is, but has no `^`. */
typedef enum pointer_kind {
    POINTER_PLAIN,
    POINTER_WEAK,
    POINTER_UNIQUE,
    POINTER_CLOSURE,
    POINTER_TASK,
} pointer_kind;

typedef struct type_node {
    type_node_kind kind;
    span where;
    bool packed;
    identifier *names;
    expression *low, *high;
    struct type_node *index, *element;
    fields_node *fields;
    pointer_kind pointer;
    struct routine_node *heading;
} type_node;

typedef enum parameter_mark { MARK_NONE, MARK_VAR, MARK_REF, MARK_INOUT, MARK_NAME } parameter_mark;

typedef struct parameter_node {
    struct parameter_node *next;
    parameter_mark mark;
    identifier *names;
    type_node *type;
    struct routine_node *heading; /* of a procedure or function parameter */
} parameter_node;

typedef enum part_kind {
    PART_LABEL,
    PART_CONST,
    PART_TYPE,
    PART_VAR,
    PART_OWN,
    PART_ROUTINE
} part_kind;

/* One `label`, `const`, `type`, `var` or `own` section, or one routine. */
typedef struct part {
    struct part *next;
    part_kind kind;
    expression *labels;
    declaration *declarations;
    struct routine_node *routine;
} part;

/* A procedure, a function or the program. */
typedef struct routine_node {
    token_kind kind; /* its first word */
    identifier identifier;
    parameter_node *parameters;
    identifier *files; /* the program's parameters */
    type_node *result;
    bool is_forward;
    part *parts;
    statement *body;
    span end; /* the last `end` */
} routine_node;

/* The first pass. Returns whether the tree is whole enough to check. */
bool parse_program(unit *job);

#endif
