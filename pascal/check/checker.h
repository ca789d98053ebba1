/* The checker's state, and what its files share. */
#ifndef PASCAL_CHECK_CHECKER_H
#define PASCAL_CHECK_CHECKER_H

#include "pascal/check/visible.h"

#include <stb/stb_ds.h>

typedef struct scope {
    int opened; /* the clock's time then, which also names the scope */
    size_t first_symbol;
} scope;

typedef struct field_key {
    const type *record;
    const name *name;
} field_key;

typedef struct field_entry {
    field_key key;
    field *value;
} field_entry;

typedef struct string_entry {
    int64_t key;
    type *value;
} string_entry;

/* The values that a case statement or a variant part has listed so far. */
typedef struct value_entry {
    int64_t key;
} value_entry;

typedef struct pending_pointer {
    type *pointer;
    const identifier *domain;
} pending_pointer;

typedef struct checker {
    unit *job;
    program *program;
    bool strict;
    routine *routine, *last_routine;
    bool is_spawned; /* the routine whose heading is being checked */

    int clock; /* ticks at each scope and statement */
    scope scope;
    visible_name *newest_name;
    symbol **visible;     /* every declaration in scope, outermost first */
    statement **withs;    /* the open `with` statements, outermost first */
    statement *enclosing; /* the innermost open `with` or `declare` */
    field_entry *fields;
    string_entry *string_types; /* by length */
    call_fact *calls;
    symbol **closure_callees; /* one for each distinct signature */
    symbol *spawner;          /* the caller of every task */

    const name *defining; /* the type being defined, while in a `type` section */
    pending_pointer *pending;
    const identifier **type_uses; /* the names used since the outermost record began */
    int open_records;
} checker;

/* scope.c */
scope open_scope(checker *c);
void close_scope(checker *c, scope outer);
symbol *declare(checker *c, const identifier *id, symbol_kind kind, type *of);
void bind(checker *c, symbol *declared);
/* Never null: an unknown name is reported once and then means SYMBOL_UNKNOWN. */
symbol *look_up(checker *c, const identifier *id);
const char *describe_symbol(const symbol *meaning);
void report_misuse(checker *c, const identifier *id, const symbol *meaning, const char *wanted);

/* suggest.c: text to end a message with; empty where nothing is close. */
const char *suggest_name(checker *c, const name *typed);
const char *suggest_field(checker *c, const type *record, const name *typed);

/* constant.c */
void check_constant(checker *c, expression *node);
void check_literal(checker *c, expression *node);
bool is_constant_expression(checker *c, const expression *node);
void become_constant(expression *node, const expression *constant);
void check_case_constants(checker *c, expression *list, const type *selector, value_entry **seen);

/* denoter.c, array.c, record.c */
type *check_type(checker *c, const type_node *node);
type *check_type_name(checker *c, const identifier *id);
type *require_ordinal_type(checker *c, type *found, span where, const char *role);
type *check_array(checker *c, const type_node *node, bool may_vary);
void resolve_pointers(checker *c);
type *check_record(checker *c, const type_node *node);
field *find_field(checker *c, const type *record, const name *wanted);

/* routine.c, block.c */
routine *new_routine(checker *c, symbol *named);
/* A routine that the compiler makes inside the current one, which it then becomes. */
routine *enter_made_routine(checker *c, routine_kind kind, span where);
symbol *hidden_variable(checker *c, const char *text, variable_role role, type *of, span where);
void check_heading(checker *c, const routine_node *node, type *signature);
void check_routine(checker *c, const routine_node *node);
void check_declare(checker *c, statement *node);
void add_block(statement *node);
void check_block(checker *c, const routine_node *node);
void check_program_files(checker *c, const routine_node *node);

/* label.c */
label *declare_label(checker *c, const expression *number);
void place_label(checker *c, statement *node, const region *reach, bool is_outermost);
void check_goto(checker *c, statement *node);
void finish_labels(checker *c);

/* expression.c, variable.c, use.c, operator.c */
type *check_expression(checker *c, expression *node);
type *fail(checker *c, expression *node);
void check_assignable(checker *c, const type *target, expression *value, const char *purpose);
bool require_kind(checker *c, expression *node, bool fits, const char *wanted);
bool is_opened_field(checker *c, const name *wanted);
void check_name(checker *c, expression *node);
void check_selection(checker *c, expression *node);
void become_variable(checker *c, expression *node, symbol *variable);
bool require_variable(checker *c, expression *node, const char *purpose);
bool is_in_packed(const expression *node);
void note_change(checker *c, const expression *variable);
/* Taking the value of a unique variable leaves nil in it. */
void note_move(checker *c, const expression *source);
/* For an argument that the callee may change; unlike a var argument, it may control a loop. */
void note_exposure(checker *c, const expression *variable);
void check_unary(checker *c, expression *node);
void check_binary(checker *c, expression *node);
type *set_value_type(checker *c, type *member);

/* closure.c */
type *check_closure_type(checker *c, const type_node *node);
void check_closure(checker *c, expression *node);
void check_spawn(checker *c, expression *node);

/* call_graph.c */
void note_call(checker *c, symbol *caller, symbol *callee, span where);
/* Notes that calling `holder` may call `passed`. */
void note_passing(checker *c, symbol *holder, symbol *passed, span where);

/* call.c, argument.c, required.c, required_file.c, required_added.c */
void check_arguments(checker *c, expression *call);
void check_added_routine(checker *c, expression *node);
void check_call(checker *c, expression *node, bool wants_result);
void declare_required(checker *c);
void check_required(checker *c, expression *node);
void check_file_routine(checker *c, expression *node);
bool check_argument_count(checker *c, expression *call, int wanted);

/* statement.c */
void check_body(checker *c, statement *body);
void check_inner(checker *c, statement *outer, statement *inner);

#endif
