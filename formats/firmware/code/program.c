#include "formats/firmware/code/program.h"

#include "formats/firmware/code/walk.h"

#include <string.h>

uint8_t *byte_facts(const program *read, uint32_t address) {
    const image_section *section = image_section_at(&read->image, address);
    uint8_t *facts = section != NULL ? read->byte_facts[section - read->image.sections] : NULL;
    return facts != NULL ? facts + (address - section->address) : NULL;
}

bool has_fact(const program *read, uint32_t address, unsigned fact) {
    const uint8_t *facts = byte_facts(read, address);
    return facts != NULL && (*facts & fact) != 0;
}

/* A table within a function is constant even if the function is copied to RAM. */
bool read_constant(const program *read, uint32_t address, uint32_t size, uint32_t *number) {
    const image_section *section = image_section_at(&read->image, address);
    if (section == NULL || section->bytes == NULL) {
        return false;
    }
    if (section->is_writable) {
        ptrdiff_t host = function_around(read, address);
        if (host == NO_FUNCTION || read->functions[host].symbols[0].size == 0) {
            return false;
        }
    }
    return image_read(&read->image, address, size, number);
}

ptrdiff_t function_around(const program *read, uint32_t address) {
    size_t count = count_up_to(read->functions, read->named_count, sizeof(function), address);
    return count > 0 && address < read->functions[count - 1].end ? (ptrdiff_t)count - 1
                                                                 : NO_FUNCTION;
}

ptrdiff_t function_pointed_to(const program *read, uint32_t pointer) {
    uint32_t address = pointer - read->target->code_bit;
    return has_fact(read, address, BYTE_STARTS_FUNCTION) ? function_around(read, address)
                                                         : NO_FUNCTION;
}

const char *function_symbol(const function *named) {
    return named->symbol_count > 0 ? named->symbols[named->symbol_count - 1].name : "";
}

bool function_is_named(const function *named, const char *name) {
    size_t length = strlen(name);
    for (size_t index = 0; index < named->symbol_count; index++) {
        const char *symbol = named->symbols[index].name;
        if (strncmp(symbol, name, length) == 0 && (symbol[length] == 0 || symbol[length] == '.')) {
            return true;
        }
    }
    return false;
}

bool is_switch_helper(const function *named) {
    return strncmp(function_symbol(named), "__gnu_thumb1_case_", strlen("__gnu_thumb1_case_")) == 0;
}

void add_ranges_of(program *read, const char *name, address_range **ranges) {
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        const function *host = &read->functions[index];
        const debug_function *known = debug_function_at(&read->debug, host->address);
        if (function_is_named(host, name)) {
            arrput(*ranges, ((address_range){host->address, host->end - host->address}));
        }
        for (size_t each = 0; known != NULL && each < arrlenu(known->inlined); each++) {
            const inlined_range *range = &known->inlined[each];
            if (strcmp(range->name, name) == 0) {
                arrput(*ranges, ((address_range){range->start, range->end - range->start}));
            }
        }
    }
}

bool is_in_ranges(const address_range *ranges, uint32_t address) {
    for (size_t index = 0; index < arrlenu(ranges); index++) {
        if (address - ranges[index].start < ranges[index].size) {
            return true;
        }
    }
    return false;
}

/* Code whose symbol gives no size reaches to whatever comes next. */
static uint32_t end_of_code(const program *read, uint32_t address, uint32_t size) {
    const firmware_image *image = &read->image;
    const image_section *section = image_section_at(image, address);
    uint32_t end = section->address + section->size;
    if (size > 0) {
        return size < end - address ? address + size : end;
    }
    const image_symbol *kinds[] = {image->functions, image->objects};
    for (size_t kind = 0; kind < 2; kind++) {
        size_t next = COUNT_UP_TO(kinds[kind], address);
        if (next < arrlenu(kinds[kind]) && kinds[kind][next].address < end) {
            end = kinds[kind][next].address;
        }
    }
    return end;
}

