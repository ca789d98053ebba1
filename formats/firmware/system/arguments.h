/* The constants that a function is called with, wherever the program calls it: through wrappers,
 * from constant tables in loops, and where it has been inlined or cloned. */
#ifndef FORMATS_FIRMWARE_SYSTEM_ARGUMENTS_H
#define FORMATS_FIRMWARE_SYSTEM_ARGUMENTS_H

#include "formats/firmware/code/program.h"

enum { MOST_WANTED = 6 };

typedef struct wanted_argument {
    const char
        *name; /* of the parameter, with any former names, as "depth|size"; null ends a list */
    uint32_t position; /* among the parameters, from 0 */
    bool is_pointer;   /* to a structure, of which the word at `offset` is wanted */
    uint32_t offset;
    bool is_optional; /* its values do not tell one call from another */
    bool is_function;
} wanted_argument;

typedef struct constant {
    bool is_known;
    uint32_t number;
} constant;

typedef struct call_values {
    size_t host;
    uint32_t address; /* of the outermost call that was needed */
    constant values[MOST_WANTED];
} call_values;

/* An stb_ds array, with an item for each set of values. Calls from within `skipped` are left out.
 */
call_values *find_arguments(program *read, const char *name, const wanted_argument *wanted,
                            const address_range *skipped);

/* The same for one value of a function's own frame. */
call_values *find_values(program *read, size_t host, uint32_t address, value used);

#endif
