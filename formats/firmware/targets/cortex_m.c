/* Cortex-M: the vector table, exception frames and a kernel's saved context. */
#include "formats/firmware/system/arguments.h"
#include "formats/firmware/system/interrupts.h"
#include "formats/firmware/targets/thumb.h"

#include <string.h>

/* What taking an exception pushes, by the architecture's PushStack and PushCalleeStack:
 *
 *   r0-r3, r12, lr, pc and xPSR                           32 bytes, always
 *   s0-s15, FPSCR and Helium's VPR                        72, once the code has used either unit
 *   s16-s31                                               64 more, in secure state with FPCCR.TS
 *   r4-r11 and a signature                                40, from secure to non-secure state
 *   padding to 8 bytes                                     4 */
enum {
    BASIC_FRAME = 32,
    FLOAT_FRAME = 72,
    SECURE_FLOAT_FRAME = 64,
    SECURE_FRAME = 40,
    PADDING = 4
};

enum { SYSTEM_VECTORS = 16, MOST_VECTORS = 512, TABLE_ALIGNMENT = 128, HARD_FAULT = 3 };

/* Values of Tag_CPU_arch. Armv6-M has two bits of priority. */
enum { ARMV6_M = 11, ARMV6S_M = 12, ARMV8_M_BASELINE = 16, ARMV6_M_LEVELS = 4 };

static const uint32_t vector_table_register = 0xE000ED08;
static const uint32_t float_context_register = 0xE000EF34;
static const uint32_t first_system_address = 0xE0000000;

static uint32_t word_at(const program *read, uint32_t address) {
    uint32_t word = 0;
    image_read(&read->image, address, WORD, &word);
    return word;
}

static bool points_to_code(const program *read, uint32_t word) {
    return word % 2 == 1 && image_is_code(&read->image, word - 1);
}

/* A table holds the first stack pointer, the reset handler and then the other handlers. */
static bool may_be_table(const program *read, uint32_t address) {
    uint32_t stack = word_at(read, address);
    return stack % WORD == 0 && !has_fact(read, address, BYTE_STARTS_LITERAL) &&
           !has_fact(read, address + WORD, BYTE_STARTS_LITERAL) &&
           points_to_code(read, word_at(read, address + WORD));
}

static bool is_reserved(uint32_t number) {
    return (number >= 7 && number <= 10) || number == 13;
}

/* A table may be made of several objects, but not of one that the program uses for itself. */
static bool ends_table(const program *read, const interrupts *found, uint32_t start,
                       uint32_t address) {
    ptrdiff_t first = object_at(read, start);
    ptrdiff_t object = object_at(read, address);
    uint32_t word = word_at(read, address);
    uint32_t number = (address - start) / WORD;
    if (image_section_at(&read->image, address) == NULL ||
        image_bytes(&read->image, address, WORD) == NULL ||
        has_fact(read, address, BYTE_STARTS_FUNCTION | BYTE_STARTS_LITERAL) ||
        number == MOST_VECTORS) {
        return true;
    }
    if (object >= 0 && object == first) {
        return false;
    }
    return (object >= 0 && found->objects[object].uses > 0 &&
            strcasestr(read->image.objects[object].name, "vector") == NULL) ||
           (word != 0 && !points_to_code(read, word) &&
            (number >= SYSTEM_VECTORS || !is_reserved(number)));
}

static void read_table(program *read, interrupts *found, uint32_t start) {
    if (is_in_ranges(found->tables, start)) {
        return;
    }
    uint32_t address = start + 2 * WORD;
    size_t reset = function_at(read, word_at(read, start + WORD) - 1);
    add_start(found, reset);
    found->first_stack_pointer =
        found->tables == NULL ? word_at(read, start) : found->first_stack_pointer;
    for (; !ends_table(read, found, start, address); address += WORD) {
        uint32_t word = word_at(read, address);
        uint32_t number = (address - start) / WORD;
        if (points_to_code(read, word)) {
            size_t function = function_at(read, word - 1);
            if (function != reset) {
                add_handler(found, function, number <= HARD_FAULT);
            }
        } else if (word % 2 == 1 && word < first_system_address && !is_reserved(number)) {
            arrput(found->unknown_handlers,
                   ((code_remark){reset, read->functions[reset].address,
                                  "the vector table has a handler that is not in the image"}));
        }
    }
    arrput(found->tables, ((address_range){start, address - start}));
}

