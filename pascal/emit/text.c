/* Literals, indentation and #line. */
#include "pascal/emit/writer.h"
#include "pascal/runtime/excerpt.h"

#include <inttypes.h>
#include <stb/stb_ds.h>
#include <stdarg.h>
#include <string.h>

void put(writer *w, const char *text) {
    fputs_unlocked(text, w->out);
}

void print(writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(w->out, format, arguments);
    va_end(arguments);
}

void put_integer(writer *w, int64_t value) {
    if (value == INT64_MIN) {
        put(w, "INT64_MIN");
    } else {
        print(w, "%" PRId64, value);
    }
}

/* Whatever could end the literal, or start an escape or a trigraph, is escaped. */
void put_string(writer *w, const char *bytes, size_t length) {
    fputc_unlocked('"', w->out);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '"' || byte == '\\' || byte == '?') {
            print(w, "\\%c", byte);
        } else if (byte == '\n') {
            put(w, "\\n");
        } else if (byte < ' ' || byte > '~') {
            print(w, "\\%03o", byte);
        } else {
            fputc_unlocked(byte, w->out);
        }
    }
    fputc_unlocked('"', w->out);
}

void index_lines(writer *w) {
    const pascal_source *source = w->job->source;
    arrput(w->line_starts, 0);
    for (uint32_t at = 0; at < source->length; at++) {
        if (source->text[at] == '\n') {
            arrput(w->line_starts, at + 1);
        }
    }
}

unsigned source_line(const writer *w, uint32_t position) {
    size_t low = 0;
    for (size_t count = arrlenu(w->line_starts); count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = w->line_starts[middle] <= position ? middle : low;
    }
    return (unsigned)low + 1;
}

/* Returns the line of the position within its own file. */
static unsigned enter_file(writer *w, uint32_t position, const char **path) {
    pas_source_file file = pas_file_at(whole_source(w->job), position);
    *path = file.path;
    unsigned lines_before = file.start == 0 ? 0 : source_line(w, file.start) - 1;
    return source_line(w, position) - lines_before;
}

static void put_line_mark(writer *w, unsigned line, const char *path) {
    print(w, "\n#line %u", line);
    if (path != w->path) {
        put(w, " ");
        put_string(w, path, strlen(path));
    }
    w->path = path;
}

void name_source(writer *w, uint32_t position) {
    const char *path = NULL;
    w->line = enter_file(w, position, &path);
    w->path = NULL;
    put_line_mark(w, w->line, path);
    put(w, "\n");
}

void start_line(writer *w, uint32_t position) {
    const char *path = NULL;
    unsigned line = enter_file(w, position, &path);
    if (line != w->line + 1 || path != w->path) {
        put_line_mark(w, line, path);
    }
    w->line = line;
    put(w, "\n");
    for (int i = 0; i < w->indent; i++) {
        put(w, "    ");
    }
}
