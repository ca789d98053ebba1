/* The routines of a program, with their frames and calls, gathered from its files.
 *
 * Read the `.ci` files first, then the firmware, then name the routines, and read the `.calls`
 * files last. Each reader prints an error and returns false if it refuses its file. */
#ifndef FORMATS_CALLS_ROUTINES_H
#define FORMATS_CALLS_ROUTINES_H

#include "formats/calls/name_index.h"
#include "support/text_file.h"
#include "support/text_pool.h"

/* What gcc names as the callee of every call through a pointer. */
#define INDIRECT_CALL "__indirect_call"

/* Every JSON reader holds a number of this size exactly. */
#define LARGEST_FRAME (((uint64_t)1 << 53) - 1)

enum { NO_SUCH_ROUTINE = NO_SUCH_NAME, AMBIGUOUS_ROUTINE = -2 };

typedef enum size_origin {
    SIZE_UNKNOWN,
    SIZE_FROM_COMPILER,
    SIZE_FROM_CODE,
    SIZE_STATED
} size_origin;

/* Why a total is no bound on the stack. A member called `reasons` has a bit for each. */
typedef enum unbounded_reason {
    UNBOUNDED_RECURSION,
    UNBOUNDED_INDIRECT_CALL,
    UNBOUNDED_DYNAMIC_FRAME,
    UNBOUNDED_UNKNOWN_SIZE,
    UNBOUNDED_UNKNOWN_TASK,
    UNBOUNDED_UNKNOWN_HANDLER,
    UNBOUNDED_NESTING,
    UNBOUNDED_UNSEEN_CODE,
    UNBOUNDED_REASONS
} unbounded_reason;

/* An instruction of a firmware. */
typedef struct code_place {
    uint32_t address;
    const char *source; /* FILE:LINE, or null */
} code_place;

/* One reason why there is no bound. */
typedef struct obstacle {
    unbounded_reason kind;
    code_place place;
    const char *reason;
} obstacle;

typedef struct known_call {
    size_t callee;
    uint64_t depth; /* how much of the caller's frame is in use */
    code_place place;
    bool is_guess; /* the callee is just one of those whose addresses are taken */
} known_call;

/* How the targets of a call through a pointer were found, from the surest way on. */
typedef enum resolution {
    RESOLVED_BY_FLOW,
    RESOLVED_BY_CLASS,
    RESOLVED_BY_LIBRARY,
    RESOLVED_BY_ADDRESSES,
    RESOLVED_BY_TYPE,
    RESOLVED_BY_STATEMENT,
    UNRESOLVED
} resolution;

enum { NO_SET = -1 };

typedef struct pointer_call {
    code_place place;
    uint64_t depth;
    resolution how;
    size_t *targets;   /* whose addresses were traced to it, or are stated */
    ptrdiff_t others;  /* the table's set of further targets */
    ptrdiff_t fitting; /* those of them whose types fit, against which a stated list is checked */
} pointer_call;

/* Many calls share one large set of targets, and then a routine of no size stands for it. */
typedef struct routine_set {
    size_t *members;
    ptrdiff_t stand_in;
} routine_set;

/* Code that a source function became by being inlined. An inner one follows the outer. */
typedef struct inlined_code {
    uint32_t start, end;
    const char *name;
    const char *symbol; /* for C++, or null */
} inlined_code;

/* What only a firmware tells of a routine. The arrays are stb_ds's. */
typedef struct routine_code {
    uint32_t address;
    const char *source_name; /* without parameters, and the same for all its clones */
    known_call *calls;
    pointer_call *pointer_calls;
    obstacle *obstacles;
    inlined_code *inlined;
    bool uses_float;
    bool enables_traps;
} routine_code;

typedef struct known_routine {
    const char *name;   /* no other routine has it */
    const char *symbol; /* the linker's name */
    const char *unit;   /* the source file that it is local to; null if it is global */
    const char *origin; /* tells apart local routines whose source files have one name */
    const char *source; /* FILE:LINE of its definition, if known */
    text_place defined; /* in a `.ci` file; the path is null if none defines it */
    text_place stated;  /* in a `.calls` file, likewise */
    uint64_t size;
    size_origin size_origin;
    bool is_dynamic; /* the frame may outgrow `size` */
    bool calls_indirectly;
    size_t *callees;    /* with the whole frame in use; they may repeat */
    routine_code *code; /* null unless it is a firmware's */
} known_routine;

typedef struct text_warning {
    text_place place;
    const char *message;
} text_warning;

/* Starts as {0}, but for the pool. */
typedef struct routine_table {
    text_pool *pool;
    known_routine *routines;
    name_index globals;
    name_index locals; /* every way to write each local routine's name */
    bool is_linked;    /* the routines are a firmware's */
    routine_set *sets;
    text_warning *warnings;
} routine_table;

void routine_table_release(routine_table *table);

/* These two copy `symbol`. The second adds the routine only if it is new. */
size_t routine_table_add(routine_table *table, const char *symbol, const char *unit);
size_t global_routine(routine_table *table, const char *symbol);

/* Makes the routine a firmware's, with no calls yet. */
routine_code *routine_add_code(known_routine *routine);

/* Gives each local routine the shortest of NAME and FILE:NAME that is its alone. */
void routine_table_name(routine_table *table);

/* The routine that a user means by `name`, NO_SUCH_ROUTINE or AMBIGUOUS_ROUTINE. */
ptrdiff_t routine_table_find(routine_table *table, const char *name);

/* For a name that is ambiguous: some of the routines that it could mean, as "a or b". */
const char *routine_choices(routine_table *table, const char *name);

/* source_names.c */

/* Every routine that a source function became, perhaps written as FILE:NAME. An stb_ds array. Sets
 * `is_ambiguous` if they come from different files. */
size_t *routines_named(routine_table *table, const char *name, bool *is_ambiguous);

/* Whether the function of that name was inlined anywhere. */
bool is_inlined_anywhere(routine_table *table, const char *name);

/* How deeply nested the innermost copy of the function around an instruction is, from 1; or 0. */
size_t inlining_depth(routine_table *table, const known_routine *routine, uint32_t address,
                      const char *name);

/* The source function that holds an instruction. */
const char *innermost_name(const known_routine *routine, uint32_t address);

/* "; the nearest name is 'x'", or nothing if none is near. */
const char *nearest_name_phrase(routine_table *table, const char *name);

/* What `gcc -fcallgraph-info=su` writes. */
bool read_ci_file(routine_table *table, const char *path);

/* Lines of `name size: callee callee`. They add to what is known, and may refer to each other. */
bool read_calls_files(routine_table *table, const char *const *paths, size_t count);

/* annotations.c. A line of a `.calls` file that is given with a firmware. */
typedef struct annotation {
    text_place place;
    const char *name;
    bool has_size;
    uint64_t size;
    const char **callees; /* one that starts with '!' is ruled out */
} annotation;

bool apply_annotations(routine_table *table, const annotation *lines);

/* Turns a firmware's calls through pointers into calls of each target. */
void join_pointer_calls(routine_table *table);

#endif
