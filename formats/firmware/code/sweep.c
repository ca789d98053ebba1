/* A linear sweep over the code, and a search of all other bytes for addresses. */
#include "formats/firmware/code/program.h"

static void add_fact(program *read, uint32_t address, unsigned fact) {
    uint8_t *facts = byte_facts(read, address);
    if (facts != NULL) {
        *facts |= fact;
    }
}

static void note_literals(program *read, const instruction *step) {
    for (unsigned index = 0; index < step->count; index++) {
        const operation *each = &step->operations[index];
        if (each->code == OP_LOAD_LITERAL) {
            add_fact(read, each->left.constant + each->offset, BYTE_STARTS_LITERAL);
        } else if (each->left.source == IS_ADDRESS && each->left.constant != 0) {
            uint32_t offset = each->code == OP_ADD ? each->right.constant : each->offset;
            add_fact(read, each->left.constant + offset, BYTE_IN_POOL);
        }
    }
}

static void note_destination(program *read, function *swept, const instruction *step) {
    bool leaves = step->control == CONTROL_JUMP || step->control == CONTROL_CALL;
    uint32_t destination = step->destination.constant;
    if (leaves && step->destination.source == IS_ADDRESS) {
        ptrdiff_t callee = function_pointed_to(read, destination | read->target->code_bit);
        add_fact(read, destination, BYTE_IS_JUMPED_TO);
        if (callee != NO_FUNCTION) {
            arrput(swept->likely_callees, (size_t)callee);
        }
    }
}

static bool reads_stack_pointer(const target *processor, const instruction *step) {
    const operation *last = step->count > 0 ? &step->operations[step->count - 1] : NULL;
    return last != NULL && (last->code == OP_MOVE || last->code == OP_ADD) &&
           last->target != processor->stack_pointer &&
           (last->left.source == processor->stack_pointer ||
            last->right.source == processor->stack_pointer);
}

/* Symbols may overlap, as libgcc's do, and each byte is swept once. */
void sweep_function(program *read, size_t index) {
    function *swept = &read->functions[index];
    uint32_t end = swept->end;
    if (index + 1 < read->named_count && swept[1].address < end) {
        end = swept[1].address;
    }
    instruction step = {0};
    for (uint64_t address = swept->address; address < end; address += step.length) {
        if (!image_is_code(&read->image, (uint32_t)address)) {
            start_instruction(&step, (uint32_t)address, 2);
            continue;
        }
        read->target->decode(&read->image, (uint32_t)address, step.next_mode, &step);
        add_fact(read, step.address, BYTE_STARTS_INSTRUCTION);
        note_literals(read, &step);
        note_destination(read, swept, &step);
        swept->reads_stack_pointer |= reads_stack_pointer(read->target, &step);
        read->uses_float |= step.uses_float;
        read->is_secure |= step.is_secure;
    }
}

/* The walk sees what becomes of a literal. Bytes after a symbol with no size may be anything. */
static bool is_data(const program *read, uint32_t address) {
    if (has_fact(read, address, BYTE_STARTS_LITERAL)) {
        return false;
    }
    ptrdiff_t host = function_around(read, address);
    bool is_swept = has_fact(read, address & ~1U, BYTE_STARTS_INSTRUCTION) ||
                    image_is_code(&read->image, address & ~1U);
    if (host == NO_FUNCTION || !is_swept) {
        return true;
    }
    const function *around = &read->functions[host];
    return around->symbols[around->symbol_count - 1].size == 0 && read->image.machine != EM_ARM;
}

/* Only a packed structure has a pointer that is not aligned, and text has none at all. */
static bool may_hold_pointer(program *read, uint32_t address) {
    const image_symbol *object = image_object_at(&read->image, address);
    if (object == NULL) {
        return address % WORD == 0;
    }
    unsigned contents = debug_contents(&read->debug, object->address);
    return (contents & (address % WORD == 0 ? HOLDS_WORDS : HOLDS_POINTERS)) != 0;
}

static void search_section(program *read, const image_section *section) {
    for (uint32_t offset = 0; section->size - offset >= WORD; offset++) {
        const uint8_t *bytes = section->bytes + offset;
        uint32_t address = section->address + offset;
        uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
        if (word == 0 || image_section_at(&read->image, word) == NULL || !is_data(read, address) ||
            !may_hold_pointer(read, address)) {
            continue;
        }
        bool is_code = has_fact(read, word & ~1U, BYTE_STARTS_INSTRUCTION);
        if (is_code && function_pointed_to(read, word) == NO_FUNCTION) {
            arrput(read->labels, word & ~1U);
            add_fact(read, word & ~1U, BYTE_IS_JUMPED_TO);
        }
        arrput(read->pointers, ((data_pointer){address, word}));
    }
}

void find_data_pointers(program *read) {
    for (size_t index = 0; index < arrlenu(read->image.sections); index++) {
        if (read->image.sections[index].bytes != NULL) {
            search_section(read, &read->image.sections[index]);
        }
    }
    SORT_BY_ADDRESS(read->labels);
}
