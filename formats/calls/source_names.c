/* Names as the source has them, which survive inlining, cloning and link-time optimisation. */
#include "formats/calls/routines.h"

#include "formats/firmware/debug/names.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_COMPARED = 128 };

/* Where NAME starts in FILE:NAME. C++'s "::" is no such colon. */
static const char *after_file(const char *name) {
    const char *colon = strchr(name, ':');
    return colon != NULL && colon[1] != ':' ? colon + 1 : name;
}

/* The name of the routine's source file, without folders or a line. */
static const char *file_of(const known_routine *routine, size_t *length) {
    const char *path = routine->source != NULL ? routine->source
                       : routine->unit != NULL ? routine->unit
                                               : "";
    const char *file = basename(path);
    *length = strcspn(file, ":");
    return file;
}

static bool is_in_file(const known_routine *routine, const char *written, const char *end) {
    const char *slash = memrchr(written, '/', (size_t)(end - written));
    size_t length = 0;
    const char *file = file_of(routine, &length);
    written = slash != NULL ? slash + 1 : written;
    return length == (size_t)(end - written) && strncmp(file, written, length) == 0;
}

static bool has_source_name(const known_routine *routine, const char *name) {
    if (routine->code != NULL) {
        return strcmp(routine->code->source_name, name) == 0;
    }
    size_t length = strlen(name);
    return strncmp(routine->symbol, name, length) == 0 &&
           (routine->symbol[length] == '\0' || routine->symbol[length] == '.');
}

size_t *routines_named(routine_table *table, const char *name, bool *is_ambiguous) {
    ptrdiff_t exact = routine_table_find(table, name);
    const char *bare = after_file(name);
    size_t *found = NULL;
    if (exact >= 0) {
        arrput(found, (size_t)exact);
    }
    *is_ambiguous = false;
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        const known_routine *routine = &table->routines[index];
        if ((ptrdiff_t)index == exact || !has_source_name(routine, bare) ||
            (bare != name && !is_in_file(routine, name, bare - 1))) {
            continue;
        }
        size_t length = 0;
        const char *file = found != NULL ? file_of(&table->routines[*found], &length) : "";
        bool is_same_file = length == 0 || is_in_file(routine, file, file + length);
        bool is_clone = strchr(routine->symbol, '.') != NULL;
        if (is_same_file || exact < 0 || (is_clone && routine->source == NULL)) {
            *is_ambiguous |= !is_same_file && exact < 0 && routine->unit != NULL;
            arrput(found, index);
        }
    }
    return found;
}

static bool is_copy_of(routine_table *table, const inlined_code *code, const char *name) {
    const char *bare = after_file(name);
    const char *last = strrchr(bare, ':');
    if (strcmp(last != NULL ? last + 1 : bare, code->name) != 0) {
        return false;
    }
    return code->symbol == NULL || strcmp(source_name(code->symbol, table->pool), bare) == 0;
}

bool is_inlined_anywhere(routine_table *table, const char *name) {
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        const routine_code *code = table->routines[index].code;
        for (size_t each = 0; code != NULL && each < arrlenu(code->inlined); each++) {
            if (is_copy_of(table, &code->inlined[each], name)) {
                return true;
            }
        }
    }
    return false;
}

size_t inlining_depth(routine_table *table, const known_routine *routine, uint32_t address,
                      const char *name) {
    size_t depth = 0;
    size_t found = 0;
    for (size_t index = 0; routine->code != NULL && index < arrlenu(routine->code->inlined);
         index++) {
        const inlined_code *code = &routine->code->inlined[index];
        if (address >= code->start && address < code->end) {
            depth++;
            found = is_copy_of(table, code, name) ? depth : found;
        }
    }
    return found;
}

const char *innermost_name(const known_routine *routine, uint32_t address) {
    const char *name = routine->code != NULL ? routine->code->source_name : routine->name;
    for (size_t index = 0; routine->code != NULL && index < arrlenu(routine->code->inlined);
         index++) {
        const inlined_code *code = &routine->code->inlined[index];
        name = address >= code->start && address < code->end ? code->name : name;
    }
    return name;
}

typedef struct nearest {
    const char *wanted;
    size_t length;
    const char *name;
    size_t distance;
} nearest;

/* Levenshtein's distance, without regard to case. */
static void consider(nearest *best, const char *name) {
    size_t length = strlen(name);
    size_t row[LONGEST_COMPARED + 1];
    if (length + best->distance <= best->length || best->length + best->distance <= length) {
        return;
    }
    for (size_t column = 0; column <= best->length; column++) {
        row[column] = column;
    }
    for (size_t line = 0; line < length; line++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= best->length; column++) {
            size_t cost = diagonal + (tolower((unsigned char)name[line]) !=
                                      tolower((unsigned char)best->wanted[column - 1]));
            size_t gap = 1 + (row[column] < row[column - 1] ? row[column] : row[column - 1]);
            diagonal = row[column];
            row[column] = cost < gap ? cost : gap;
        }
    }
    if (row[best->length] < best->distance) {
        best->name = name;
        best->distance = row[best->length];
    }
}

const char *nearest_name_phrase(routine_table *table, const char *name) {
    nearest best = {name, strnlen(name, LONGEST_COMPARED), NULL, 0};
    best.distance = best.length;
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        const routine_code *code = table->routines[index].code;
        consider(&best, code != NULL ? code->source_name : table->routines[index].name);
        for (size_t each = 0; code != NULL && each < arrlenu(code->inlined); each++) {
            consider(&best, code->inlined[each].name);
        }
    }
    return best.name != NULL ? pool_format(table->pool, "; the nearest name is '%s'", best.name)
                             : "";
}
