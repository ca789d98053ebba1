/* Text that is put together in an stb_ds array of characters, with no null at its end. A report
 * may have millions of short pieces, and stdio takes longer over each than this does. */
#ifndef SUPPORT_BUFFER_H
#define SUPPORT_BUFFER_H

#include <stb/stb_ds.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static inline void buffer_add_part(char **buffer, const char *text, size_t length) {
    if (length > 0) {
        memcpy(arraddnptr(*buffer, length), text, length);
    }
}

static inline void buffer_add(char **buffer, const char *text) {
    buffer_add_part(buffer, text, strlen(text));
}

void buffer_add_number(char **buffer, uint64_t number);
void buffer_add_formatted(char **buffer, const char *format, va_list arguments);

/* Writes the text out and empties the buffer, if it holds enough to be worth it. */
void buffer_drain(char **buffer, FILE *out);

/* Writes out the rest, and releases the buffer. */
void buffer_finish(char **buffer, FILE *out);

#endif