static bool is_named_as_table(const char *name) {
    return strcasestr(name, "vector") != NULL;
}

static void find_tables(program *read, interrupts *found) {
    const firmware_image *image = &read->image;
    for (size_t index = 0; index < arrlenu(read->pointers); index++) {
        uint32_t start = read->pointers[index].address - WORD;
        const image_section *section = image_section_at(image, start);
        const image_symbol *object = image_object_at(image, start);
        if (section == NULL || start % WORD != 0 || !may_be_table(read, start)) {
            continue;
        }
        bool is_entry = read->pointers[index].word == (image->entry | 1);
        bool is_first = start == section->address &&
                        (section == image->sections || is_named_as_table(section->name));
        bool is_named =
            object != NULL && object->address == start && is_named_as_table(object->name);
        if (is_first ||
            (is_entry && (start % TABLE_ALIGNMENT == 0 || start == section->address || is_named)) ||
            (is_named && start % TABLE_ALIGNMENT == 0)) {
            read_table(read, found, start);
        }
    }
}

/* The handlers in a table that the program builds as it runs are not known. */
static void follow_moved_table(program *read, interrupts *found, size_t index, frame_store store) {
    call_values *values = find_values(read, index, store.address, store.stored);
    bool is_known = true;
    for (size_t each = 0; each < arrlenu(values); each++) {
        constant start = values[each].values[0];
        uint32_t ignored = 0;
        if (start.is_known && read_constant(read, start.number, WORD, &ignored) &&
            may_be_table(read, start.number)) {
            read_table(read, found, start.number);
        } else {
            is_known &= start.is_known && start.number == 0;
        }
    }
    if (!is_known) {
        arrput(found->unknown_handlers,
               ((code_remark){
                   index, store.address,
                   "it moves the vector table, so handlers may be set as the program runs"}));
    }
    arrfree(values);
}

/* Whether a value that is stored in FPCCR may set its bit TS. */
static bool treats_floats_as_secure(const frame *walked, value stored) {
    enum { TS = 26 };
    for (int hops = 0; hops < 8 && !is_constant(stored); hops++) {
        const node *made = &walked->nodes[stored.node];
        if (made->kind == NODE_LOAD) {
            return false;
        }
        if (made->kind != NODE_OTHER || !is_constant(made->right) ||
            (made->code != OP_AND && bit(made->right.offset, TS))) {
            return true;
        }
        stored = made->left;
    }
    return !is_constant(stored) || bit(stored.offset, TS);
}

/* Returns whether the program may set FPCCR.TS. */
static bool follow_system_stores(program *read, interrupts *found) {
    bool may_set = false;
    for (size_t index = 0; index < read->named_count; index++) {
        for (size_t each = 0; each < arrlenu(read->functions[index].walked.stores); each++) {
            frame_store store = read->functions[index].walked.stores[each];
            if (is_constant(store.place) && store.place.offset == vector_table_register) {
                follow_moved_table(read, found, index, store);
            } else if (is_constant(store.place) && store.place.offset == float_context_register) {
                may_set |= treats_floats_as_secure(&read->functions[index].walked, store.stored);
            }
        }
    }
    return may_set;
}

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

/* With no table in the image, CMSIS's names tell the handlers. The non-secure state may call a
 * secure entry function from any of its own handlers, so each counts as one. */
