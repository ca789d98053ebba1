/* Where a program starts, what can interrupt it, and what that costs in stack. */
#ifndef FORMATS_FIRMWARE_SYSTEM_INTERRUPTS_H
#define FORMATS_FIRMWARE_SYSTEM_INTERRUPTS_H

#include "formats/firmware/flow/objects.h"

typedef struct handler {
    size_t function;
    uint32_t vectors; /* how many interrupts have it */
    uint32_t wrapper; /* bytes that a kernel's own handler uses before it calls this one */
    bool is_fixed;    /* its priority is above all that can be set */
} handler;

/* Something that the analysis cannot vouch for, at an instruction. */
typedef struct code_remark {
    size_t function;
    uint32_t address;
    const char *text;
} code_remark;

/* The arrays are stb_ds's. */
typedef struct interrupts {
    const object_facts *objects; /* given */
    size_t *starts;
    handler *handlers;
    address_range *tables;
    code_remark *unknown_handlers;
    uint32_t first_stack_pointer; /* 0 if it is not known */
    unsigned priority_levels;     /* likewise */
    bool is_nesting_manual; /* a handler is interrupted only if it enables interrupts itself */

    /* What lands on the interrupted stack, in code that uses floating point and in other code: by
     * the processor, and by a kernel that then switches tasks. */
    uint32_t frame, float_frame;
    uint32_t context, float_context;
    bool has_context_switch;
    size_t context_switch; /* a function that makes one */
    bool has_other_state;  /* TrustZone's non-secure one, whose interrupts leave a frame here */
} interrupts;

/* Adds to the count of a handler that is there already. */
handler *add_handler(interrupts *found, size_t function, bool is_fixed);
void add_start(interrupts *found, size_t function);
void interrupts_release(interrupts *found);

#endif
