/* Fixed-form source as a sequence of statements, with included files in their place. */
#ifndef FORMATS_FORTRAN_STATEMENTS_H
#define FORMATS_FORTRAN_STATEMENTS_H

#include "formats/fortran/fortran.h"

/* The text has no label, comments or blanks, and is in upper case. Each character or Hollerith
 * constant is cut down to one apostrophe. */
typedef struct fortran_statement {
    const char *text;
    const char *path;
    const uint64_t *lines;  /* the line of each character, and of the end */
    const int64_t *lengths; /* at each apostrophe, that of its constant */
    uint64_t cut_line; /* a line whose ignored end does not look like a sequence number, or 0 */
} fortran_statement;

typedef bool statement_reader(void *context, const fortran_statement *statement);

/* Gives each statement to `read`. False, with the error printed, if that or the file fails. */
bool read_statements(fortran_program *program, const char *path, statement_reader *read,
                     void *context);

#endif