static void find_named_handlers(program *read, interrupts *found) {
    for (size_t index = 0; index < read->named_count; index++) {
        const function *each = &read->functions[index];
        const char *name = function_symbol(each);
        instruction first;
        thumb_decode(&read->image, each->address, 0, &first);
        bool is_gateway = first.is_secure && first.control == CONTROL_NEXT;
        bool is_secure_entry = false;
        for (size_t alias = 0; alias < each->symbol_count; alias++) {
            is_secure_entry |=
                strncmp(each->symbols[alias].name, "__acle_se_", strlen("__acle_se_")) == 0;
        }
        bool is_cmsis = found->tables == NULL && each->address != read->image.entry &&
                        strcmp(name, "Reset_Handler") != 0 &&
                        (ends_with(name, "_Handler") || ends_with(name, "_IRQHandler"));
        if (each->callers == NULL ? is_gateway || is_secure_entry || is_cmsis : is_gateway) {
            add_handler(found, index, false);
        }
    }
}

/* How far below PSP a place may lie; negative if it is not reached from PSP. */
static int64_t below_task_stack(const frame *walked, value place, int *budget) {
    const node *made = &walked->nodes[place.node];
    int64_t deepest = place.node == TASK_STACK_NODE ? -(int64_t)(int32_t)place.offset : INT32_MIN;
    uint32_t next = made->kind == NODE_PHI ? made->last_input : 0;
    for (; next != 0 && --*budget > 0; next = walked->inputs[next - 1].earlier) {
        int64_t depth =
            below_task_stack(walked, plus(walked->inputs[next - 1].input, place.offset), budget);
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

/* The context is what a switch stores below PSP. Kernels save the floating-point registers only for
 * a task that has used them. */
static void measure_context(const frame *walked, interrupts *found) {
    uint32_t deepest = 0;
    uint32_t floats = 0;
    uint32_t float_store = 0;
    for (size_t index = 0; index < arrlenu(walked->stores); index++) {
        const frame_store *store = &walked->stores[index];
        int budget = 64;
        int64_t depth = below_task_stack(walked, store->place, &budget);
        deepest = depth > deepest ? (uint32_t)depth : deepest;
        if (depth > 0 && store->is_float && (floats == 0 || store->address == float_store)) {
            floats += store->size;
            float_store = store->address;
        }
    }
    bool is_optional = walked->has_branches && floats < deepest;
    uint32_t basic = is_optional ? deepest - floats : deepest;
    found->context = basic > found->context ? basic : found->context;
    found->float_context = deepest > found->float_context ? deepest : found->float_context;
}

static void find_interrupts(program *read, interrupts *found) {
    unsigned architecture = read->image.arm_architecture;
    find_tables(read, found);
    if (image_is_code(&read->image, read->image.entry)) {
        add_start(found, function_at(read, read->image.entry));
    }
    bool saves_all_floats = follow_system_stores(read, found) && architecture >= ARMV8_M_BASELINE;
    find_named_handlers(read, found);
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        const frame *walked = &read->functions[index].walked;
        if (walked->switches_tasks && walked->nodes[TASK_STACK_NODE].is_live) {
            found->has_context_switch = true;
            found->context_switch = index;
            measure_context(walked, found);
        }
    }
    found->has_other_state = read->is_secure;
    found->frame = BASIC_FRAME + PADDING + (read->is_secure ? SECURE_FRAME : 0);
    found->float_frame = found->frame;
    if (read->uses_float) {
        found->float_frame +=
            FLOAT_FRAME + (read->is_secure || saves_all_floats ? SECURE_FLOAT_FRAME : 0);
    }
    found->priority_levels =
        architecture == ARMV6_M || architecture == ARMV6S_M ? ARMV6_M_LEVELS : 0;
}

/* By the architecture's memory map. VTOR leads to handlers, which may be another image's. */
static bool is_device(uint32_t address) {
    return address >> 29 == 2 || (address >= 0xA0000000 && address != vector_table_register);
}

const target cortex_m_target = {.register_count = 15,
                                .stack_pointer = SP,
                                .return_address = LR,
                                .first_argument = 0,
                                .argument_count = 4,
                                .caller_saved = 0x500F, /* r0-r3, r12 and lr */
                                .code_bit = 1,
                                .stack_alignment = 8,
                                .is_device = is_device,
                                .decode = thumb_decode,
                                .find_interrupts = find_interrupts};
