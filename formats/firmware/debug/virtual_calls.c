/* Class hierarchy analysis (Dean, Grove and Chambers), over the tables of the Itanium C++ ABI. */
#include "formats/firmware/debug/call_types.h"

#include "formats/firmware/debug/names.h"

#include <dwarf.h>
#include <string.h>

enum { MOST_BASES = 1000 };

/* A template's arguments are spelled differently by DWARF and by the demangler. */
static bool is_same_class(const char *left, const char *right) {
    size_t length = strcspn(left, "<");
    return length == strcspn(right, "<") && strncmp(left, right, length) == 0;
}

/* A class that DWARF does not define may derive from any. */
static bool may_derive(debug_info *debug, const char *name, const char *base, int *budget) {
    if (name == NULL || is_same_class(name, base) || --*budget < 0) {
        return true;
    }
    Dwarf_Die *definitions = shget(debug->classes, name);
    Dwarf_Die member;
    Dwarf_Die parent;
    for (size_t index = 0; index < arrlenu(definitions); index++) {
        FOR_EACH_CHILD(member, &definitions[index]) {
            if (dwarf_tag(&member) == DW_TAG_inheritance &&
                (!debug_type_of(&member, &parent) ||
                 may_derive(debug, dwarf_diename(&parent), base, budget))) {
                return true;
            }
        }
    }
    return definitions == NULL;
}

/* "vtable for a::B<c::D>" gives "B<c::D>". */
static const char *class_of_table(const char *title) {
    const char *name = title + strlen("vtable for ");
    int nesting = 0;
    for (const char *each = name; *each != '\0'; each++) {
        nesting += (*each == '<' || *each == '(') - (*each == '>' || *each == ')');
        name = nesting == 0 && *each == ':' ? each + 1 : name;
    }
    return name;
}

static ptrdiff_t function_in(const program *read, uint32_t address) {
    uint32_t word = 0;
    return image_read(&read->image, address, WORD, &word) && word != 0
               ? function_pointed_to(read, word)
               : NO_FUNCTION;
}

/* An object points just past two words that are no functions: a distance and the type's record.
 * With several bases, one symbol holds several such tables. */
static void add_targets(const program *read, const image_symbol *table, uint32_t offset,
                        size_t **targets) {
    for (uint64_t start = (uint64_t)2 * WORD; start + offset < table->size; start += WORD) {
        uint32_t first = table->address + (uint32_t)start;
        ptrdiff_t callee = function_in(read, first + offset);
        if (callee != NO_FUNCTION && function_in(read, first - WORD) == NO_FUNCTION &&
            function_in(read, first - 2 * WORD) == NO_FUNCTION) {
            arrput(*targets, (size_t)callee);
        }
    }
}

size_t *virtual_targets(program *read, const char *base, uint32_t offset) {
    size_t *targets = NULL;
    text_pool pool = {0};
    for (size_t index = 0; index < arrlenu(read->image.objects); index++) {
        const image_symbol *table = &read->image.objects[index];
        int budget = MOST_BASES;
        if (strncmp(table->name, "_ZTV", strlen("_ZTV")) == 0) {
            const char *title = demangled(table->name, &pool);
            if (title == table->name ||
                may_derive(&read->debug, class_of_table(title), base, &budget)) {
                add_targets(read, table, offset, &targets);
            }
        } else if (strncmp(table->name, "_ZTC", strlen("_ZTC")) == 0) { /* used in construction */
            add_targets(read, table, offset, &targets);
        }
    }
    pool_release(&pool);
    return targets;
}
