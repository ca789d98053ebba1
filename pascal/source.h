/* A Pascal source file, in memory. */
#ifndef PASCAL_SOURCE_H
#define PASCAL_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

/* A program's text, with no byte order mark, each line ended by a line feed alone, and a null
 * after the last byte. The passes append units and included files after that. */
typedef struct pascal_source {
    const char *path;
    char *text;
    uint32_t length;
    bool had_byte_order_mark;
} pascal_source;

/* Returns false after printing why the file cannot be used. */
bool pascal_source_read(const char *path, pascal_source *source);
void pascal_source_release(pascal_source *source);

#endif
