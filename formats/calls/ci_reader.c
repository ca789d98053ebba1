/* The VCG text that gcc writes, one item to a line:
 *
 *   graph: { title: "a.c"
 *   node: { title: "a.c:f" label: "f\na.c:4:12\n48 bytes (static)" }
 *   node: { title: "g" label: "g\na.c:3:5" shape : ellipse }
 *   edge: { sourcename: "a.c:f" targetname: "g" label: "a.c:4:30" }
 *   }
 *
 * A title starts with the graph's own if the function is static or weak. An ellipse is only
 * declared here, and an alias has no node at all. gcc escapes nothing within quotes. */
#include "formats/calls/routines.h"

#include "formats/heap_logs/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct ci_reader {
    routine_table *table;
    text_file file;
    const char *unit; /* null outside a graph */
    name_index locals;
    size_t last_caller;
    const char *last_caller_title;

    /* Calls whose callees are yet to be looked up. Their titles lie end to end. */
    size_t callers[NAME_BATCH];
    size_t waiting_count;
    char *waiting_titles;
} ci_reader;

static char *skip_blanks(char *text) {
    while (*text == ' ' || *text == '\t') {
        text++;
    }
    return text;
}

static inline bool take(char **text, const char *word) {
    char *start = skip_blanks(*text);
    size_t length = strlen(word);
    if (*start != *word || strncmp(start, word, length) != 0) {
        return false;
    }
    *text = start + length;
    return true;
}

/* Takes `key: "value"`, and returns the value. It ends at the first quote that the next key, the
 * end of the item or the end of the line follows. */
static inline char *take_value(char **text, const char *key, const char *next_key) {
    if (!take(text, key) || !take(text, ":") || !take(text, "\"")) {
        return NULL;
    }
    char *value = *text;
    for (char *quote = strchr(value, '"'); quote != NULL; quote = strchr(quote + 1, '"')) {
        char *rest = quote + 1;
        if (take(&rest, next_key) || take(&rest, "}") || *skip_blanks(rest) == '\0') {
            *quote = '\0';
            *text = quote + 1;
            return value;
        }
    }
    return NULL;
}

/* A star marks a name that was given with asm("..."). */
static const char *without_star(const char *symbol) {
    return symbol + (*symbol == '*');
}

static size_t routine_titled(ci_reader *reader, const char *title) {
    const char *colon = strrchr(title, ':');
    if (colon == NULL) {
        return global_routine(reader->table, without_star(title));
    }
    const char *symbol = without_star(colon + 1);
    ptrdiff_t known = name_index_find(&reader->locals, symbol);
    if (known != NO_SUCH_NAME) {
        return (size_t)known;
    }
    size_t index = routine_table_add(reader->table, symbol, reader->unit);
    reader->table->routines[index].origin = reader->file.place.path;
    name_index_set(&reader->locals, reader->table->routines[index].symbol, (ptrdiff_t)index);
    return index;
}

/* Where the label's line "\nN bytes (KIND)" starts, or null. */
static char *find_frame(char *label) {
    for (char *line = strstr(label, "\\n"); line != NULL; line = strstr(line + 2, "\\n")) {
        size_t digits = strspn(line + 2, "0123456789");
        if (digits > 0 && strncmp(line + 2 + digits, " bytes (", strlen(" bytes (")) == 0) {
            return line;
        }
    }
    return NULL;
}

/* `label` is "NAME\nFILE:LINE:COLUMN". */
static const char *source_of(ci_reader *reader, const char *label) {
    const char *start = strstr(label, "\\n");
    const char *end = start != NULL ? strrchr(start, ':') : NULL;
    if (end == NULL) {
        return NULL;
    }
    return pool_copy_part(reader->table->pool, start + 2, (size_t)(end - start - 2));
}

static bool define(ci_reader *reader, known_routine *routine, char *label) {
    text_place here = reader->file.place;
    if (routine->defined.path != NULL) {
        return fail_at(here, "'%s' is already defined at %s:%" PRIu64 "; give one program's files",
                       routine->symbol, routine->defined.path, routine->defined.line);
    }
    char *frame = find_frame(label);
    if (frame == NULL) {
        return fail_at(here, "'%s' has no frame size; compile with -fcallgraph-info=su",
                       routine->symbol);
    }
    char *kind = NULL;
    routine->size = strtoull(frame + 2, &kind, 10);
    routine->is_dynamic = take(&kind, "bytes (dynamic)");
    if (!routine->is_dynamic && !take(&kind, "bytes (static)") &&
        !take(&kind, "bytes (dynamic,bounded)")) {
        return fail_at(here, "'%s' has an unknown kind of frame", routine->symbol);
    }
    if (routine->size > LARGEST_FRAME) {
        return fail_at(here, "the frame of '%s' is too large", routine->symbol);
    }
    *frame = '\0';
    routine->size_origin = SIZE_FROM_COMPILER;
    routine->defined = here;
    routine->source = source_of(reader, label);
    return true;
}

