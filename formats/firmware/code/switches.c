/* Jumps among a function's own labels: through a table of addresses or of distances, or to a place
 * that is computed from the program counter. */
#include "formats/firmware/code/walker.h"

#include <string.h>

enum { MOST_CASES = 1 << 16 };

/* The destination is base + factor * the table's entry. */
typedef struct jump_table {
    uint32_t base;
    uint32_t factor;
    const node *load;
    progression places;
} jump_table;

/* A table's address may have been spilled. */
static bool as_constant(const frame *out, value known, uint32_t *constant) {
    for (int hops = 0; hops < 4 && out->nodes[known.node].kind == NODE_RELOAD; hops++) {
        known = plus(out->nodes[known.node].left, known.offset);
    }
    *constant = known.offset;
    return known.node == ADDRESS_NODE;
}

/* Takes apart a constant plus an index. Where the index has no known range, a compiler's table
 * starts at the constant. */
static bool as_indexed(const frame *out, value known, progression *places, value *index) {
    const node *sum = &out->nodes[known.node];
    uint32_t base = 0;
    if (sum->kind != NODE_SUM) {
        return false;
    }
    *places = sum->indexes;
    *index = sum->right;
    if (!as_constant(out, sum->left, &base)) {
        *places = (progression){0, 1, 0};
        *index = sum->left;
        if (!as_constant(out, sum->right, &base)) {
            return false;
        }
    }
    if (places->count > UINT8_MAX || places->count == 0) { /* its type's range says little */
        places->first = 0;
    }
    places->first += base + known.offset;
    return true;
}

static bool as_table(const frame *out, value destination, jump_table *table) {
    progression ignored;
    value entry = destination;
    *table = (jump_table){.base = destination.offset, .factor = 1};
    if (as_indexed(out, destination, &ignored, &entry)) {
        const node *sum = &out->nodes[destination.node];
        as_constant(out, is_same(entry, sum->right) ? sum->left : sum->right, &table->base);
        table->base += destination.offset + entry.offset;
    }
    if (out->nodes[entry.node].kind == NODE_SCALE) {
        table->factor = out->nodes[entry.node].right.offset;
        entry = out->nodes[entry.node].left;
        table->base += entry.offset * table->factor;
    }
    table->load = &out->nodes[entry.node];
    return table->load->kind == NODE_LOAD &&
           as_indexed(out, table->load->left, &table->places, &entry);
}

/* The function whose labels they are: a helper's jump is its caller's. */
static ptrdiff_t host_of(const walker *walking) {
    uint32_t address = walking->running.address;
    uint32_t inner = walking->here.context;
    if (inner != 0 && walking->contexts[inner - 1].is_counted_apart) {
        address = walking->contexts[inner - 1].return_address - 2;
    }
    return address >= walking->start && address < walking->end
               ? (ptrdiff_t)walking->index
               : function_around(walking->running.program, address);
}

/* A case that cannot happen may lead to the function's end, and a rare one to its cold part. */
static bool is_label_of(const program *read, const function *host, uint32_t address) {
    if (address > host->address && address <= host->end) {
        return true;
    }
    ptrdiff_t other = function_around(read, address);
    return other != NO_FUNCTION &&
           strstr(function_symbol(&read->functions[other]), ".cold") != NULL;
}

static uint32_t *read_labels(program *read, const function *host, const jump_table *table) {
    uint32_t *labels = NULL;
    uint32_t size = table->load->size;
    uint32_t stride = table->places.stride > size ? table->places.stride : size;
    uint32_t count = table->places.count != 0 ? table->places.count : MOST_CASES;
    for (uint32_t place = table->places.first, entry = 0;
         count-- > 0 && read_constant(read, place, size, &entry); place += stride) {
        entry = table->load->code == OP_LOAD_SIGNED ? sign_extend(entry, 8 * size) : entry;
        uint32_t label = (table->base + table->factor * entry) & ~1U;
        bool is_in_code = read->image.machine == EM_ARM && place >= host->address &&
                          place < host->end && image_is_code(&read->image, place & ~1U);
        if (is_in_code || !is_label_of(read, host, label)) {
            break;
        }
        if (label != host->end) {
            arrput(labels, label);
        }
    }
    return labels;
}

/* A row of jumps, or else any instruction of an unrolled loop. */
static uint32_t *computed_labels(const program *read, const function *host, progression places) {
    uint32_t *labels = NULL;
    instruction step = {0};
    places.first &= ~1U;
    for (uint32_t address = places.first; places.stride >= 2 && address < host->end &&
                                          has_fact(read, address, BYTE_STARTS_INSTRUCTION);
         address += places.stride) {
        read->target->decode(&read->image, address, 0, &step);
        if (step.control != CONTROL_JUMP || step.condition != ALWAYS) {
            break;
        }
        arrput(labels, address);
    }
    if (arrlenu(labels) > 1) {
        return labels;
    }
    for (uint32_t address = host->address; host->end - address >= 2; address += 2) {
        if (has_fact(read, address, BYTE_STARTS_INSTRUCTION)) {
            arrput(labels, address);
        }
    }
    return labels;
}

bool follow_switch(walker *walking, value destination, bool is_call) {
    program *read = walking->running.program;
    const frame *out = walking->running.out;
    ptrdiff_t index = host_of(walking);
    if (index == NO_FUNCTION) {
        return false;
    }
    const function *host = &read->functions[index];
    jump_table table;
    progression places;
    value ignored;
    uint32_t *labels = NULL;
    if (as_table(out, destination, &table)) {
        labels = is_call ? NULL : read_labels(read, host, &table);
    } else if (as_indexed(out, destination, &places, &ignored) &&
               is_label_of(read, host, places.first - destination.offset)) {
        labels = computed_labels(read, host, places);
    }
    bool is_switch = labels != NULL;
    SORT_BY_ADDRESS(labels);
    walking->running.state.has_branched |= is_switch;
    for (size_t each = 0; each < arrlenu(labels); each++) {
        if ((each == 0 || labels[each] != labels[each - 1]) &&
            has_fact(read, labels[each], BYTE_STARTS_INSTRUCTION)) {
            walk_to_address(walking, labels[each]);
        }
    }
    arrfree(labels);
    return is_switch;
}
