#include "formats/firmware/flow/objects.h"

#include <string.h>

ptrdiff_t object_at(const program *read, uint32_t address) {
    const image_symbol *object = image_object_at(&read->image, address);
    return object != NULL ? object - read->image.objects : -1;
}

bool holds_pointers(const program *read, uint32_t start, uint32_t size) {
    size_t count = size > 0 ? COUNT_UP_TO(read->pointers, start + size - 1) : 0;
    return count > 0 && read->pointers[count - 1].address >= start;
}

/* A linker script can gather variables between two labels, for code to run through as an array. */
static bool is_plain_section(const firmware_image *image, const image_section *section) {
    static const char *const names[] = {".data", ".bss", ".sdata", ".sbss", "datas", "bss"};
    bool is_plain = false;
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        is_plain |= strcmp(section->name, names[index]) == 0;
    }
    size_t next = COUNT_UP_TO(image->labels, section->address);
    for (; next < arrlenu(image->labels) &&
           image->labels[next].address - section->address < section->size;
         next++) {
        const char *name = image->labels[next].name;
        is_plain &= strcmp(name, "__global_pointer$") == 0 || strcmp(name, "_gp") == 0;
    }
    return is_plain && section->is_writable;
}

/* A compiler may reach an array's elements from an address outside it, as for a[i - 1], so the
 * machine code does not show which array is meant. */
static void choose_tracked(program *read, object_facts *facts) {
    const firmware_image *image = &read->image;
    const image_section *last = NULL;
    bool is_plain = false;
    for (size_t index = 0; index < arrlenu(image->objects); index++) {
        const image_symbol *object = &image->objects[index];
        const image_section *section = image_section_at(image, object->address);
        is_plain = section == last ? is_plain : section != NULL && is_plain_section(image, section);
        last = section;
        bool overlaps = index > 0 && object->address - object[-1].address < object[-1].size;
        facts[index].is_tracked =
            is_plain && !overlaps && object->size >= WORD && object->address % WORD == 0 &&
            (object->size == WORD ||
             (debug_contents(&read->debug, object->address) & HOLDS_ARRAYS) == 0);
    }
}

typedef struct use_counter {
    const program *read;
    object_facts *facts;
    const frame *walked;
    uint64_t function;
} use_counter;

static void count_pointer(const program *read, uint32_t pointer) {
    ptrdiff_t taken = function_pointed_to(read, pointer);
    if (taken != NO_FUNCTION && pointer != 0) {
        read->functions[taken].is_address_taken = true;
    }
}

/* An indexed address counts once, in the object where the whole of its constant part lies. A
 * function's other uses count once, and not at all beside that, since a register may be left over.
 */
static void count_use(void *context, value used, uint32_t user) {
    const use_counter *counter = context;
    const node *nodes = counter->walked->nodes;
    bool is_indexed =
        nodes[used.node].kind == NODE_SUM && nodes[used.node].left.node == ADDRESS_NODE;
    if (!is_indexed && (used.node != ADDRESS_NODE || nodes[user].kind == NODE_SUM)) {
        return;
    }
    count_pointer(counter->read, is_indexed ? 0 : used.offset);
    ptrdiff_t object =
        object_at(counter->read, used.offset + (is_indexed ? nodes[used.node].left.offset : 0));
    if (object < 0) {
        return;
    }
    object_facts *facts = &counter->facts[object];
    uint64_t place = counter->function << 32 | (is_indexed ? nodes[used.node].address : 0);
    bool is_same_function = facts->user >> 32 == counter->function;
    bool was_indexed = (uint32_t)facts->user != 0;
    facts->uses += !is_same_function || (is_indexed && was_indexed && facts->user != place);
    facts->user = is_indexed || !is_same_function ? place : facts->user;
}

object_facts *study_objects(program *read) {
    object_facts *facts = NULL;
    for (size_t index = 0; index < arrlenu(read->image.objects); index++) {
        arrput(facts, (object_facts){0});
    }
    arrput(facts, (object_facts){0}); /* so that there is an array */
    choose_tracked(read, facts);
    for (size_t index = 0; index < arrlenu(read->functions); index++) {
        frame *walked = &read->functions[index].walked;
        frame_mark_live(walked, count_use, &(use_counter){read, facts, walked, index + 1});
    }
    for (size_t index = 0; index < arrlenu(read->pointers); index++) {
        count_pointer(read, read->pointers[index].word);
        ptrdiff_t object = object_at(read, read->pointers[index].word);
        if (object >= 0) {
            facts[object].uses++;
        }
    }
    return facts;
}
