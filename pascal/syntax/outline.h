/* What {$if} can know of a program's declarations. A condition decides which text is parsed, so it
 * cannot wait for check/. The parser therefore keeps an outline of each name in scope: a constant's
 * value, and the size and bounds of a simple type. A condition that needs more is refused. */
#ifndef PASCAL_SYNTAX_OUTLINE_H
#define PASCAL_SYNTAX_OUTLINE_H

#include "pascal/syntax/parser.h"

typedef struct early_value {
    enum { EARLY_UNKNOWN, EARLY_NUMBER, EARLY_BOOLEAN, EARLY_TEXT, EARLY_SET } kind;
    widest_real number; /* also a boolean's, or an enumerated value's */
    const char *text;
    const expression *members;
} early_value;

typedef struct type_outline {
    uint64_t bytes; /* 0 where it is not known */
    bool has_bounds;
    widest_real low, high;
} type_outline;

typedef struct outline {
    struct outline *earlier; /* in its file */
    struct outline *hidden;  /* of the same name */
    name *name;
    const name *unit; /* null for the program */
    bool is_exported, is_type;
    early_value value;
    type_outline type;
} outline;

/* outline.c */
outline *outline_name(parser *p, name *declared);
void outline_declaration(parser *p, const declaration *node, part_kind kind);
void outline_parameters(parser *p, const routine_node *node);
/* Forgets all that was outlined after `kept`. */
void close_outlines(parser *p, const outline *kept);
/* Null for a name that is not declared. */
const outline *find_outline(scanner *scan, name *wanted);

/* early_value.c */
early_value evaluate_early(scanner *scan, const expression *node);
/* The value of `text`, which lies in a directive. */
early_value evaluate_text(scanner *scan, span text);

#endif
