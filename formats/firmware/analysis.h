/* What the parts of read_firmware share. A function has the same number as its routine. */
#ifndef FORMATS_FIRMWARE_ANALYSIS_H
#define FORMATS_FIRMWARE_ANALYSIS_H

#include "formats/firmware/debug/call_types.h"
#include "formats/firmware/firmware.h"
#include "formats/firmware/system/kernels.h"

typedef struct analysis {
    program read;
    const firmware_options *options;
    routine_table *table;
    object_facts *objects;
    interrupts found;
    kernel running;
    flow_hints hints;
    flow_result flow;
    size_t *stated_tasks;
    address_range *start_up;  /* code that may set the first stack pointer */
    address_range *unwinding; /* code that goes back to an earlier frame */
} analysis;

code_place code_place_at(analysis *state, size_t index, uint32_t address);

/* Whether the instruction's function moves to another task or an earlier frame, and so leaves by a
 * jump that is no call. */
bool is_switching(const analysis *state, size_t index, uint32_t address);

/* pointer_calls.c */
void resolve_pointer_calls(analysis *state);

/* compiler_facts.c. Prints an error and returns false if the two have nothing in common. */
bool adopt_compiler_facts(analysis *state, const routine_table *compiled, const char *path);

#endif
