/* What check/ leaves: the symbols that the typed tree points to, and facts about their use. */
#ifndef PASCAL_CHECK_CHECK_H
#define PASCAL_CHECK_CHECK_H

#include "pascal/check/type.h"

// clang-format off
typedef enum required {
    REQUIRED_ABS, REQUIRED_SQR, REQUIRED_SIN, REQUIRED_COS, REQUIRED_EXP, REQUIRED_LN,
    REQUIRED_SQRT, REQUIRED_ARCTAN, REQUIRED_TRUNC, REQUIRED_ROUND, REQUIRED_ORD, REQUIRED_CHR,
    REQUIRED_SUCC, REQUIRED_PRED, REQUIRED_ODD, REQUIRED_EOF, REQUIRED_EOLN,

    REQUIRED_REWRITE, REQUIRED_RESET, REQUIRED_GET, REQUIRED_PUT, REQUIRED_PAGE, REQUIRED_READ,
    REQUIRED_READLN, REQUIRED_WRITE, REQUIRED_WRITELN, REQUIRED_NEW, REQUIRED_DISPOSE,
    REQUIRED_PACK, REQUIRED_UNPACK,

    REQUIRED_COUNT,
    REQUIRED_FIRST_PROCEDURE = REQUIRED_REWRITE,
} required;
// clang-format on

typedef enum symbol_kind {
    SYMBOL_UNKNOWN, /* already reported */
    SYMBOL_LABEL,
    SYMBOL_CONSTANT,
    SYMBOL_TYPE,
    SYMBOL_VARIABLE,
    SYMBOL_ROUTINE,
    SYMBOL_REQUIRED,
} symbol_kind;

typedef enum variable_role {
    ROLE_DECLARED, /* under `var` */
    ROLE_VALUE,
    ROLE_VAR,
    ROLE_ROUTINE,
    ROLE_BOUND, /* of a conformant array */
    ROLE_RESULT,
} variable_role;

typedef struct symbol {
    struct symbol *next; /* among its routine's parameters, or its variables */
    symbol_kind kind;
    identifier identifier;
    type *type;
    struct routine *owner;

    expression *constant;
    struct routine *routine;
    struct label *label;
    required required;

    variable_role role;
    bool starts_section; /* of a parameter list */
    bool is_used_by_inner, is_changed, is_changed_by_inner;
    bool controls_loop; /* true while its `for` is being checked */
    int file_number;    /* its place among the heading's files, from 1 */
    struct slot *slot;  /* plan/ */

    /* While it is in scope. */
    struct symbol *hidden;
    int scope, last_use;
} symbol;

/* A run of statements, by the order in which they start. */
typedef struct region {
    int first, end;
} region;

typedef struct label {
    struct label *next;
    int number;
    span where;
    struct routine *owner;
    const region *reach; /* where a goto to it may stand; null until it is placed */
    bool is_outermost;
    statement *with; /* the innermost `with` around it */
    struct jump *jumps;
    bool is_nonlocal; /* an inner routine goes to it */
} label;

/* One call of a routine, of a routine parameter (both null), or of dispose. */
typedef struct call_fact {
    struct routine *callee;
    type *disposed;
} call_fact;

typedef struct routine {
    struct routine *next; /* the program first, and each routine before those inside it */
    struct routine *parent;
    int number;
    int depth; /* the program's is 1 */
    symbol *symbol;
    symbol *result;
    symbol *variables;
    label *labels;
    statement *body; /* null while it is only declared forward */
    span end;
    bool has_inner, is_passed;
    bool allocates;       /* calls new itself */
    bool changes_outside; /* may itself change a variable that is not its own */
    struct routine_plan *plan;
} routine;

typedef struct program {
    routine *routines;
    int routine_count, type_count;
    call_fact *calls; /* statements name ranges of these */
    symbol *input, *output;
    type *error_type, *integer_type, *real_type, *char_type, *boolean_type, *text_type, *nil_type;
} program;

type *new_type(unit *job, type_kind kind, span where);

/* The second pass. */
bool check_program(unit *job);

#endif
