/* Literals, indentation and #line. */
#include "pascal/emit/writer.h"

#include <inttypes.h>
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

void start_line(writer *w, ir_location location) {
    bool is_elsewhere = location.path != w->location.path;
    if (location.path != NULL && (is_elsewhere || location.line != w->location.line + 1)) {
        print(w, "\n#line %u", location.line);
        if (is_elsewhere) {
            put(w, " ");
            put_string(w, location.path, strlen(location.path));
        }
    }
    w->location = location;
    print(w, "\n%*s", 4 * w->indent, "");
}
