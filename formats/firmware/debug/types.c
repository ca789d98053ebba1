/* Questions about DWARF's types. */
#include "formats/firmware/debug/debug_info.h"

#include <dwarf.h>
#include <string.h>

/* How many entries one question may look at; a damaged file can have types that hold themselves. */
enum { MOST_ENTRIES = 4096 };

enum { HOLDS_ANYTHING = CONTENTS_KNOWN | HOLDS_WORDS | HOLDS_POINTERS | HOLDS_ARRAYS };

static bool refers_to(Dwarf_Die *die, unsigned attribute, Dwarf_Die *other) {
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &found), other) != NULL;
}

bool debug_type_of(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Die named;
    return refers_to(die, DW_AT_type, &named) && dwarf_peel_type(&named, type) == 0;
}

bool debug_is_pointer(Dwarf_Die *type) {
    int tag = dwarf_tag(type);
    return tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
           tag == DW_TAG_rvalue_reference_type;
}

bool debug_is_record(Dwarf_Die *type) {
    int tag = dwarf_tag(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* A virtual base has an expression for its place. */
bool debug_member_offset(Dwarf_Die *member, uint32_t *offset) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    Dwarf_Op *steps = NULL;
    size_t count = 0;
    int tag = dwarf_tag(member);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
        dwarf_hasattr(member, DW_AT_declaration)) {
        return false;
    }
    if (dwarf_attr(member, DW_AT_data_member_location, &attribute) != NULL &&
        dwarf_formudata(&attribute, &number) != 0) {
        if (dwarf_getlocation(&attribute, &steps, &count) != 0 || count != 1 ||
            steps->atom != DW_OP_plus_uconst) {
            return false;
        }
        number = steps->number;
    }
    *offset = (uint32_t)number;
    return true;
}

bool debug_complete_type(debug_info *debug, Dwarf_Die *type) {
    if (!dwarf_hasattr(type, DW_AT_declaration)) {
        return true;
    }
    const char *name = dwarf_diename(type);
    Dwarf_Die *definitions = name != NULL ? shget(debug->classes, name) : NULL;
    for (size_t index = 1; index < arrlenu(definitions); index++) {
        if (dwarf_bytesize(&definitions[index]) != dwarf_bytesize(definitions)) {
            return false;
        }
    }
    if (definitions != NULL) {
        *type = *definitions;
    }
    return definitions != NULL;
}

static unsigned contents_of(Dwarf_Die *die, int depth, int *budget) {
    Dwarf_Die type;
    Dwarf_Die member;
    if (depth > DEEPEST_DWARF || --*budget < 0 || !debug_type_of(die, &type) ||
        dwarf_hasattr(&type, DW_AT_declaration)) {
        return HOLDS_ANYTHING;
    }
    int tag = dwarf_tag(&type);
    if (tag == DW_TAG_array_type) {
        return HOLDS_ARRAYS | contents_of(&type, depth + 1, budget);
    }
    if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type) {
        return dwarf_bytesize(&type) >= WORD ? HOLDS_WORDS : 0;
    }
    if (!debug_is_record(&type)) {
        return HOLDS_WORDS | HOLDS_POINTERS;
    }
    unsigned contents = 0;
    FOR_EACH_CHILD(member, &type) {
        tag = dwarf_tag(&member);
        if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
            !dwarf_hasattr(&member, DW_AT_declaration)) {
            contents |= contents_of(&member, depth + 1, budget);
        }
    }
    return contents;
}

unsigned debug_contents(debug_info *debug, uint32_t address) {
    debug_variable *variable = debug_variable_at(debug, address);
    int budget = MOST_ENTRIES;
    if (variable != NULL && variable->contents == 0) {
        variable->contents = CONTENTS_KNOWN | contents_of(&variable->die, 0, &budget);
    }
    return variable != NULL ? variable->contents : HOLDS_ANYTHING;
}

static void add_text(char **text, const char *more) {
    for (; *more != '\0'; more++) {
        arrput(*text, *more);
    }
}

/* Integers of one size are alike, and so are all pointers to functions. */
static void add_type(char **text, Dwarf_Die *die) {
    Dwarf_Die type = *die;
    for (int depth = 0; depth < DEEPEST_DWARF; depth++) {
        Dwarf_Attribute attribute;
        Dwarf_Word encoding = 0;
        if (!debug_type_of(&type, &type)) {
            add_text(text, "void");
            return;
        }
        int tag = dwarf_tag(&type);
        if (debug_is_pointer(&type) || tag == DW_TAG_array_type) {
            arrput(*text, '*');
            continue;
        }
        if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type) {
            dwarf_formudata(dwarf_attr(&type, DW_AT_encoding, &attribute), &encoding);
            arrput(*text, encoding == DW_ATE_float ? 'f' : 'i');
            arrput(*text,
                   (char)('0' + (tag == DW_TAG_base_type || depth == 0 ? dwarf_bytesize(&type) & 31
                                                                       : 0)));
        } else {
            const char *name = debug_is_record(&type) ? dwarf_diename(&type) : "function";
            add_text(text, name != NULL ? name : "{}");
        }
        return;
    }
}

static bool has_prototype(Dwarf_Die *die) {
    Dwarf_Die unit;
    int language = dwarf_diecu(die, &unit, NULL, NULL) != NULL ? dwarf_srclang(&unit) : 0;
    return dwarf_hasattr_integrate(die, DW_AT_prototyped) || language == DW_LANG_C_plus_plus ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

const char *debug_signature(Dwarf_Die *die, text_pool *pool) {
    Dwarf_Die origin = *die;
    Dwarf_Die parameter;
    char *text = NULL;
    for (int depth = 0; depth < DEEPEST_DWARF; depth++) {
        Dwarf_Attribute found;
        Dwarf_Die next;
        if (dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &found), &next) != NULL) {
            origin = next;
        }
    }
    bool is_known = has_prototype(&origin);
    add_type(&text, &origin);
    FOR_EACH_CHILD(parameter, &origin) {
        if (dwarf_tag(&parameter) == DW_TAG_formal_parameter) {
            arrput(text, ',');
            add_type(&text, &parameter);
        } else if (dwarf_tag(&parameter) == DW_TAG_unspecified_parameters) {
            add_text(&text, ",...");
        }
    }
    const char *signature =
        is_known && text != NULL ? pool_copy_part(pool, text, arrlenu(text)) : NULL;
    arrfree(text);
    return signature;
}
