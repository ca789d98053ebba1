/* The Thumb instructions of Armv6-M to Armv8.1-M. The functions follow the tables of encodings in
 * the architecture's manual. A wide instruction has its first halfword in the upper half. */
#ifndef FORMATS_FIRMWARE_TARGETS_THUMB_H
#define FORMATS_FIRMWARE_TARGETS_THUMB_H

#include "formats/firmware/image.h"
#include "formats/firmware/targets/instruction.h"

enum { SP = 13, LR = 14, PC = 15 };

void thumb_decode(const firmware_image *image, uint32_t address, unsigned mode, instruction *out);

/* thumb_wide.c and thumb_float.c */
void thumb_decode_wide(uint32_t word, instruction *out);
void thumb_decode_coprocessor(uint32_t word, instruction *out);

/* LDM, STM, PUSH and POP. */
void thumb_transfer_list(instruction *out, uint32_t base, uint32_t list, bool is_load,
                         bool is_downward, bool writes_back);

static inline operand thumb_register(const instruction *out, uint32_t number) {
    return number == PC ? address_operand(out->address + 4) : in_register(number);
}

/* What the program counter reads as in the address of a literal. */
static inline uint32_t literal_base(const instruction *out) {
    return (out->address + 4) & ~(uint32_t)3;
}

#endif
