/* One program unit while its declarations are read. */
#ifndef FORMATS_FORTRAN_UNIT_H
#define FORMATS_FORTRAN_UNIT_H

#include "formats/fortran/statements.h"

enum { LETTERS = 26, NO_BLOCK = -1 };

/* An expression's value. Only a declaration that needs it minds if it is not known. */
typedef struct fortran_value {
    bool is_known;  /* as an integer */
    int64_t number; /* also the length of a text */
    enum {
        FORTRAN_NO_OTHER,
        FORTRAN_SINGLE,
        FORTRAN_DOUBLE,
        FORTRAN_TEXT
    } other; /* what it is known as instead */
    double real;
} fortran_value;

typedef struct fortran_symbol {
    const char *key; /* its name */
    text_place place;
    fortran_type type; /* as declared */
    fortran_bounds *bounds;
    bool has_unknown_bounds;
    bool is_argument;
    bool is_procedure;
    bool is_constant;
    fortran_value value; /* of a constant */
    bool is_saved;
    ptrdiff_t block;
    text_place common_place;
} fortran_symbol;

typedef struct fortran_block {
    const char *key; /* its name */
    text_place place;
    size_t *members;
    bool is_saved;
} fortran_block;

/* What follows a name in EQUIVALENCE: (subscripts), (first:last), or both. */
typedef struct equivalence_item {
    size_t symbol;
    text_place place;
    bool starts_list;
    size_t subscript_count;
    int64_t subscripts[FORTRAN_MOST_DIMENSIONS];
    bool has_substring;
    fortran_value first;
    fortran_value last;
} equivalence_item;

typedef struct fortran_unit {
    fortran_program *program;
    const char *name; /* null before its first statement */
    text_place place;
    fortran_symbol *symbols; /* by name, in the order first met */
    fortran_block *blocks;   /* likewise */
    equivalence_item *equivalences;
    fortran_type implicit[LETTERS];
    bool is_implicit_given[LETTERS];
    bool saves_all;
    bool is_executing; /* an executable statement has been met */
} fortran_unit;

/* A place in a statement. */
typedef struct fortran_parser {
    fortran_unit *unit;
    const fortran_statement *statement;
    const char *next;
    unsigned depth; /* of nested expressions */
} fortran_parser;

/* parser.c. The functions that take something leave the place alone if it is not there. */
text_place fortran_place(const fortran_parser *parser);
bool fortran_take(fortran_parser *parser, const char *text);
const char *fortran_take_name(fortran_parser *parser);
bool fortran_fail(const fortran_parser *parser, const char *expected);
bool fortran_expect(fortran_parser *parser, const char *text);
bool fortran_expect_end(const fortran_parser *parser);

/* The first of `stops` outside parentheses, or an unmatched ')', or the end. */
const char *skip_nested(const char *text, const char *stops);

/* Takes a name and returns its symbol, which stays put until the next is taken. Null after an
 * error. */
fortran_symbol *fortran_take_symbol(fortran_parser *parser);

/* The declared type, or else the implicit one. */
fortran_type fortran_type_of(const fortran_unit *unit, const fortran_symbol *symbol);

/* value.c. `operation` is one of + - * / or ^ for a power, % for MOD, < for MIN, > for MAX and &
 * for //. */
fortran_value fortran_combine(fortran_value left, char operation, fortran_value right);
/* The value as a variable of this type would hold it. */
fortran_value fortran_converted(fortran_value value, fortran_type type);
/* Unknown for any but the few intrinsic functions of one argument that bounds are made with. */
fortran_value fortran_apply(const char *function, fortran_value argument);

/* Each of these prints an error and returns false if it fails. */

/* expression.c */
bool parse_fortran_expression(fortran_parser *parser, fortran_value *value);
/* Whether the text has only what the two beside this can read. It prints nothing. */
bool is_plain_expression(const char *start, const char *end);
bool parse_fortran_constant(fortran_parser *parser, int64_t *number);

/* types.c. A type's base stays FORTRAN_UNTYPED if the text does not start with one. */
bool parse_fortran_type(fortran_parser *parser, bool is_implicit, fortran_type *type);
bool parse_star_length(fortran_parser *parser, fortran_type *type);
bool parse_fortran_implicit(fortran_parser *parser);

/* False, with nothing printed, if the target has no such type. */
bool fortran_extent(const fortran_options *options, fortran_type type, strata_extent *extent);

/* declarations.c. Each starts after its keyword. */
bool parse_fortran_typed_names(fortran_parser *parser, fortran_type type);
bool parse_fortran_dimension(fortran_parser *parser);
bool parse_fortran_parameter(fortran_parser *parser);
bool parse_fortran_external(fortran_parser *parser);
bool parse_fortran_common(fortran_parser *parser);
bool parse_fortran_equivalence(fortran_parser *parser);
bool parse_fortran_save(fortran_parser *parser);
bool parse_fortran_data(fortran_parser *parser);

/* storage.c: adds the finished unit's areas to its program. */
bool lay_out_unit(fortran_unit *unit);

#endif
