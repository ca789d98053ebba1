/* What is known of the processor's registers at one instruction, on every path to it. */
#ifndef FORMATS_FIRMWARE_MACHINE_H
#define FORMATS_FIRMWARE_MACHINE_H

#include "formats/firmware/thumb.h"

typedef enum value_kind {
    VALUE_UNKNOWN,
    VALUE_CONSTANT,
    VALUE_IN_STACK,  /* the stack pointer at entry, plus `number` */
    VALUE_RETURN,    /* what the link register held at entry, or anything popped */
    VALUE_CASE_LABEL /* taken from a table of the function's own labels */
} value_kind;

typedef struct machine_value {
    value_kind kind;
    uint32_t number;
} machine_value;

/* Between instructions the stack pointer is always VALUE_IN_STACK. */
typedef struct machine_state {
    machine_value registers[THUMB_REGISTERS];
    uint32_t conditional_count; /* the instructions left in an IT block */
    bool follows_call;          /* with nothing but padding since */
    bool has_case_table;        /* its address has been loaded, and may since have been spilled */
} machine_state;

/* The function that is being run. */
typedef struct machine_code {
    const firmware_image *image;
    uint32_t start;
    uint32_t end;
} machine_code;

machine_state machine_at_entry(void);

/* The bytes pushed since entry. */
int64_t machine_depth(const machine_state *state);

machine_value machine_read(const machine_state *state, thumb_operand operand);

/* Runs one instruction; a call leaves the registers as its return does. Returns false if the stack
 * pointer gets a value that cannot be followed, and then leaves it as it was. */
bool machine_run(machine_state *state, const thumb_instruction *instruction,
                 const machine_code *code);

/* Makes `state` cover `other` too, with the deeper stack. Returns whether it changed. */
bool machine_merge(machine_state *state, const machine_state *other);

#endif
