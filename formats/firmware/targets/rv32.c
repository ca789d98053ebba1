/* RV32: trap handlers, which save registers themselves, so that the processor pushes nothing. */
#include "formats/firmware/system/arguments.h"
#include "formats/firmware/system/interrupts.h"
#include "formats/firmware/targets/riscv.h"

enum { MODE_BITS = 3, VECTORED = 1, MOST_VECTORS = 1024 };

static bool is_handler(const interrupts *found, size_t function) {
    for (size_t index = 0; index < arrlenu(found->handlers); index++) {
        if (found->handlers[index].function == function) {
            return true;
        }
    }
    return false;
}

static void add_once(interrupts *found, size_t function) {
    if (!is_handler(found, function)) {
        add_handler(found, function, false);
    }
}

/* In vectored mode the address is that of a row of jumps, one word each. */
static void add_trap_vector(program *read, interrupts *found, uint32_t vector) {
    uint32_t base = vector & ~(uint32_t)MODE_BITS;
    uint32_t count = (vector & MODE_BITS) == VECTORED ? MOST_VECTORS : 1;
    for (uint32_t address = base; count-- > 0 && image_is_code(&read->image, address);
         address += WORD) {
        instruction first;
        riscv_decode(&read->image, address, 0, &first);
        bool is_jump = first.control == CONTROL_JUMP && first.condition == ALWAYS &&
                       first.destination.source == IS_ADDRESS &&
                       image_is_code(&read->image, first.destination.constant);
        bool is_gap = first.control == CONTROL_PADDING || first.control == CONTROL_STOP;
        if (is_jump) {
            add_once(found, function_at(read, first.destination.constant));
        } else if (address == base) {
            add_once(found, function_at(read, address));
        } else if (!is_gap) {
            return;
        }
    }
}

/* The other two modes take their handlers from tables of a vendor's interrupt controller. */
static void follow_trap_vector(program *read, interrupts *found, size_t index, frame_use written) {
    call_values *values = find_values(read, index, written.address, written.used);
    bool is_known = true;
    for (size_t each = 0; each < arrlenu(values); each++) {
        constant vector = values[each].values[0];
        bool is_code =
            vector.is_known && image_is_code(&read->image, vector.number & ~(uint32_t)MODE_BITS);
        if (is_code && (vector.number & MODE_BITS) <= VECTORED) {
            add_trap_vector(read, found, vector.number);
        } else {
            is_known &= vector.is_known && vector.number == 0;
        }
    }
    if (!is_known) {
        arrput(found->unknown_handlers,
               ((code_remark){index, written.address,
                              "it sets mtvec to handlers that cannot be traced"}));
    }
    arrfree(values);
}

static bool moves_to_other_stack(const frame *walked) {
    for (size_t index = 0; index < arrlenu(walked->flaws); index++) {
        if (walked->flaws[index].kind == FLAW_OTHER_STACK ||
            walked->flaws[index].kind == FLAW_FIXED_STACK) {
            return true;
        }
    }
    return false;
}

/* If the program is not seen to set mtvec, or sets it to something unknown, any function that ends
 * in mret may be a handler. */
static void find_interrupts(program *read, interrupts *found) {
    if (image_is_code(&read->image, read->image.entry)) {
        add_start(found, function_at(read, read->image.entry));
    }
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        for (size_t each = 0; each < arrlenu(read->functions[index].walked.trap_vectors); each++) {
            follow_trap_vector(read, found, index,
                               read->functions[index].walked.trap_vectors[each]);
        }
    }
    if (read->functions == NULL) {
        return;
    }
    bool is_traced = found->handlers != NULL && found->unknown_handlers == NULL;
    for (size_t index = 0; !is_traced && index < arrlenu(read->functions); index++) {
        const function *each = &read->functions[index];
        if (each->walked.returns_from_trap && each->callers == NULL &&
            each->address != read->image.entry) {
            add_once(found, index);
        }
    }
    for (size_t index = 0; index < arrlenu(found->handlers); index++) {
        const frame *walked = &read->functions[found->handlers[index].function].walked;
        if (moves_to_other_stack(walked)) {
            found->has_context_switch = true;
            found->context_switch = found->handlers[index].function;
            found->context = walked->size_on_first_stack > found->context
                                 ? walked->size_on_first_stack
                                 : found->context;
        }
    }
    found->float_context = found->context;
    found->is_nesting_manual = true;
    found->priority_levels = 2; /* an interrupt, and an exception within its handler */
}

/* RISC-V has no standard memory map, but the last addresses are negative numbers. */
static bool is_device(uint32_t address) {
    return address >= 0xFFFF0000;
}

const target riscv_target = {.register_count = 32,
                             .stack_pointer = RV_SP,
                             .return_address = RV_RA,
                             .global_pointer = RV_GP,
                             .first_argument = RV_A0,
                             .argument_count = 8,
                             .caller_saved = 0xF003FCE3, /* zero, ra, t0-t6 and a0-a7 */
                             .code_bit = 0,
                             .stack_alignment = 16,
                             .is_device = is_device,
                             .decode = riscv_decode,
                             .find_interrupts = find_interrupts};
