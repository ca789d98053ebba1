/* What the writers of text share. */
#ifndef PASCAL_RUNTIME_IO_TEXT_WRITE_H
#define PASCAL_RUNTIME_IO_TEXT_WRITE_H

#include "pascal/runtime/io/stream.h"

/* ISO 7185 makes a width or a number of places below 1 an error. Real programs write `x:0`, so
 * only --strict does. */
void pas_check_width(pas_at at, int64_t width, const char *what);

/* Does nothing where `count` is not positive. */
void pas_write_repeated(pas_at at, pas_stream *stream, char byte, int64_t count);

/* Writes `text` whole, after enough spaces to fill `width`. */
void pas_write_field(pas_at at, pas_stream *stream, const char *text, int64_t length,
                     int64_t width);

#endif
