/* Types, and ISO 7185's rules for how they fit together. Two types are the same only if they are
 * the same object. TYPE_ERROR fits everything, so one mistake gives one message. */
#ifndef PASCAL_CHECK_TYPE_H
#define PASCAL_CHECK_TYPE_H

#include "pascal/syntax/tree.h"

typedef enum type_kind {
    TYPE_ERROR,
    TYPE_INTEGER,
    TYPE_CHAR,
    TYPE_BOOLEAN,
    TYPE_ENUMERATION,
    TYPE_REAL,
    TYPE_POINTER, /* element is null for nil and for a task, and a closure's signature */
    TYPE_SET,     /* element is null for the type of [] */
    TYPE_ARRAY,
    TYPE_CONFORMANT, /* an array whose bounds are set on entry: a parameter or a local */
    TYPE_RECORD,
    TYPE_FILE,
    TYPE_ROUTINE, /* parameters; element is the result, or null */
    TYPE_RUNTIME, /* one of the run time's own structures, which plan/ places in frames */
} type_kind;

struct field {
    field *next;           /* in its field list */
    field *next_in_record; /* through every variant */
    identifier identifier;
    type *type;
    variant *variant;      /* null in the record's fixed part */
    variant_part *selects; /* of a tag field */
    int number;
    bool may_be_punned; /* it holds pointers that another variant may be meant to see as data */
};

typedef struct field_list {
    field *fields; /* the tag field comes last */
    variant_part *part;
} field_list;

struct variant {
    variant *next;
    variant_part *part;
    int number; /* from 1 */
    expression *constants;
    field_list fields;
};

struct variant_part {
    int number; /* among the types */
    field *tag; /* may be null */
    type *tag_type;
    variant *variants;
    variant *enclosing;
};

/* How a real is stored. The first is `single`, `real` or `extended`, by its size. */
typedef enum real_format {
    REAL_FLOATING,
    REAL_COMP,     /* as an int64 */
    REAL_CURRENCY, /* as an int64 that counts ten-thousandths */
    REAL_SIX_BYTES /* Turbo Pascal's own `real`, which Free Pascal calls `real48` */
} real_format;

enum { CURRENCY_SCALE = 10000 };

struct type {
    type_kind kind;
    int number;
    const char *name; /* null until a definition names it */
    span where;
    bool packed;
    bool is_bitpacked;
    packing packing;   /* of a record or a set */
    bool is_set_value; /* the type of a constructor, which is packed or not as needed */
    bool is_text;
    bool holds_file, holds_pointer, holds_unique;
    bool holds_counted;     /* a long string or a dynamic array */
    bool is_loose;          /* made in Turbo Pascal, where more types count as the same */
    bool is_unsigned;       /* qword, whose bits are kept and reasoned about as an int64's */
    bool is_untyped;        /* `pointer`, `file`, or a parameter with no type */
    bool is_short_string;   /* an array from 0, whose first character is its length */
    bool is_open;           /* a conformant array whose bounds have no names and start at 0 */
    bool is_item;           /* some counted type has it as its element */
    bool is_wide_char;      /* an enumeration with no names, to all but check/wide.c */
    bool is_variant_record; /* the element of an `array of const` */
    bool is_being_listed; /* an enumeration whose values so far are numbers to those that follow */
    bool has_synonyms;    /* an enumeration with two names for one value */
    bool is_open_string;  /* stands for a short string of any length */
    bool is_c_boolean;    /* true is stored as -1, and any value but 0 is read as true */
    real_format real_format;
    uint64_t real_bytes;  /* of the C type that a real is worked out in */
    uint64_t least_bytes; /* of an ordinal type */
    /* A counted type's elements, as an array with no bounds of its own; and back. */
    type *items, *counted;
    bool is_disposed, is_owned, is_weakly_held; /* by some dispose, unique or weak pointer */
    pointer_kind pointer;
    symbol *callee; /* of a closure: stands for every routine that it can hold */

