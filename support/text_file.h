/* A text file read line by line, and errors that name a line of one. */
#ifndef SUPPORT_TEXT_FILE_H
#define SUPPORT_TEXT_FILE_H

#include "support/input.h"

enum { TEXT_LONGEST_LINE = 1 << 26 };

typedef struct text_place {
    const char *path;
    uint64_t line; /* 0 stands for the whole file */
} text_place;

typedef struct text_file {
    input *in;
    text_place place; /* of the last line read */
    char *line;
} text_file;

/* Prints an error and returns false if the file cannot be opened. */
bool text_file_open(text_file *file, const char *path);

/* The next line, whole, without its ending or a byte order mark. The caller may change it. Null at
 * the end of the file, and after an error. */
char *text_file_line(text_file *file);

/* False if reading failed; the error has been printed. */
bool text_file_close(text_file *file);

/* Prints "PATH:LINE: error: ..." and returns false. */
bool fail_at(text_place place, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
