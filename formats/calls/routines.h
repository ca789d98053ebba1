/* The routines of a program, with their frames and calls, gathered from its files.
 *
 * Read the `.ci` files first, then the firmware, then name the routines, and read the `.calls`
 * files last. Each reader prints an error and returns false if it refuses its file. */
#ifndef FORMATS_CALLS_ROUTINES_H
#define FORMATS_CALLS_ROUTINES_H

#include "formats/calls/name_index.h"
#include "formats/text_file.h"
#include "formats/text_pool.h"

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
    bool is_handler, is_pointed_to; /* by a firmware's vector table, and by its other data */
    size_t *callees;                /* may repeat */
} known_routine;

/* Starts as {0}, but for the pool. */
typedef struct routine_table {
    text_pool *pool;
    known_routine *routines;
    name_index globals;
    name_index locals; /* every way to write each local routine's name */
} routine_table;

void routine_table_release(routine_table *table);

/* These two copy `symbol`. The second adds the routine only if it is new. */
size_t routine_table_add(routine_table *table, const char *symbol, const char *unit);
size_t global_routine(routine_table *table, const char *symbol);

/* Gives each local routine the shortest of NAME and FILE:NAME that is its alone. */
void routine_table_name(routine_table *table);

/* The routine that a user means by `name`, NO_SUCH_ROUTINE or AMBIGUOUS_ROUTINE. */
ptrdiff_t routine_table_find(routine_table *table, const char *name);

/* For a name that is ambiguous: some of the routines that it could mean, as "a or b". */
const char *routine_choices(routine_table *table, const char *name);

/* What `gcc -fcallgraph-info=su` writes. */
bool read_ci_file(routine_table *table, const char *path);

/* Lines of `name size: callee callee`. They add to what is known, and may refer to each other. */
bool read_calls_files(routine_table *table, const char *const *paths, size_t count);

#endif
