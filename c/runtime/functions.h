/* What the C library's functions do with the memory that their arguments point to. */
#ifndef C_RUNTIME_FUNCTIONS_H
#define C_RUNTIME_FUNCTIONS_H

#include "c/runtime/frames.h"

/* "The count" is the argument that a function's `count` numbers. */
typedef enum c_use {
    C_IGNORES,
    C_READS_TEXT,
    C_READS_SOME_TEXT, /* at most the count */
    C_READS_BYTES,     /* as many as the count */
    C_READS_ITEMS,     /* the count, times the argument before it */
    C_PRINTS,          /* a format of printf's, with its arguments after it */
    C_SCANS,           /* likewise of scanf's */
    C_WRITES_TEXT,
    C_APPENDS_TEXT,
    C_WRITES_TEXT_IF_RESULT, /* unless the result is null */
    C_WRITES_SOME_TEXT,      /* unless the count is 0 */
    C_WRITES_BYTES,          /* as many as the count */
    C_COPIES_BYTES,          /* as many, from the next argument */
    C_WRITES_RESULT_BYTES,   /* as many as the result */
    C_WRITES_RESULT_ITEMS,   /* the result, times the argument before the count */
    C_SORTS_ITEMS,
    C_WRITES_POINTER, /* unless the argument is null */
    C_SPLITS_TEXT,    /* it ends the string that it returns */
} c_use;

typedef struct c_function {
    const char *name;
    c_use uses[4]; /* by argument */
    int count;
} c_function;

/* Either may read or write anything. The second also keeps its arguments after it returns. */
extern const c_function c_unknown_function, c_keeping_function;

const c_function *c_function_named(const char *name);

/* ---- Formats. `first` is the number of the argument after the format. ---- */

typedef struct c_format_visitor {
    void (*text)(c_call *call, c_tagged pointer, size_t most);
    void (*bytes)(c_call *call, c_tagged pointer, size_t bytes);
} c_format_visitor;

/* Each string that printf reads, and each count that it writes. */
void c_each_printed(c_call *call, int first, const c_format_visitor *visitor);

/* Each of the first `assigned` things that scanf writes. */
void c_each_scanned(c_call *call, int first, int assigned, const c_format_visitor *visitor);

#endif
