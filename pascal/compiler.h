/* The Pascal compiler, as the command sees it: source in, C out. */
#ifndef PASCAL_COMPILER_H
#define PASCAL_COMPILER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A program's text, with no byte order mark, each line ended by a line feed alone, and a null
 * after the last byte. */
typedef struct pascal_source {
    const char *path;
    char *text;
    uint32_t length;
} pascal_source;

typedef struct pascal_options {
    bool checks;
    bool strict;
    bool stats;
    bool leaks;
    const char *heap;    /* the name of an explicit heap; null for `pages` */
    bool trace;          /* report each new and dispose to lib/trace */
    uint64_t heap_size;  /* 0 for no limit */
    uint64_t stack_size; /* 0 for the default */
} pascal_options;

/* Returns false after printing why the file cannot be used. */
bool pascal_source_read(const char *path, pascal_source *source);
void pascal_source_release(pascal_source *source);

/* Writes the program as C, or prints its errors, writes nothing and returns false. */
bool pascal_compile(const pascal_source *source, const pascal_options *options, FILE *out);

#endif
