/* Where the addresses of functions can go: an inclusion-based points-to analysis (Andersen) over
 * registers, stack slots, arguments, results, constant data and simple variables.
 *
 * ESCAPED: an address that goes anywhere else has escaped, and a value that comes from anywhere
 *          else may be any address that has escaped. So has every address in constant data. */
#ifndef FORMATS_FIRMWARE_FLOW_FLOW_H
#define FORMATS_FIRMWARE_FLOW_FLOW_H

#include "formats/firmware/flow/objects.h"

/* What the processor and the kernel do with addresses, which the code does not show. */
typedef struct flow_hints {
    size_t *roots; /* functions that they call */
    size_t *tasks;
    address_range *task_creation; /* code that stores a task's address for the kernel alone */
    size_t *escaped;
    address_range *private_data; /* that only they read, such as the vector table */
} flow_hints;

/* Besides the functions that were traced to it, a call may reach these. */
enum {
    ANY_ESCAPED = 1,
    ANY_IN_TABLES = 2, /* any function whose address constant data holds */
    ANY_OUTSIDE = 4,   /* code that is no function of the image */
    ANY_MASK = 7
};

typedef struct call_targets {
    size_t caller;
    size_t call;
    size_t *traced;
    unsigned others;
    bool reads_table;
    bool is_untraceable;  /* the function's own code shows that it goes outside */
    bool is_read_outside; /* on some path */
    bool meets_constant;  /* that is no function, and does not look like one */
} call_targets;

/* The arrays are stb_ds's. */
typedef struct flow_result {
    call_targets *calls; /* those through pointers, in order of caller and call */
    uint8_t *sets;       /* for each function, those of the first two ANY_ sets that it is in */
} flow_result;

flow_result follow_addresses(program *read, object_facts *objects, const flow_hints *hints);
void flow_hints_release(flow_hints *hints);
void flow_release(flow_result *result);

#endif
