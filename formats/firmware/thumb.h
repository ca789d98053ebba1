/* What one Thumb instruction does to the stack and to the flow of control.
 *
 * A jump is an operation whose target is the program counter. */
#ifndef FORMATS_FIRMWARE_THUMB_H
#define FORMATS_FIRMWARE_THUMB_H

#include "formats/firmware/image.h"

enum { THUMB_SP = 13, THUMB_LR = 14, THUMB_PC = 15, THUMB_REGISTERS = 16, THUMB_CONSTANT = -1 };

/* From THUMB_MOVE on, an operation has a target. */
typedef enum thumb_operation {
    THUMB_OTHER,      /* no more than the instruction's masks and stack change say */
    THUMB_UNREADABLE, /* not in the instruction sets that Capstone knows */
    THUMB_PADDING,
    THUMB_TRAP,
    THUMB_IF_THEN,      /* the next `left` instructions are conditional */
    THUMB_CALL,         /* of `left` */
    THUMB_JUMP_BY_CASE, /* to one of the function's own labels */
    THUMB_STORE,        /* of `left`, `right` bytes above the stack pointer */
    THUMB_MOVE,         /* target = left */
    THUMB_MOVE_TOP,     /* target = left, with `right` as its upper half */
    THUMB_ADD,          /* target = left + right, and so on */
    THUMB_SUBTRACT,
    THUMB_SHIFT_LEFT,
    THUMB_LOAD_INDEXED /* target = the word at left + right, either of which may be a table */
} thumb_operation;

typedef struct thumb_operand {
    int source; /* a register, or THUMB_CONSTANT */
    uint32_t constant;
} thumb_operand;

typedef struct thumb_instruction {
    uint32_t length;
    thumb_operation operation;
    int target;
    thumb_operand left;
    thumb_operand right;
    int32_t stack_change; /* negative for a push */
    uint16_t popped;      /* a bit for each register */
    uint16_t clobbered;   /* likewise: these get values that are not followed */
    bool is_conditional;  /* by itself, outside any IT block */
    bool uses_fpu;
} thumb_instruction;

typedef struct thumb_decoder thumb_decoder;

/* Null if Capstone cannot start. */
thumb_decoder *thumb_decoder_create(const firmware_image *image);
void thumb_decoder_destroy(thumb_decoder *decoder);

thumb_instruction thumb_decode(thumb_decoder *decoder, uint32_t address);

#endif
