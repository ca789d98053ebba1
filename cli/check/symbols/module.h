/* A program's or library's file, with its symbols and debugging information. Each is opened once,
 * however many processes load it, and its addresses are the file's own. */
#ifndef CLI_CHECK_SYMBOLS_MODULE_H
#define CLI_CHECK_SYMBOLS_MODULE_H

#include <elfutils/libdwfl.h>
#include <jansson.h>

typedef struct symbol {
    uintptr_t start, end;
    const char *name;
} symbol;

typedef struct die_range {
    uintptr_t start, end;
    Dwarf_Die die;
} die_range;

/* The arrays are stb_ds's, and are filled when first needed. */
typedef struct module {
    const char *path;
    uintptr_t start, end;
    bool is_loader;
    bool is_runtime; /* the loader, the C library or the C++ run time */
    Dwfl_Module *handle;
    Dwarf_Addr dwarf_bias; /* added to DWARF's addresses, it gives the file's */
    bool has_read_symbols, has_read_units, has_read_variables;
    symbol *symbols;
    die_range *units, *variables;
    struct {
        uintptr_t key;
        struct code_place *value;
    } * places;
} module;

/* A module, where a process has loaded it. */
typedef struct loaded_module {
    uintptr_t start, end;
    module *file;
} loaded_module;

static inline uintptr_t address_in_file(const loaded_module *loaded, uintptr_t address) {
    return address - loaded->start + loaded->file->start;
}

/* NULL if this is no ELF file that can be read. */
module *open_module(const char *path);

const symbol *symbol_at(module *file, uintptr_t address);

/* The compilation units, by the code that they cover. */
const die_range *units_of(module *file);

/* An stb_ds array of the DIEs whose code holds the address: the unit, a function, and then its
 * blocks and inlined calls. */
Dwarf_Die *scopes_at(module *file, uintptr_t address);

/* The name that a programmer would write, which the caller frees. */
char *demangle(const char *name);

#endif
