/* The instructions of RV32IMAFDC, with Zicsr and the bit manipulations. */
#ifndef FORMATS_FIRMWARE_TARGETS_RISCV_H
#define FORMATS_FIRMWARE_TARGETS_RISCV_H

#include "formats/firmware/image.h"
#include "formats/firmware/targets/instruction.h"

enum { RV_ZERO = 0, RV_RA = 1, RV_SP = 2, RV_GP = 3, RV_A0 = 10 };

void riscv_decode(const firmware_image *image, uint32_t address, unsigned mode, instruction *out);

/* riscv_compressed.c */
void riscv_decode_compressed(uint32_t half, instruction *out);

/* A linker relaxes an address under 2,048 to an offset from the zero register. */
static inline operand riscv_register(uint32_t number) {
    return number == RV_ZERO ? address_operand(0) : in_register(number);
}

static inline void riscv_jump_and_link(instruction *out, operand destination, uint32_t link) {
    if (link == RV_ZERO) {
        emit_jump(out, destination, ALWAYS);
    } else {
        emit_call(out, destination, link);
    }
}

#endif
