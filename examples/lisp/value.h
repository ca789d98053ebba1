/* Lisp's values. The low bits of a word say what it is:
 *
 *   ...xx1  an integer         ...010  a constant      ...100  a primitive
 *   ...000  a heap object      ...110  a symbol        NULL    nothing has been assigned
 *
 * Objects may move at any allocation. So a function that makes a value takes `result`, a root to
 * write it to, and one that allocates takes its arguments as the addresses of roots. */
#ifndef LISP_VALUE_H
#define LISP_VALUE_H

#include <stdio.h>
#include <strata/frame.h>

typedef void *value;

enum { TAG_MASK = 7, CONSTANT_TAG = 2, PRIMITIVE_TAG = 4, SYMBOL_TAG = 6 };

#define CONSTANT(number) ((value)(uintptr_t)((number) << 3 | CONSTANT_TAG))
#define EMPTY_LIST CONSTANT(0)
#define FALSE CONSTANT(1)
#define TRUE CONSTANT(2)
#define UNSPECIFIED CONSTANT(3)

#define LARGEST_INTEGER (INT64_MAX / 2)
#define SMALLEST_INTEGER (INT64_MIN / 2)

/* The heap's types, numbered in the order in which they are defined. */
typedef enum { PAIR = STRATA_GC_FIRST_TYPE, STRING, PROCEDURE, TYPE_LIMIT } object_type;

typedef struct {
    value car;
    value cdr;
} pair;

typedef struct {
    size_t length;
    char text[];
} string;

/* A closure. */
typedef struct {
    const struct lambda *lambda;
    strata_frame *access;
    value record; /* keeps the record of `access` alive */
} procedure;

typedef struct {
    const char *name;
    value global; /* a root */
    strata_gc_root root;
    struct local *local; /* the innermost variable of this name, while code is resolved */
} symbol;

typedef struct {
    const char *name;
    size_t fewest, most; /* arguments */
    void (*apply)(const value *arguments, size_t count, value *result);
} primitive;

static inline bool is_integer(value any) {
    return (uintptr_t)any & 1;
}

static inline value from_integer(int64_t number) {
    return (value)((uintptr_t)number << 1 | 1);
}

static inline int64_t to_integer(value any) {
    return (intptr_t)any >> 1;
}

static inline value from_boolean(bool truth) {
    return truth ? TRUE : FALSE;
}

static inline bool has_tag(value any, uintptr_t tag) {
    return ((uintptr_t)any & TAG_MASK) == tag;
}

static inline value with_tag(const void *address, uintptr_t tag) {
    return (value)((uintptr_t)address | tag);
}

static inline void *without_tag(value any) {
    return (void *)((uintptr_t)any & ~(uintptr_t)TAG_MASK);
}

static inline bool has_type(value any, object_type type) {
    return has_tag(any, 0) && strata_gc_type_of(any) == type;
}

void print_value(value any);
void define_primitives(void);

#endif
