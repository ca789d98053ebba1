#include "formats/calls/routines.h"

#include <string.h>

enum { SPELLINGS = 4, CHOICES_SHOWN = 4 };

static void release_code(routine_code *code) {
    for (size_t index = 0; index < arrlenu(code->pointer_calls); index++) {
        arrfree(code->pointer_calls[index].targets);
    }
    arrfree(code->calls);
    arrfree(code->pointer_calls);
    arrfree(code->obstacles);
    arrfree(code->inlined);
    arrfree(code);
}

routine_code *routine_add_code(known_routine *routine) {
    arrput(routine->code, ((routine_code){.source_name = routine->symbol}));
    return routine->code;
}

void routine_table_release(routine_table *table) {
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        routine_code *code = table->routines[index].code;
        arrfree(table->routines[index].callees);
        if (code != NULL) {
            release_code(code);
        }
    }
    for (size_t index = 0; index < arrlenu(table->sets); index++) {
        arrfree(table->sets[index].members);
    }
    arrfree(table->sets);
    arrfree(table->warnings);
    arrfree(table->routines);
    name_index_release(&table->globals);
    name_index_release(&table->locals);
}

size_t routine_table_add(routine_table *table, const char *symbol, const char *unit) {
    const char *copy = pool_copy(table->pool, symbol);
    arrput(table->routines, ((known_routine){.name = copy, .symbol = copy, .unit = unit}));
    return arrlenu(table->routines) - 1;
}

size_t global_routine(routine_table *table, const char *symbol) {
    ptrdiff_t known = name_index_find(&table->globals, symbol);
    if (known != NO_SUCH_NAME) {
        return (size_t)known;
    }
    size_t index = routine_table_add(table, symbol, NULL);
    name_index_set(&table->globals, table->routines[index].symbol, (ptrdiff_t)index);
    return index;
}

/* The ways to write a local routine's name, shortest first. */
static void spell(routine_table *table, const known_routine *routine, const char *symbol,
                  const char **spellings) {
    const char *file = basename(routine->unit);
    spellings[0] = symbol;
    spellings[2] = pool_format(table->pool, "%s:%s", routine->unit, symbol);
    spellings[1] = spellings[2] + (file - routine->unit);
    spellings[3] = pool_format(table->pool, "%s:%s", routine->origin, symbol);
}

static void claim(name_index *names, const char *name, size_t routine) {
    ptrdiff_t owner = name_index_find(names, name);
    bool is_free = owner == NO_SUCH_NAME || owner == (ptrdiff_t)routine;
    name_index_set(names, name, is_free ? (ptrdiff_t)routine : AMBIGUOUS_ROUTINE);
}

/* gcc's copy of f, such as f.constprop.0, answers to f where nothing else does. */
static void claim_names_of_copies(routine_table *table) {
    name_index stems = {0};
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        const known_routine *routine = &table->routines[index];
        size_t length = strcspn(routine->symbol, ".");
        if (routine->unit != NULL && routine->symbol[length] != '\0') {
            const char *spellings[SPELLINGS];
            spell(table, routine, pool_copy_part(table->pool, routine->symbol, length), spellings);
            for (size_t each = 0; each < SPELLINGS; each++) {
                claim(&stems, spellings[each], index);
            }
        }
    }
    for (size_t place = 0; place < arrlenu(stems.slots); place++) {
        name_slot stem = stems.slots[place];
        if (stem.name != NULL && name_index_find(&table->locals, stem.name) == NO_SUCH_NAME) {
            name_index_set(&table->locals, stem.name, stem.number);
        }
    }
    name_index_release(&stems);
}

void routine_table_name(routine_table *table) {
    const char **spellings = NULL;
    size_t *locals = NULL;
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        const known_routine *routine = &table->routines[index];
        if (routine->unit != NULL) {
            const char **added = arraddnptr(spellings, SPELLINGS);
            spell(table, routine, routine->symbol, added);
            for (size_t each = 0; each < SPELLINGS; each++) {
                claim(&table->locals, added[each], index);
            }
            arrput(locals, index);
        }
    }
    for (size_t place = 0; place < arrlenu(locals); place++) {
        const char **spelling = spellings + place * SPELLINGS;
        const char **last = spelling + SPELLINGS - 1;
        while (spelling < last &&
               routine_table_find(table, *spelling) != (ptrdiff_t)locals[place]) {
            spelling++;
        }
        table->routines[locals[place]].name = *spelling;
    }
    arrfree(spellings);
    arrfree(locals);
    claim_names_of_copies(table);
}

ptrdiff_t routine_table_find(routine_table *table, const char *name) {
    ptrdiff_t global = name_index_find(&table->globals, name);
    return global != NO_SUCH_NAME ? global : name_index_find(&table->locals, name);
}

const char *routine_choices(routine_table *table, const char *name) {
    const char *colon = strrchr(name, ':');
    const char *wanted = colon != NULL ? colon + 1 : name;
    size_t length = strlen(wanted);
    const char *choices = "";
    size_t count = 0;
    for (size_t index = 0; index < arrlenu(table->routines) && count < CHOICES_SHOWN; index++) {
        const known_routine *routine = &table->routines[index];
        if ((routine->code != NULL && strcmp(routine->code->source_name, name) == 0) ||
            (strncmp(routine->symbol, wanted, length) == 0 &&
             (routine->symbol[length] == '\0' || routine->symbol[length] == '.'))) {
            choices = pool_format(table->pool, "%s%s%s", choices, count++ > 0 ? " or " : "",
                                  routine->name);
        }
    }
    return choices;
}