    type *original; /* of `type T`, which only overloading tells from T; otherwise null */
    type *host;     /* of an ordinal type; itself unless it is a subrange */
    int64_t low, high;
    const dialect *declared_in; /* of an enumeration */
    const char *value_names;    /* of an enumeration: each name followed by a space */

    type *index, *element;
    symbol *low_bound, *high_bound; /* of a conformant array */
    symbol *parameters;
    field_list fields;
    field *all_fields;
};

static inline bool is_ordinal(const type *t) {
    return t->kind >= TYPE_INTEGER && t->kind <= TYPE_ENUMERATION;
}

static inline bool is_number(const type *t) {
    return t->kind == TYPE_INTEGER || t->kind == TYPE_REAL;
}

/* `comp` or `currency`. */
static inline bool is_fixed_point(const type *t) {
    return t->real_format == REAL_COMP || t->real_format == REAL_CURRENCY;
}

static inline bool is_extended(const type *t) {
    return t->real_format == REAL_FLOATING && t->real_bytes > sizeof(double);
}

static inline bool is_array(const type *t) {
    return t->kind == TYPE_ARRAY || t->kind == TYPE_CONFORMANT;
}

/* Whether it has a `^`. */
static inline bool points_to_object(const type *t) {
    return t->kind == TYPE_POINTER && t->pointer < POINTER_CLOSURE && t->element != NULL;
}

static inline bool is_nil(const type *t) {
    return t->kind == TYPE_POINTER && t->pointer == POINTER_PLAIN && t->element == NULL &&
           !t->is_untyped;
}

/* The type of a set constructor or operation, which no variable has. */
static inline bool is_set_expression(const type *t) {
    return t->kind == TYPE_SET && t->where.end == 0;
}

/* A long string or a dynamic array, whose elements are shared and counted. */
static inline bool is_counted(const type *t) {
    return t->pointer >= POINTER_STRING;
}

/* A string of bytes. */
static inline bool is_any_string(const type *t) {
    return t->is_short_string || (t->pointer == POINTER_STRING && !t->element->is_wide_char);
}

static inline bool is_char_array(const type *t) {
    return is_array(t) && !t->is_short_string && t->element->kind == TYPE_CHAR;
}

/* Whether Turbo Pascal can read it as a string. */
static inline bool is_textual(const type *t) {
    return t->kind == TYPE_CHAR || is_any_string(t) || is_char_array(t) ||
           (points_to_object(t) && t->element->kind == TYPE_CHAR);
}

/* Whether Turbo Pascal compares these two as strings. */
static inline bool are_texts(const type *left, const type *right) {
    bool are_alike =
        left->kind == right->kind &&
        (left->kind == TYPE_CHAR || (points_to_object(left) && points_to_object(right)));
    return is_textual(left) && is_textual(right) && !are_alike;
}

/* Whether something must be done when a value's life ends. */
static inline bool needs_drop(const type *t) {
    return t->holds_file || t->holds_unique || t->holds_counted;
}

/* Fits in a register. */
static inline bool is_simple(const type *t) {
    return is_ordinal(t) || t->kind == TYPE_REAL || t->kind == TYPE_POINTER;
}

/* Notes that `whole` holds a `part`. */
void include_part(type *whole, const type *part);

/* ISO 7185's string type: a packed array of characters from 1. */
bool is_string(const type *t);
bool is_same_type(const type *left, const type *right);
bool are_compatible(const type *left, const type *right, bool strict);
bool is_assignable(const type *target, const type *value, bool strict);
bool is_conformable(const type *actual, const type *schema);
bool are_congruent(const type *left, const type *right);

/* The type in a student's words. */
const char *describe_type(compilation *job, const type *t);
const char *describe_value(compilation *job, const type *ordinal, int64_t value);

/* The variant of `part` that `value` selects, or null. */
variant *variant_for(const variant_part *part, int64_t value);

#endif
