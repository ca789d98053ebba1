/* What `.ci` files add to a firmware: where its functions are defined, and a second opinion on each
 * frame. Nothing in them lowers a figure, or answers what the machine code leaves open. */
#include "formats/firmware/analysis.h"

#include <string.h>

/* gcc names a weak function as if it were static. One that was replaced has no counterpart. */
static bool is_counterpart(const function *linked, const known_routine *compiled) {
    for (size_t index = 0; index < linked->symbol_count; index++) {
        const image_symbol *symbol = &linked->symbols[index];
        if (strcmp(symbol->name, compiled->symbol) != 0) {
            continue;
        }
        if (compiled->unit == NULL) {
            return symbol->file == NULL;
        }
        return symbol->file != NULL ? strcmp(symbol->file, basename(compiled->unit)) == 0
                                    : symbol->is_weak;
    }
    return false;
}

typedef struct namesakes {
    const char *key;
    size_t *value;
} namesakes;

static namesakes *index_by_symbol(const program *read) {
    namesakes *index = NULL;
    for (size_t number = 0; number < read->named_count; number++) {
        for (size_t each = 0; each < read->functions[number].symbol_count; each++) {
            const char *name = read->functions[number].symbols[each].name;
            size_t *functions = shget(index, name);
            arrput(functions, number);
            shput(index, name, functions);
        }
    }
    return index;
}

static void adopt(known_routine *linked, const known_routine *compiled) {
    linked->defined = compiled->defined;
    linked->source = linked->source != NULL ? linked->source : compiled->source;
    linked->unit = linked->unit != NULL ? compiled->unit : NULL;
    if (compiled->size >= linked->size) {
        linked->size = compiled->size;
        linked->size_origin = SIZE_FROM_COMPILER;
    }
}

bool adopt_compiler_facts(analysis *state, const routine_table *compiled, const char *path) {
    if (compiled->routines == NULL) {
        return true;
    }
    namesakes *index = index_by_symbol(&state->read);
    bool has_any = false;
    for (size_t number = 0; number < arrlenu(compiled->routines); number++) {
        const known_routine *routine = &compiled->routines[number];
        const size_t *functions =
            routine->defined.path != NULL ? shget(index, routine->symbol) : NULL;
        has_any |= functions != NULL;
        for (size_t each = 0; each < arrlenu(functions); each++) {
            if (is_counterpart(&state->read.functions[functions[each]], routine)) {
                adopt(&state->table->routines[functions[each]], routine);
            }
        }
    }
    for (size_t each = 0; each < shlenu(index); each++) {
        arrfree(index[each].value);
    }
    shfree(index);
    return has_any ||
           fail_at((text_place){path, 0}, "it holds none of the functions of the .ci files");
}
