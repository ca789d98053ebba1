/* The coprocessor space: floating point, Helium's vectors and vendors' own instructions. Only their
 * effects on core registers and on memory matter here. */
#include "formats/firmware/targets/thumb.h"

enum { VECTOR_BYTES = 16 };

static bool is_floating_point(uint32_t word) {
    return bits(word, 11, 9) == 5 && !bit(word, 28);
}

static void may_change(instruction *out, uint32_t number) {
    if (number != SP && number != PC) {
        emit(out, OP_MAY_CHANGE, number, number_operand(0), number_operand(0));
    }
}

static void move_core_register(instruction *out, uint32_t number, bool is_from_float) {
    if (is_from_float) {
        emit(out, OP_FROM_FLOAT, number, number_operand(0), number_operand(0));
    } else {
        emit(out, OP_TO_FLOAT, 0, in_register(number), number_operand(0));
    }
}

/* Bit 24 adds the offset before the access, bit 23 gives its sign and bit 21 writes it back. */
static void transfer(uint32_t word, uint32_t number, uint32_t distance, uint32_t size,
                     instruction *out) {
    uint32_t change = bit(word, 23) ? distance : -distance;
    operand base = number == PC ? address_operand(literal_base(out)) : in_register(number);
    emit_load(out, bit(word, 20) ? OP_LOAD_FLOAT : OP_STORE_FLOAT, 0, base,
              bit(word, 24) ? change : 0, size);
    if (bit(word, 21)) {
        emit(out, OP_ADD, number, base, number_operand(change));
    }
}

/* A gather, a scatter, an interleaving access or a vendor's, whose addresses are not followed. */
static void transfer_anywhere(uint32_t word, instruction *out) {
    uint32_t base = bits(word, 19, 16);
    if (base != PC) {
        emit(out, OP_TO_FLOAT, 0, in_register(base), number_operand(0));
    }
    if (base != PC && bit(word, 21)) {
        emit(out, OP_ADD, base, in_register(base), number_operand(0));
        emit(out, base == SP ? OP_OTHER : OP_MAY_CHANGE, base, in_register(base),
             number_operand(0));
    }
}

static void load_or_store(uint32_t word, instruction *out) {
    uint32_t base = bits(word, 19, 16);
    uint32_t words = WORD * bits(word, 7, 0);
    uint32_t scaled = bits(word, 6, 0) << bits(word, 8, 7);
    bool is_indexed = bit(word, 24) || bit(word, 21);
    if (is_floating_point(word)) {
        bool is_single = bit(word, 24) && !bit(word, 21); /* VLDR and VSTR */
        bool is_lazy = !bit(word, 24) && !bit(word, 23);  /* VLLDM and VLSTM */
        if (is_lazy) {
            emit(out, OP_TO_FLOAT, 0, in_register(base), number_operand(0));
        } else if (is_single || base != PC) { /* else it is VSCCLRM */
            transfer(word, base, words, is_single ? (uint32_t)WORD << bits(word, 8, 8) : words,
                     out);
        }
    } else if (bits(word, 11, 8) == 9 && !bit(word, 28)) { /* half precision */
        transfer(word, base, words / 2, 2, out);
    } else if (is_indexed && !bit(word, 28) && bits(word, 11, 7) == 0x1F) { /* a system register */
        transfer(word, base, WORD * bits(word, 6, 0), WORD, out);
    } else if (is_indexed && !bit(word, 28) && bits(word, 12, 9) == 0xF) {
        transfer(word, base, scaled, VECTOR_BYTES, out);
    } else if (is_indexed && bits(word, 12, 9) == 7) { /* it widens or narrows */
        transfer(word, bits(word, 18, 16), scaled, VECTOR_BYTES, out);
    } else {
        transfer_anywhere(word, out);
    }
}

/* Helium has core registers in four places, some of which hold only the even or the odd ones. */
static void vector_operation(uint32_t word, instruction *out) {
    may_change(out, bits(word, 15, 12));
    may_change(out, bits(word, 15, 13) << 1);
    may_change(out, bits(word, 22, 20) << 1 | 1);
    may_change(out, bits(word, 19, 16));
    may_change(out, bits(word, 19, 17) << 1);
    may_change(out, bits(word, 3, 0));
}

void thumb_decode_coprocessor(uint32_t word, instruction *out) {
    uint32_t first = bits(word, 15, 12);
    bool is_scalar = bits(word, 11, 10) == 2 && bits(word, 25, 24) != 3;
    out->uses_float = true;
    bool is_pair = !bit(word, 25) && bits(word, 24, 23) == 0 && !bit(word, 21);
    bool is_complex = bit(word, 28) && bits(word, 11, 8) == 8; /* VCMLA and VCADD */
    if (is_pair && bit(word, 22) && is_floating_point(word)) {
        move_core_register(out, first, bit(word, 20));
        move_core_register(out, bits(word, 19, 16), bit(word, 20));
    } else if (is_pair || (bit(word, 25) && !is_scalar)) {
        vector_operation(word, out);
    } else if (!bit(word, 25) && !is_complex) {
        load_or_store(word, out);
        out->keeps_flags = true;
    } else if (bit(word, 25) && bit(word, 4) && first != PC) { /* which stands for the flags */
        move_core_register(out, first, bit(word, 20));
        out->keeps_flags = true;
    } else {
        out->keeps_flags = bit(word, 25) && !bit(word, 4);
    }
}
