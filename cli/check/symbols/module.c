/* libdw finds the separate debug files. Its searches by address are linear, and miss the code of
 * compilers that write no .debug_aranges, so the symbols and the units are sorted here. */
#include "cli/check/symbols/module.h"

#include "cli/check/containers.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <libiberty/demangle.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_SCOPE = 256 };

static struct {
    char *key;
    module *value;
} * modules;

static bool is_named(const char *path, const char *pattern) {
    const char *slash = strrchr(path, '/');
    return fnmatch(pattern, slash != NULL ? slash + 1 : path, 0) == 0;
}

static module *read_module(const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    unsetenv("DEBUGINFOD_URLS"); /* or libdw would download while the program stands still */
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *handle = dwfl_report_elf(session, path, path, -1, 0, true);
    if (handle == NULL || dwfl_report_end(session, NULL, NULL) != 0) {
        dwfl_end(session);
        return NULL;
    }
    module *file = zeroed_array(1, sizeof *file);
    file->handle = handle;
    file->path = dwfl_module_info(handle, NULL, &file->start, &file->end, NULL, NULL, NULL, NULL);
    file->is_loader = is_named(path, "ld-linux*");
    file->is_runtime = file->is_loader || is_named(path, "libc.so*") ||
                       is_named(path, "libstdc++.so*") || is_named(path, "libgcc_s.so*");
    return file;
}

/* A test suite may build one program after another under the same name. */
module *open_module(const char *path) {
    struct stat status;
    char *key = NULL;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        asprintf(&key, "%s %lu %ld.%ld", path, status.st_ino, status.st_mtim.tv_sec,
                 status.st_mtim.tv_nsec) < 0) {
        return NULL;
    }
    if (modules == NULL) {
        sh_new_arena(modules);
    }
    if (shgeti(modules, key) < 0) {
        module *file = read_module(path);
        shput(modules, key, file);
    }
    module *file = shget(modules, key);
    free(key);
    return file;
}

/* Of several names for one address the last is found, so the plainest goes last. */
static int compare_symbols(const void *left, const void *right) {
    const char *its = ((const symbol *)left)->name;
    const char *other = ((const symbol *)right)->name;
    int order = compare_ranges(left, right);
    order = order != 0 ? order : compare_numbers(strspn(other, "_"), strspn(its, "_"));
    return order != 0 ? order : compare_numbers(strlen(other), strlen(its));
}

static void read_symbols(module *file) {
    int count = dwfl_module_getsymtab(file->handle);
    for (int index = 1; index < count; index++) {
        GElf_Sym entry;
        GElf_Addr start = 0;
        const char *name =
            dwfl_module_getsym_info(file->handle, index, &entry, &start, NULL, NULL, NULL);
        if (name != NULL && entry.st_size > 0 && entry.st_shndx != SHN_UNDEF &&
            GELF_ST_TYPE(entry.st_info) != STT_TLS) {
            arrput(file->symbols, ((symbol){start, start + entry.st_size, name}));
        }
    }
    SORT(file->symbols, compare_symbols);
}

const symbol *symbol_at(module *file, uintptr_t address) {
    if (!file->has_read_symbols) {
        file->has_read_symbols = true;
        read_symbols(file);
    }
    return RANGE_AT(file->symbols, address);
}

static void read_units(module *file) {
    for (Dwarf_Die *unit = NULL;
         (unit = dwfl_module_nextcu(file->handle, unit, &file->dwarf_bias)) != NULL;) {
        Dwarf_Addr base = 0;
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;) {
            if (start != 0 && start < end) { /* the linker leaves 0 for code that it dropped */
                arrput(file->units,
                       ((die_range){start + file->dwarf_bias, end + file->dwarf_bias, *unit}));
            }
        }
    }
    SORT(file->units, compare_ranges);
}

/* Unpacking the C library's DWARF takes longer than most runs, and its lines help nobody. */
const die_range *units_of(module *file) {
    if (!file->has_read_units && !file->is_runtime) {
        file->has_read_units = true;
        read_units(file);
    }
    return file->units;
}

static bool find_inner_scope(Dwarf_Die *outer, Dwarf_Addr address, int depth, Dwarf_Die *inner) {
    Dwarf_Die child;
    for (int end = dwarf_child(outer, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
             tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) > 0) {
            *inner = child;
            return true;
        }
        if ((tag == DW_TAG_namespace || tag == DW_TAG_module) && depth < DEEPEST_SCOPE &&
            find_inner_scope(&child, address, depth + 1, inner)) {
            return true;
        }
    }
    return false;
}

Dwarf_Die *scopes_at(module *file, uintptr_t address) {
    const die_range *units = units_of(file);
    const die_range *unit = RANGE_AT(units, address);
    Dwarf_Die *scopes = NULL;
    if (unit != NULL) {
        Dwarf_Die scope = unit->die;
        do {
            arrput(scopes, scope);
        } while (find_inner_scope(&arrlast(scopes), address - file->dwarf_bias, 0, &scope));
    }
    return scopes;
}

/* A version follows '@', and a compiler's own suffix, such as .cold or .part.0, follows '.'. */
char *demangle(const char *name) {
    char *plain = strndup(name, strcspn(name, "@"));
    char *demangled = cplus_demangle(plain, DMGL_AUTO);
    if (demangled != NULL) {
        free(plain);
        return demangled;
    }
    plain[strcspn(plain, ".")] = '\0';
    return plain;
}
