#include "cli/check/symbols/variables.h"

#include "cli/check/containers.h"
#include "cli/check/report/values.h"

#include <dwarf.h>
#include <string.h>

enum { DEEPEST_NESTING = 64 };

static bool type_of(Dwarf_Die *typed, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(typed, DW_AT_type, &attribute), type) != NULL &&
           dwarf_peel_type(type, type) == 0;
}

/* 0 if it is not known. */
static Dwarf_Word size_of(Dwarf_Die *typed) {
    Dwarf_Die type;
    Dwarf_Word size = 0;
    return type_of(typed, &type) && dwarf_aggregate_size(&type, &size) == 0 ? size : 0;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

/* Each of the next two names one level, and leaves `part` and `offset` for the next. */

static bool select_element(FILE *name, Dwarf_Die *array, Dwarf_Die *part, Dwarf_Word *offset) {
    Dwarf_Word stride = size_of(part);
    Dwarf_Die range;
    for (int end = dwarf_child(array, &range); end == 0; end = dwarf_siblingof(&range, &range)) {
        Dwarf_Word count = number_of(&range, DW_AT_count);
        count = count != 0 ? count : number_of(&range, DW_AT_upper_bound) + 1;
        stride = count != 0 ? stride / count : 0;
        if (stride == 0) {
            return false;
        }
        fprintf(name, "[%lu]", *offset / stride);
        *offset %= stride;
    }
    *part = *array;
    return true;
}

/* Of a union's members it prefers one that can hold a pointer. */
static bool select_member(FILE *name, Dwarf_Die *record, Dwarf_Die *part, Dwarf_Word *offset) {
    bool is_found = false;
    Dwarf_Die each;
    Dwarf_Die type;
    for (int end = dwarf_child(record, &each); end == 0; end = dwarf_siblingof(&each, &each)) {
        bool is_field = dwarf_tag(&each) == DW_TAG_member || dwarf_tag(&each) == DW_TAG_inheritance;
        if (is_field && !dwarf_hasattr(&each, DW_AT_declaration) &&
            *offset - number_of(&each, DW_AT_data_member_location) < size_of(&each) &&
            (!is_found || (type_of(&each, &type) && dwarf_tag(&type) == DW_TAG_pointer_type))) {
            *part = each;
            is_found = true;
        }
    }
    if (!is_found) {
        return false;
    }
    const char *field = dwarf_diename(part);
    if (field != NULL && strncmp(field, "_M_", strlen("_M_")) == 0) {
        return false; /* the insides of a C++ container */
    }
    if (field != NULL) {
        fprintf(name, ".%s", field);
    }
    *offset -= number_of(part, DW_AT_data_member_location);
    return true;
}

static char *name_part(const char *whole, Dwarf_Die part, Dwarf_Word offset) {
    char *text = NULL;
    size_t length = 0;
    FILE *name = open_memstream(&text, &length);
    fputs(whole, name);
    Dwarf_Die type;
    bool goes_on = true;
    for (int depth = 0; goes_on && depth < DEEPEST_NESTING && type_of(&part, &type); depth++) {
        int tag = dwarf_tag(&type);
        if (tag == DW_TAG_array_type) {
            goes_on = select_element(name, &type, &part, &offset);
        } else {
            goes_on = (tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
                       tag == DW_TAG_union_type) &&
                      select_member(name, &type, &part, &offset);
        }
    }
    fclose(name);
    return text;
}

/* The first operation of a DWARF expression, if it is the only one. */
static bool simple_location(Dwarf_Die *die, unsigned name, Dwarf_Addr pc, Dwarf_Op *only) {
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (dwarf_attr(die, name, &attribute) == NULL ||
        dwarf_getlocation_addr(&attribute, pc, &operations, &count, 1) != 1 || count != 1) {
        return false;
    }
    *only = *operations;
    Dwarf_Attribute indirect;
    if (only->atom == DW_OP_addrx &&
        dwarf_getlocation_attr(&attribute, operations, &indirect) == 0 &&
        dwarf_formaddr(&indirect, &only->number) == 0) {
        only->atom = DW_OP_addr;
    }
    return true;
}

static void collect_globals(module *file, Dwarf_Die *scope, int depth) {
    Dwarf_Die each;
    for (int end = dwarf_child(scope, &each); end == 0; end = dwarf_siblingof(&each, &each)) {
        int tag = dwarf_tag(&each);
        Dwarf_Op location;
        if (tag == DW_TAG_variable && simple_location(&each, DW_AT_location, 0, &location) &&
            location.atom == DW_OP_addr) {
            uintptr_t start = location.number + file->dwarf_bias;
            arrput(file->variables, ((die_range){start, start + size_of(&each), each}));
        } else if (depth < DEEPEST_NESTING &&
                   (tag == DW_TAG_namespace || tag == DW_TAG_subprogram ||
                    tag == DW_TAG_lexical_block)) {
            collect_globals(file, &each, depth + 1);
        }
    }
}

static die_range *global_at(module *file, uintptr_t address) {
    if (!file->has_read_variables && units_of(file) != NULL) {
        file->has_read_variables = true;
        for (Dwarf_Die *unit = NULL;
             (unit = dwfl_module_nextcu(file->handle, unit, &file->dwarf_bias)) != NULL;) {
            collect_globals(file, unit, 0);
        }
        SORT(file->variables, compare_ranges);
    }
    return RANGE_AT(file->variables, address);
}

char *name_global(module *file, uintptr_t address) {
    const symbol *named = symbol_at(file, address);
    die_range *variable = global_at(file, address);
    const char *declared = variable != NULL ? dwarf_diename(&variable->die) : NULL;
    if (named == NULL && declared == NULL) {
        return formatted("%s+0x%lx", last_component(file->path), address);
    }
    bool is_qualified = named != NULL && (declared == NULL || *named->name == '_');
    char *whole = demangle(is_qualified ? named->name : declared);
    char *name = declared != NULL ? name_part(whole, variable->die, address - variable->start)
                 : address > named->start ? formatted("%s+%lu", whole, address - named->start)
                                          : formatted("%s", whole);
    free(whole);
    return name;
}

static bool is_register(Dwarf_Op location) {
    return location.atom >= DW_OP_reg0 && location.atom <= DW_OP_reg31;
}

/* What DW_OP_fbreg counts from. */
static uintptr_t frame_base(Dwarf_Die *function, Dwarf_Addr pc, const machine_frame *frame) {
    Dwarf_Op base;
    return simple_location(function, DW_AT_frame_base, pc, &base) && is_register(base)
               ? frame->registers[base.atom - DW_OP_reg0]
               : frame->cfa;
}

static char *name_in_scope(Dwarf_Die *scope, Dwarf_Addr pc, const machine_frame *frame,
                           uintptr_t base, uintptr_t address, uintptr_t value) {
    Dwarf_Die each;
    for (int end = dwarf_child(scope, &each); end == 0; end = dwarf_siblingof(&each, &each)) {
        Dwarf_Op location;
        const char *name = dwarf_diename(&each);
        if (name == NULL || !simple_location(&each, DW_AT_location, pc, &location)) {
            continue;
        }
        if (is_register(location) && frame->registers[location.atom - DW_OP_reg0] == value) {
            return name_part(name, each, 0);
        }
        uintptr_t offset = address - (base + location.number);
        if (location.atom == DW_OP_fbreg && offset < size_of(&each)) {
            return name_part(name, each, offset);
        }
    }
    return NULL;
}

char *name_local(const loaded_module *code, const machine_frame *frame, uintptr_t address,
                 uintptr_t value) {
    Dwarf_Die *scopes = scopes_at(code->file, address_in_file(code, frame->pc));
    Dwarf_Addr pc = address_in_file(code, frame->pc) - code->file->dwarf_bias;
    char *name = NULL;
    for (size_t index = 1; name == NULL && index < arrlenu(scopes); index++) {
        uintptr_t base = frame_base(&scopes[1], pc, frame);
        name = name_in_scope(&scopes[index], pc, frame, base, address, value);
    }
    arrfree(scopes);
    return name;
}
