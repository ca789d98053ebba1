/* The compiler's limits. docs/limits.md states them for users. */
#ifndef PASCAL_BASE_LIMITS_H
#define PASCAL_BASE_LIMITS_H

#include <stdint.h>

enum {
    LIMIT_SOURCE_BYTES = 32 << 20,
    /* Statements, expressions and the operators of one chain, counted together. */
    LIMIT_NESTING = 10000,
    LIMIT_ROUTINE_NESTING = 1000,
    LIMIT_TYPE_NESTING = 100,
    /* Of included files and macros together. */
    LIMIT_INCLUDE_NESTING = 32,
    /* All the text that one file's macros stand for. */
    LIMIT_EXPANDED_BYTES = 4 << 20,
    /* A file counts each time that it is included. */
    LIMIT_FILES = 10000,
    /* A longer sum of constant strings is left for the run time. */
    LIMIT_CONSTANT_BYTES = 1 << 16,
    LIMIT_SET_VALUES = 65536,
    LIMIT_STATIC_RECORD_BYTES = 512 << 20,
    LIMIT_ERRORS = 25,
    LIMIT_LABEL = 9999,
};

/* The size of one type, and of all the variables of one block. */
#define LIMIT_STORAGE_BYTES ((uint64_t)1 << 40)

#endif
