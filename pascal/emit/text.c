/* Literals, indentation and #line. */
#include "pascal/emit/writer.h"

#include <stdarg.h>

void print(writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_add_formatted(&w->text, format, arguments);
    va_end(arguments);
}

/* C reads -9223372036854775808 as the negation of a number that is too large. */
void put_integer(writer *w, int64_t value) {
    if (value == INT64_MIN) {
        put(w, "INT64_MIN");
    } else {
        put(w, value < 0 ? "-" : "");
        buffer_add_number(&w->text, (uint64_t)(value < 0 ? -value : value));
    }
}

void put_indent(writer *w) {
    for (int level = 0; level < w->indent; level++) {
        put(w, "    ");
    }
}

/* Whatever could end the literal, or start an escape or a trigraph, is escaped. */
void put_string(writer *w, const char *bytes, size_t length) {
    put(w, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n') {
            put(w, "\\n");
        } else if (byte < ' ' || byte > '~') {
            print(w, "\\%03o", byte);
        } else {
            if (byte == '"' || byte == '\\' || byte == '?') {
                put(w, "\\");
            }
            arrput(w->text, bytes[i]);
        }
    }
    put(w, "\"");
    buffer_drain(&w->text, w->out);
}

/* The C compiler counts lines by itself, so #line is needed only where the next is not wanted. */
void start_line(writer *w, ir_location location) {
    buffer_drain(&w->text, w->out);
    bool is_elsewhere = location.path != w->location.path;
    if (location.path != NULL && (is_elsewhere || location.line != w->location.line + 1)) {
        put(w, "\n#line ");
        put_integer(w, location.line);
        if (is_elsewhere) {
            put(w, " ");
            put_string(w, location.path, strlen(location.path));
        }
    }
    w->location = location;
    put(w, "\n");
    put_indent(w);
}

void open_partitions(writer *w, ir_partitions partitions) {
    if (w->program->partition_count > 1) {
        print(w, "\n#if PAS_PARTITIONS & %#x\n", (unsigned)partitions);
    }
}

void close_partitions(writer *w) {
    put(w, w->program->partition_count > 1 ? "#endif\n" : "");
}
