/* Points at a place in Pascal source. Compile errors and run-time faults both print through it. */
#ifndef PASCAL_RUNTIME_CONTROL_EXCERPT_H
#define PASCAL_RUNTIME_CONTROL_EXCERPT_H

#include "pascal/runtime/core.h"

#include <stdarg.h>

/* Both count from 1. A column counts characters where the text is UTF-8, and bytes elsewhere. */
typedef struct pas_position {
    unsigned line;
    unsigned column;
    const char *path;
} pas_position;

enum { PAS_QUOTE_BYTES = 64 };

pas_source_file pas_file_at(pas_source source, uint32_t offset);
pas_position pas_locate(pas_source source, uint32_t offset);

/* Copies a piece of the source to `text` as one short line, and returns `text`. */
const char *pas_quote(pas_source source, uint32_t start, uint32_t end, char text[PAS_QUOTE_BYTES]);

/* Prints "FILE:LINE:COLUMN: error: MESSAGE", the line and a caret on standard error. */
void pas_print_error(pas_source source, uint32_t offset, const char *format, va_list arguments);

/* Prints only the line and the caret. */
void pas_print_excerpt(pas_source source, uint32_t offset);

/* The columns that it takes on a terminal. */
size_t pas_width(pas_source source);

#endif
