/* Adds the names of code to the recorder's events, so that a trace outlives its program's files. */
#ifndef CLI_RECORD_STACK_NAMES_H
#define CLI_RECORD_STACK_NAMES_H

#include "cli/check/symbols/frames.h"

/* The arrays and the table are stb_ds's. */
typedef struct stack_namer {
    uint8_t *pending; /* the start of an event */
    uint8_t *named;
    char *path; /* of the library that is being described */
    loaded_module *modules;
    struct {
        uint64_t key;
        const code_place *value;
    } * described;
} stack_namer;

/* Takes any piece of the recorder's stream. Returns an stb_ds array of the trace's next events,
 * which lasts until the next call. */
const uint8_t *name_stacks(stack_namer *namer, const uint8_t *bytes, size_t size);

void free_stack_namer(stack_namer *namer);

#endif
