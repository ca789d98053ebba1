#include "formats/firmware/debug/debug_info.h"

#include <dwarf.h>
#include <string.h>

const char *debug_text(Dwarf_Die *die, unsigned attribute) {
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

debug_function *debug_function_at(debug_info *debug, uint32_t address) {
    ptrdiff_t place = hmgeti(debug->functions, address);
    return place >= 0 ? &debug->functions[place].value : NULL;
}

debug_variable *debug_variable_at(debug_info *debug, uint32_t address) {
    ptrdiff_t place = hmgeti(debug->variables, address);
    return place >= 0 ? &debug->variables[place].value : NULL;
}

bool debug_is_compiled(debug_info *debug, uint32_t address) {
    debug_function *described = debug_function_at(debug, address);
    Dwarf_Die unit;
    return described != NULL && dwarf_diecu(&described->die, &unit, NULL, NULL) != NULL &&
           dwarf_srclang(&unit) != DW_LANG_Mips_Assembler;
}

static void add_variable(debug_info *debug, Dwarf_Die *die) {
    Dwarf_Attribute location;
    Dwarf_Attribute indexed;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    if (dwarf_attr(die, DW_AT_location, &location) == NULL ||
        (location.form != DW_FORM_exprloc && location.form != DW_FORM_block1) ||
        dwarf_getlocation(&location, &steps, &count) != 0 || count != 1) {
        return;
    }
    Dwarf_Addr address = steps->number;
    if (steps->atom == DW_OP_addr ||
        (steps->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
         dwarf_formaddr(&indexed, &address) == 0)) {
        uint32_t key = (uint32_t)address;
        if (key != 0) { /* where the linker leaves what it discards */
            hmput(debug->variables, key, ((debug_variable){*die, 0}));
        }
    }
}

static void add_class(debug_info *debug, Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    if (name != NULL && !dwarf_hasattr(die, DW_AT_declaration)) {
        Dwarf_Die *definitions = shget(debug->classes, name);
        arrput(definitions, *die);
        shput(debug->classes, name, definitions);
    }
}

static void add_inlined(inlined_range **ranges, Dwarf_Die *die) {
    const char *name = debug_text(die, DW_AT_name);
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0;
         name != NULL && (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        arrput(*ranges, ((inlined_range){(uint32_t)start, (uint32_t)end, name, *die}));
    }
}

static void add_children(debug_info *debug, Dwarf_Die *parent, inlined_range **ranges, int depth);

static void add_function(debug_info *debug, Dwarf_Die *die, int depth) {
    debug_function added = {*die, NULL};
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    add_children(debug, die, &added.inlined, depth + 1);
    bool has_code = dwarf_ranges(die, 0, &base, &start, &end) > 0 && start != 0;
    uint32_t address = (uint32_t)start & ~1U;
    if (has_code && debug_function_at(debug, address) == NULL) {
        hmput(debug->functions, address, added);
    } else {
        arrfree(added.inlined);
    }
}

static void add_children(debug_info *debug, Dwarf_Die *parent, inlined_range **ranges, int depth) {
    Dwarf_Die child;
    if (depth > DEEPEST_DWARF) {
        return;
    }
    FOR_EACH_CHILD(child, parent) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram && !dwarf_hasattr(&child, DW_AT_declaration)) {
            add_function(debug, &child, depth);
        } else if (tag == DW_TAG_variable) {
            add_variable(debug, &child);
        } else if (tag == DW_TAG_inlined_subroutine && ranges != NULL) {
            add_inlined(ranges, &child);
            add_children(debug, &child, ranges, depth + 1);
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace) {
            add_children(debug, &child, ranges, depth + 1);
        } else if (debug_is_record(&child)) {
            add_class(debug, &child);
            add_children(debug, &child, NULL, depth + 1);
        }
    }
}

void debug_open(debug_info *debug, const firmware_image *image) {
    *debug = (debug_info){.dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL)};
    Dwarf_Die root;
    Dwarf_CU *unit = NULL;
    while (debug->dwarf != NULL &&
           dwarf_get_units(debug->dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0) {
        if (root.addr != NULL) {
            add_children(debug, &root, NULL, 0);
        }
    }
}

void debug_close(debug_info *debug) {
    for (size_t index = 0; index < hmlenu(debug->functions); index++) {
        arrfree(debug->functions[index].value.inlined);
    }
    for (size_t index = 0; index < shlenu(debug->classes); index++) {
        arrfree(debug->classes[index].value);
    }
    hmfree(debug->functions);
    hmfree(debug->variables);
    shfree(debug->classes);
    dwarf_end(debug->dwarf);
}

/* A file is named as the compiler was given it. */
static const char *source_line(Dwarf_Die *die, const char *file, int line, text_pool *pool) {
    Dwarf_Die unit;
    if (file == NULL || line <= 0 || dwarf_diecu(die, &unit, NULL, NULL) == NULL) {
        return NULL;
    }
    const char *folder = debug_text(&unit, DW_AT_comp_dir);
    size_t length = folder != NULL ? strlen(folder) : 0;
    if (length > 0 && strncmp(file, folder, length) == 0 && file[length] == '/') {
        file += length + 1;
    }
    return pool_format(pool, "%s:%d", file, line);
}

/* libdw's dwarf_decl_file asserts on a damaged table of lines. */
static const char *declared_file(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    size_t count = 0;
    bool is_known =
        dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) == 0 &&
        dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) != NULL &&
        dwarf_getsrcfiles(&unit, &files, &count) == 0;
    return is_known ? dwarf_filesrc(files, number, NULL, NULL) : NULL;
}

const char *debug_definition(debug_function *described, text_pool *pool) {
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    if (described == NULL ||
        dwarf_formudata(dwarf_attr_integrate(&described->die, DW_AT_decl_line, &attribute),
                        &line) != 0) {
        return NULL;
    }
    return source_line(&described->die, declared_file(&described->die), (int)line, pool);
}

const char *debug_line(debug_function *described, uint32_t address, text_pool *pool) {
    Dwarf_Die unit;
    int line = 0;
    if (described == NULL || dwarf_diecu(&described->die, &unit, NULL, NULL) == NULL) {
        return NULL;
    }
    Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
    return row != NULL && dwarf_lineno(row, &line) == 0
               ? source_line(&unit, dwarf_linesrc(row, NULL, NULL), line, pool)
               : NULL;
}
