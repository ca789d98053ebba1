/* line = name [size] ":" {name} ["#" comment] .
 *
 * A name with a blank or a '#' in it stands in double quotes. Callees are looked up once every file
 * has been read. */
#include "formats/calls/routines.h"
#include "support/plain_form.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct callee_list {
    size_t caller;
    char *names;
    const char *nearest; /* if the caller is not in the build; else null */
} callee_list;

/* A line whose routine is yet to be looked up. */
typedef struct waiting_line {
    text_place place;
    bool has_colon; /* straight after the name */
    char *rest;
} waiting_line;

typedef struct calls_reader {
    routine_table *table;
    bool is_alone; /* no other kind of file gave routines */
    callee_list *lists;
    annotation *annotations; /* in place of those, for a firmware */
    text_pool lines;

    const char *names[NAME_BATCH];
    waiting_line waiting[NAME_BATCH];
    size_t waiting_count;
} calls_reader;

static bool is_separator(char character) {
    return character == ' ' || character == ',' || (character >= '\t' && character <= '\r');
}

static char *skip_separators(char *text) {
    while (is_separator(*text)) {
        text++;
    }
    return text;
}

/* Cuts off the comment, and checks that what is left can be printed. */
static bool trim_line(char *line, text_place place) {
    bool is_quoted = false;
    for (; *line != '\0' && (*line != '#' || is_quoted); line++) {
        is_quoted ^= *line == '"';
        if ((unsigned char)*line < ' ' && !is_separator(*line)) {
            return fail_at(place, "the line holds a control character");
        }
    }
    *line = '\0';
    return !is_quoted || fail_at(place, "a quote is not closed");
}

/* Null if no name is left. */
static char *take_name(char **text) {
    char *start = skip_separators(*text);
    if (*start == '\0') {
        return NULL;
    }
    bool is_quoted = *start == '"';
    start += is_quoted;
    char *end = start;
    while (*end != '\0' && (is_quoted ? *end != '"' : !is_separator(*end))) {
        end++;
    }
    *text = end + (*end != '\0');
    *end = '\0';
    return start;
}

static bool fail_as_ambiguous(routine_table *table, const char *name, text_place place) {
    return fail_at(place, "several routines are named '%s'; write %s", name,
                   routine_choices(table, name));
}

/* Null after an error. */
static known_routine *state_routine(routine_table *table, const char *name, text_place place) {
    ptrdiff_t index = routine_table_find(table, name);
    if (index == AMBIGUOUS_ROUTINE) {
        fail_as_ambiguous(table, name, place);
        return NULL;
    }
    if (index == NO_SUCH_ROUTINE) {
        index = (ptrdiff_t)global_routine(table, name);
    }
    known_routine *routine = &table->routines[index];
    if (routine->stated.path != NULL) {
        fail_at(place, "'%s' is repeated; it was first given at %s:%" PRIu64, name,
                routine->stated.path, routine->stated.line);
        return NULL;
    }
    routine->stated = place;
    return routine;
}

/* A stated size never lowers a measured one, and bounds a dynamic frame only if it covers the
 * frame's fixed part. */
static void state_size(known_routine *routine, uint64_t size) {
    if (size >= routine->size) {
        routine->size = size;
        routine->size_origin = SIZE_STATED;
        routine->is_dynamic = false;
    }
}

static bool read_size(const char *name, waiting_line *line, uint64_t *size) {
    char *start = skip_separators(line->rest);
    if (!isdigit((unsigned char)*start)) {
        return fail_at(line->place, "expected a size in bytes after '%s', as in '%s 16: callee'",
                       name, name);
    }
    bool is_hexadecimal = start[0] == '0' && tolower((unsigned char)start[1]) == 'x';
    *size = strtoull(start, &line->rest, is_hexadecimal ? 16 : 10);
    if (*size > LARGEST_FRAME) {
        return fail_at(line->place, "the size of '%s' is too large", name);
    }
    line->rest += strspn(line->rest, " \t");
    return *line->rest == ':' ||
           fail_at(line->place, "expected a whole number and ':' after '%s'", name);
}

/* Beside `.ci` files, a line may be for a library's function, which none of them defines. */
static bool state_line(calls_reader *reader, annotation line, char *callees) {
    routine_table *table = reader->table;
    bool is_shared_list = !reader->is_alone && strcmp(line.name, INDIRECT_CALL) == 0;
    bool is_new = !reader->is_alone && !is_shared_list &&
                  routine_table_find(table, line.name) == NO_SUCH_ROUTINE;
    const char *nearest = is_new ? nearest_name_phrase(table, line.name) : "";
    if (is_new && !line.has_size) {
        return fail_at(line.place, "'%s' is not in the build%s", line.name, nearest);
    }
    known_routine *routine = state_routine(table, line.name, line.place);
    if (routine == NULL) {
        return false;
    }
    size_t index = (size_t)(routine - table->routines);
    if (line.has_size || is_shared_list) {
        state_size(routine, line.size);
    } else if (routine->size_origin == SIZE_UNKNOWN) {
        return fail_at(line.place, "'%s' needs a size before the ':'", line.name);
    }
    routine->calls_indirectly &= line.has_size; /* else the line is there for its list */
    arrput(reader->lists, ((callee_list){index, callees, is_new ? nearest : NULL}));
    return true;
}

