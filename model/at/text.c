#include "model/at/spelling.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 1000 };

static char text[LONGEST_TEXT + sizeof " ..."];
static size_t length;

bool model_text_is_full(void) {
    return length >= LONGEST_TEXT;
}

void model_put(const char *format, ...) {
    if (model_text_is_full()) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    length += (size_t)vsnprintf(text + length, LONGEST_TEXT + 1 - length, format, arguments);
    va_end(arguments);
    if (model_text_is_full()) {
        memcpy(text + LONGEST_TEXT, " ...", sizeof " ...");
    }
}

const char *model_take_text(void) {
    if (length == 0) {
        text[0] = '\0';
    }
    length = 0;
    return text;
}