static bool read_node(ci_reader *reader, char *text) {
    const char *title = take_value(&text, "title", "label");
    char *label = title != NULL ? take_value(&text, "label", "shape") : NULL;
    if (label == NULL || strchr(text, '}') == NULL) {
        return fail_at(reader->file.place, "expected a node with a title and a label");
    }
    if (take(&text, "shape") || strcmp(title, INDIRECT_CALL) == 0) {
        return true;
    }
    size_t index = routine_titled(reader, title);
    reader->last_caller = index;
    reader->last_caller_title = pool_copy(reader->table->pool, title);
    return define(reader, &reader->table->routines[index], label);
}

static void add_waiting_calls(ci_reader *reader) {
    const char *titles[NAME_BATCH] = {NULL};
    const char *title = reader->waiting_titles;
    size_t count = reader->waiting_count;
    for (size_t call = 0; call < count; call++) {
        titles[call] = title;
        title += strlen(title) + 1;
    }
    name_index_prefetch(&reader->table->globals, titles, count);
    for (size_t call = 0; call < count; call++) {
        size_t callee = routine_titled(reader, titles[call]);
        arrput(reader->table->routines[reader->callers[call]].callees, callee);
    }
    reader->waiting_count = 0;
    arrsetlen(reader->waiting_titles, 0);
}

static void add_call(ci_reader *reader, size_t caller, const char *title) {
    size_t size = strlen(title) + 1;
    memcpy(arraddnptr(reader->waiting_titles, size), title, size);
    reader->callers[reader->waiting_count++] = caller;
    if (reader->waiting_count == NAME_BATCH) {
        add_waiting_calls(reader);
    }
}

static bool read_edge(ci_reader *reader, char *text) {
    const char *source = take_value(&text, "sourcename", "targetname");
    const char *target = source != NULL ? take_value(&text, "targetname", "label") : NULL;
    if (target == NULL || strchr(text, '}') == NULL) {
        return fail_at(reader->file.place, "expected an edge with a sourcename and a targetname");
    }
    /* A function's edges follow its node, which saves looking for it. */
    bool is_last = reader->last_caller_title && strcmp(source, reader->last_caller_title) == 0;
    size_t caller = is_last ? reader->last_caller : routine_titled(reader, source);
    if (strcmp(target, INDIRECT_CALL) == 0) {
        reader->table->routines[caller].calls_indirectly = true;
    } else {
        add_call(reader, caller, target);
    }
    return true;
}

static bool open_graph(ci_reader *reader, char *text) {
    const char *title = NULL;
    if (take(&text, "graph:") && take(&text, "{")) {
        title = take_value(&text, "title", "}");
    }
    if (title == NULL) {
        return fail_at(reader->file.place,
                       "expected 'graph: { title: ...', as gcc -fcallgraph-info=su writes");
    }
    reader->unit = pool_copy(reader->table->pool, title);
    reader->last_caller_title = NULL;
    name_index_release(&reader->locals);
    return true;
}

static bool read_line(ci_reader *reader, char *text) {
    if (reader->unit == NULL) {
        return open_graph(reader, text);
    }
    if (take(&text, "edge:")) {
        return read_edge(reader, take(&text, "{") ? text : "");
    }
    if (take(&text, "node:")) {
        return read_node(reader, take(&text, "{") ? text : "");
    }
    if (take(&text, "}") && is_blank(text)) {
        add_waiting_calls(reader);
        reader->unit = NULL;
        return true;
    }
    return fail_at(reader->file.place, "expected a node, an edge or '}'");
}

bool read_ci_file(routine_table *table, const char *path) {
    ci_reader reader = {.table = table};
    if (!text_file_open(&reader.file, path)) {
        return false;
    }
    bool is_good = true;
    bool is_empty = true;
    for (char *line = NULL; is_good && (line = text_file_line(&reader.file)) != NULL;) {
        if (!is_blank(line)) {
            is_empty = false;
            is_good = read_line(&reader, line);
        }
    }
    name_index_release(&reader.locals);
    arrfree(reader.waiting_titles);
    if (!text_file_close(&reader.file) || !is_good) {
        return false;
    }
    if (is_empty || reader.unit != NULL) {
        return fail_at(reader.file.place, "the file ends before its graph does");
    }
    return true;
}