static bool read_line(calls_reader *reader, const char *name, waiting_line line) {
    annotation read = {.place = line.place, .name = name};
    if (*name == '\0') {
        return fail_at(line.place, "expected 'name size: callee callee'");
    }
    read.has_size = !line.has_colon && *skip_separators(line.rest) != ':';
    if (read.has_size && !read_size(name, &line, &read.size)) {
        return false;
    }
    char *callees = skip_separators(line.rest) + !line.has_colon;
    if (!reader->table->is_linked) {
        return state_line(reader, read, callees);
    }
    for (const char *callee = NULL; (callee = take_name(&callees)) != NULL;) {
        arrput(read.callees, callee);
    }
    arrput(reader->annotations, read);
    return true;
}

static bool read_waiting_lines(calls_reader *reader) {
    size_t count = reader->waiting_count;
    reader->waiting_count = 0;
    name_index_prefetch(&reader->table->globals, reader->names, count);
    for (size_t index = 0; index < count; index++) {
        if (!read_line(reader, reader->names[index], reader->waiting[index])) {
            return false;
        }
    }
    return true;
}

static bool add_line(calls_reader *reader, const char *line, text_place place) {
    char *text = (char *)pool_copy(&reader->lines, line);
    char *name = take_name(&text);
    if (name == NULL) {
        return true;
    }
    size_t length = strlen(name);
    bool has_colon = length > 0 && name[length - 1] == ':';
    name[length - has_colon] = '\0';
    reader->names[reader->waiting_count] = name;
    reader->waiting[reader->waiting_count++] = (waiting_line){place, has_colon, text};
    return reader->waiting_count < NAME_BATCH || read_waiting_lines(reader);
}

static bool read_file(calls_reader *reader, const char *path) {
    text_file file;
    if (!text_file_open(&file, path)) {
        return false;
    }
    bool is_good = true;
    for (char *line = NULL; is_good && (line = text_file_line(&file)) != NULL;) {
        make_plain(line);
        is_good = trim_line(line, file.place) && add_line(reader, line, file.place);
    }
    return text_file_close(&file) && is_good && read_waiting_lines(reader);
}

static bool add_call(routine_table *table, size_t index, const char *name) {
    known_routine *caller = &table->routines[index];
    ptrdiff_t callee = routine_table_find(table, name);
    if (callee == AMBIGUOUS_ROUTINE) {
        return fail_as_ambiguous(table, name, caller->stated);
    }
    if (callee == NO_SUCH_ROUTINE) {
        return fail_at(caller->stated, "'%s' calls '%s', which is not defined%s", caller->name,
                       name, nearest_name_phrase(table, name));
    }
    arrput(caller->callees, (size_t)callee);
    caller->calls_indirectly = false;
    return true;
}

static bool add_calls(routine_table *table, callee_list *lists) {
    for (size_t list = 0; list < arrlenu(lists);) {
        const char *names[NAME_BATCH];
        size_t callers[NAME_BATCH];
        size_t count = 0;
        while (count < NAME_BATCH && list < arrlenu(lists)) {
            callers[count] = lists[list].caller;
            names[count] = take_name(&lists[list].names);
            if (names[count] != NULL) {
                count++;
            } else {
                list++;
            }
        }
        name_index_prefetch(&table->globals, names, count);
        for (size_t call = 0; call < count; call++) {
            if (!add_call(table, callers[call], names[call])) {
                return false;
            }
        }
    }
    return true;
}

/* A line for INDIRECT_CALL serves the routines that list no targets of their own. */
static void pool_indirect_targets(routine_table *table) {
    ptrdiff_t shared = routine_table_find(table, INDIRECT_CALL);
    for (size_t index = 0; shared >= 0 && index < arrlenu(table->routines); index++) {
        known_routine *routine = &table->routines[index];
        if (routine->calls_indirectly) {
            arrput(routine->callees, (size_t)shared);
            routine->calls_indirectly = false;
        }
    }
}

/* A function that is not in the build matters only if another line calls it. */
static void warn_of_unused_lines(routine_table *table, const callee_list *lists) {
    for (size_t index = 0; index < arrlenu(lists); index++) {
        bool is_unused = lists[index].nearest != NULL;
        for (size_t other = 0; is_unused && other < arrlenu(lists); other++) {
            const size_t *callees = table->routines[lists[other].caller].callees;
            for (size_t call = 0; call < arrlenu(callees); call++) {
                is_unused &= callees[call] != lists[index].caller;
            }
        }
        const known_routine *routine = &table->routines[lists[index].caller];
        if (is_unused) {
            const char *message = pool_format(table->pool, "'%s' is not in the build%s",
                                              routine->name, lists[index].nearest);
            arrput(table->warnings, ((text_warning){routine->stated, message}));
        }
    }
}

bool read_calls_files(routine_table *table, const char *const *paths, size_t count) {
    calls_reader reader = {.table = table, .is_alone = arrlenu(table->routines) == 0};
    bool is_good = true;
    for (size_t index = 0; is_good && index < count; index++) {
        is_good = read_file(&reader, paths[index]);
    }
    is_good = is_good && add_calls(table, reader.lists);
    if (is_good && !reader.is_alone) {
        warn_of_unused_lines(table, reader.lists);
    }
    is_good =
        is_good && (reader.annotations == NULL || apply_annotations(table, reader.annotations));
    for (size_t index = 0; index < arrlenu(reader.annotations); index++) {
        arrfree(reader.annotations[index].callees);
    }
    arrfree(reader.annotations);
    arrfree(reader.lists);
    pool_release(&reader.lines);
    pool_indirect_targets(table);
    return is_good;
}