static void add_named_functions(program *read) {
    const image_symbol *symbols = read->image.functions;
    for (size_t first = 0, next = 0; first < arrlenu(symbols); first = next) {
        uint32_t address = symbols[first].address;
        next = COUNT_UP_TO(symbols, address);
        if (byte_facts(read, address) != NULL) {
            hmput(read->by_address, address, arrlenu(read->functions));
            arrput(read->functions,
                   ((function){.address = address,
                               .end = end_of_code(read, address, symbols[next - 1].size),
                               .symbols = &symbols[first],
                               .symbol_count = next - first}));
            *byte_facts(read, address) |= BYTE_STARTS_FUNCTION;
        }
    }
    read->named_count = arrlenu(read->functions);
}

static void note_callers(program *read, size_t index) {
    const frame_call *calls = read->functions[index].walked.calls;
    for (size_t call = 0; call < arrlenu(calls); call++) {
        if (calls[call].callee != NO_FUNCTION) {
            arrput(read->functions[calls[call].callee].callers, ((call_place){index, call}));
        }
    }
}

/* Callees are walked before their callers, which then know which registers survive each call. A
 * walk that meets a callee that is not started names it, and is done again after it. */
static void walk_from(program *read, size_t first) {
    size_t *pending = NULL;
    arrput(pending, first);
    while (arrlenu(pending) > 0) {
        size_t index = arrlast(pending);
        size_t height = arrlenu(pending);
        function *top = &read->functions[index];
        top->is_started = true;
        while (arrlenu(top->likely_callees) > 0 && arrlenu(pending) == height) {
            size_t callee = arrpop(top->likely_callees);
            if (!read->functions[callee].is_started) {
                arrput(pending, callee);
            }
        }
        if (arrlenu(pending) == height && walk_function(read, index)) {
            note_callers(read, index);
            arrsetlen(pending, height - 1);
        }
    }
    arrfree(pending);
}

size_t function_at(program *read, uint32_t address) {
    ptrdiff_t known = hmgeti(read->by_address, address);
    if (known >= 0) {
        return read->by_address[known].value;
    }
    size_t index = arrlenu(read->functions);
    const image_symbol *label = image_label_at(&read->image, address);
    hmput(read->by_address, address, index);
    arrput(read->functions, ((function){.address = address,
                                        .end = end_of_code(read, address, 0),
                                        .symbols = label,
                                        .symbol_count = label != NULL}));
    sweep_function(read, index);
    walk_from(read, index);
    return index;
}

bool program_open(program *read, const char *path) {
    *read = (program){0};
    firmware_image *image = &read->image;
    if (!image_open(image, path)) {
        return false;
    }
    read->target = image->machine == EM_ARM ? &cortex_m_target : &riscv_target;
    for (size_t index = 0; index < arrlenu(image->sections); index++) {
        uint8_t *facts = NULL;
        if (image->sections[index].bytes != NULL) {
            memset(arraddnptr(facts, image->sections[index].size), 0, image->sections[index].size);
        }
        arrput(read->byte_facts, facts);
    }
    const image_symbol *global_pointer = image_find(image, "__global_pointer$");
    read->global_pointer = global_pointer != NULL ? global_pointer->address : 0;
    read->has_exceptions = image_find(image, "__gxx_personality_v0") != NULL ||
                           image_find(image, "__gcc_personality_v0") != NULL;
    debug_open(&read->debug, image);
    add_named_functions(read);
    for (size_t index = 0; index < read->named_count; index++) {
        sweep_function(read, index);
    }
    find_data_pointers(read);
    for (size_t index = 0; index < read->named_count; index++) {
        if (!read->functions[index].is_started) {
            walk_from(read, index);
        }
    }
    return true;
}

void program_close(program *read) {
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        frame_release(&read->functions[index].walked);
        arrfree(read->functions[index].likely_callees);
        arrfree(read->functions[index].callers);
    }
    for (size_t index = 0; index < arrlenu(read->byte_facts); index++) {
        arrfree(read->byte_facts[index]);
    }
    arrfree(read->functions);
    hmfree(read->by_address);
    arrfree(read->byte_facts);
    arrfree(read->pointers);
    arrfree(read->labels);
    debug_close(&read->debug);
    image_close(&read->image);
}
