/* What DWARF adds to an image: source lines, inlined functions and the types of variables. An image
 * may have none, or have it for only some of its functions. */
#ifndef FORMATS_FIRMWARE_DEBUG_DEBUG_INFO_H
#define FORMATS_FIRMWARE_DEBUG_DEBUG_INFO_H

#include "formats/firmware/image.h"

#include <elfutils/libdw.h>

/* No real tree of entries, and no real chain of types, is deeper. */
enum { DEEPEST_DWARF = 64 };

typedef struct inlined_range {
    uint32_t start, end;
    const char *name;
    Dwarf_Die die;
} inlined_range;

typedef struct debug_function {
    Dwarf_Die die;
    inlined_range *inlined; /* each after any that holds it */
} debug_function;

typedef struct debug_variable {
    Dwarf_Die die;
    unsigned contents; /* 0 until it is asked for */
} debug_variable;

typedef struct debug_class {
    const char *key;
    Dwarf_Die *value; /* each definition of a structure or class of that name */
} debug_class;

typedef struct debug_info {
    Dwarf *dwarf;
    struct {
        uint32_t key;
        debug_function value;
    } * functions;
    struct {
        uint32_t key;
        debug_variable value;
    } * variables;
    debug_class *classes;
} debug_info;

void debug_open(debug_info *debug, const firmware_image *image);
void debug_close(debug_info *debug);

/* These take the address at which the thing starts, and return null if it is not described. */
debug_function *debug_function_at(debug_info *debug, uint32_t address);
debug_variable *debug_variable_at(debug_info *debug, uint32_t address);

/* Whether a compiler made the function, and no assembler. */
bool debug_is_compiled(debug_info *debug, uint32_t address);

/* FILE:LINE of a function's definition, and of one of its instructions; or null. */
const char *debug_definition(debug_function *described, text_pool *pool);
const char *debug_line(debug_function *described, uint32_t address, text_pool *pool);

/* The attribute, from the entry or from the one that it is an instance of; or null. */
const char *debug_text(Dwarf_Die *die, unsigned attribute);

/* Runs over the children of an entry. */
#define FOR_EACH_CHILD(child, parent)                                                              \
    for (bool has_##child = dwarf_child(parent, &(child)) == 0; has_##child;                       \
         has_##child = dwarf_siblingof(&(child), &(child)) == 0)

/* types.c */
enum { CONTENTS_KNOWN = 1, HOLDS_WORDS = 2, HOLDS_POINTERS = 4, HOLDS_ARRAYS = 8 };

/* What the variable at this address may hold: all of these, if it is not described. */
unsigned debug_contents(debug_info *debug, uint32_t address);

/* An entry's type, without typedefs and qualifiers. Returns false for void. */
bool debug_type_of(Dwarf_Die *die, Dwarf_Die *type);

bool debug_is_pointer(Dwarf_Die *type);
bool debug_is_record(Dwarf_Die *type);
bool debug_member_offset(Dwarf_Die *member, uint32_t *offset);

/* Replaces a structure that is only declared by its definition, if there is just one kind. */
bool debug_complete_type(debug_info *debug, Dwarf_Die *type);

/* A text that is the same for two functions, or types of function, if a call of one may be a call
 * of the other with no cast. Null if the parameters are not known. */
const char *debug_signature(Dwarf_Die *die, text_pool *pool);

#endif
