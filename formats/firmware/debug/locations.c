#include "formats/firmware/debug/locations.h"

#include "formats/firmware/code/walk.h"

#include <dwarf.h>

frame sorted_samples(program *read, size_t index) {
    frame sampled = sample_function(read, index);
    SORT_BY_ADDRESS(sampled.samples);
    return sampled;
}

const value *registers_at(const frame *sampled, uint32_t address) {
    size_t count = COUNT_UP_TO(sampled->samples, address);
    return count > 0 && sampled->samples[count - 1].address == address
               ? sampled->samples[count - 1].registers
               : NULL;
}

static bool as_register(const Dwarf_Op *step, unsigned first_atom, const value *registers,
                        value *held) {
    unsigned number = step->atom - first_atom;
    if (number >= MOST_REGISTERS || registers == NULL) {
        return false;
    }
    *held = plus(registers[number], first_atom == DW_OP_breg0 ? (uint32_t)step->number : 0);
    return true;
}

static bool as_constant(Dwarf_Attribute *location, Dwarf_Op *step, value *held) {
    Dwarf_Attribute indexed;
    Dwarf_Addr address = step->number;
    bool is_address =
        step->atom == DW_OP_addr ||
        (step->atom == DW_OP_addrx && dwarf_getlocation_attr(location, step, &indexed) == 0 &&
         dwarf_formaddr(&indexed, &address) == 0);
    bool is_literal = step->atom >= DW_OP_lit0 && step->atom <= DW_OP_lit31;
    *held = (value){is_address ? ADDRESS_NODE : NUMBER_NODE,
                    is_literal ? (uint32_t)(step->atom - DW_OP_lit0) : (uint32_t)address};
    return is_address || is_literal || (step->atom >= DW_OP_const1u && step->atom <= DW_OP_consts);
}

static bool evaluate(Dwarf_Attribute *location, Dwarf_Op *steps, size_t count,
                     const value *registers, value *held) {
    if (count == 1) {
        return as_register(steps, DW_OP_reg0, registers, held);
    }
    return count == 2 && steps[1].atom == DW_OP_stack_value &&
           (as_register(steps, DW_OP_breg0, registers, held) || as_constant(location, steps, held));
}

/* Where paths join, the register that holds a variable gets a new value. */
static void add_later_values(const frame *sampled, const Dwarf_Op *step, uint32_t from, uint32_t to,
                             frame_use **values) {
    for (size_t next = COUNT_UP_TO(sampled->samples, from);
         next < arrlenu(sampled->samples) && sampled->samples[next].address < to; next++) {
        value held;
        if (as_register(step, DW_OP_reg0, sampled->samples[next].registers, &held) &&
            (*values == NULL || !is_same(arrlast(*values).used, held))) {
            arrput(*values, ((frame_use){sampled->samples[next].address, held}));
        }
    }
}

/* A local variable that has one place for its whole scope is not there from the start. */
frame_use *values_of_variable(const frame *sampled, Dwarf_Die *variable, uint32_t start) {
    frame_use *values = NULL;
    Dwarf_Attribute location;
    Dwarf_Word constant = 0;
    if (dwarf_formudata(dwarf_attr(variable, DW_AT_const_value, &location), &constant) == 0) {
        arrput(values, ((frame_use){start, {NUMBER_NODE, (uint32_t)constant}}));
    }
    if (dwarf_attr(variable, DW_AT_location, &location) == NULL) {
        return values;
    }
    Dwarf_Addr base = 0;
    Dwarf_Addr from = 0;
    Dwarf_Addr to = 0;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    bool is_parameter = dwarf_tag(variable) == DW_TAG_formal_parameter;
    for (ptrdiff_t next = 0;
         (next = dwarf_getlocations(&location, next, &base, &from, &to, &steps, &count)) > 0;) {
        bool is_everywhere = to == (Dwarf_Addr)-1;
        const value *registers = !is_everywhere ? registers_at(sampled, (uint32_t)from)
                                 : is_parameter ? registers_at(sampled, start)
                                                : NULL;
        value held;
        if (evaluate(&location, steps, count, registers, &held)) {
            arrput(values, ((frame_use){is_everywhere ? start : (uint32_t)from, held}));
        }
        if (!is_everywhere && count == 1) {
            add_later_values(sampled, steps, (uint32_t)from, (uint32_t)to, &values);
        }
    }
    return values;
}

static Dwarf_Op *only_step(Dwarf_Die *die, unsigned attribute) {
    Dwarf_Attribute location;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    bool is_one = dwarf_attr(die, attribute, &location) != NULL &&
                  dwarf_getlocation(&location, &steps, &count) == 0 && count == 1;
    return is_one ? steps : NULL;
}

static bool as_place(const Dwarf_Op *step, Dwarf_Die *host, const value *registers, value *place) {
    if (step->atom != DW_OP_fbreg) {
        return as_register(step, DW_OP_breg0, registers, place);
    }
    const Dwarf_Op *base = only_step(host, DW_AT_frame_base);
    *place = (value){STACK_NODE, 0};
    bool is_known = base != NULL && (base->atom == DW_OP_call_frame_cfa ||
                                     as_register(base, DW_OP_reg0, registers, place));
    *place = plus(*place, (uint32_t)step->number);
    return is_known;
}

frame_place *places_of_variable(const frame *sampled, Dwarf_Die *variable, Dwarf_Die *host,
                                const value *registers) {
    frame_place *places = NULL;
    Dwarf_Attribute location;
    Dwarf_Addr base = 0;
    Dwarf_Addr from = 0;
    Dwarf_Addr to = 0;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    if (dwarf_attr(variable, DW_AT_location, &location) == NULL) {
        return NULL;
    }
    for (ptrdiff_t next = 0;
         (next = dwarf_getlocations(&location, next, &base, &from, &to, &steps, &count)) > 0;) {
        value place;
        bool is_settled = count == 1 && (steps->atom == DW_OP_fbreg || to == (Dwarf_Addr)-1);
        if (count == 1 &&
            as_place(steps, host, is_settled ? registers : registers_at(sampled, (uint32_t)from),
                     &place) &&
            place.node != UNKNOWN_NODE && !is_constant(place)) {
            arrput(places, ((frame_place){place, (uint32_t)from, (uint32_t)to}));
        }
    }
    return places;
}
