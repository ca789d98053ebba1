/* All that the analysis knows of a kind of processor. */
#ifndef FORMATS_FIRMWARE_TARGETS_TARGET_H
#define FORMATS_FIRMWARE_TARGETS_TARGET_H

#include "formats/firmware/image.h"
#include "formats/firmware/targets/instruction.h"

struct program;
struct interrupts;

typedef struct target {
    /* Registers have DWARF's numbers, and a set of them has a bit for each. */
    int register_count;
    int stack_pointer;
    int return_address;
    int global_pointer; /* 0 if there is none */
    int first_argument; /* it and the next also hold a result */
    int argument_count;
    uint32_t caller_saved;
    uint32_t code_bit;        /* set in every pointer to a function */
    uint32_t stack_alignment; /* of a task's first stack pointer */

    /* Whether an address is that of a device, or else is surely no memory. */
    bool (*is_device)(uint32_t address);

    /* `mode` is the last instruction's `next_mode`, or 0 after a jump. */
    void (*decode)(const firmware_image *image, uint32_t address, unsigned mode, instruction *out);

    /* Finds the handlers, and what taking one costs. It may add functions to the program. */
    void (*find_interrupts)(struct program *program, struct interrupts *found);
} target;

extern const target cortex_m_target;
extern const target riscv_target;

#endif
