/* Numbered text files that a running program writes about itself. A file appears whole or not at
 * all, and replaces none. All but the first function may be called from a signal handler. */
#ifndef LIB_OS_DUMP_FILE_H
#define LIB_OS_DUMP_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These are small, since a signal handler may run on a small stack. */
enum { DUMP_PATH_BYTES = 1024, DUMP_BUFFER_BYTES = 1024 };

typedef struct {
    int descriptor;
    int error; /* the first */
    size_t buffered;
    char buffer[DUMP_BUFFER_BYTES];
    char path[DUMP_PATH_BYTES];
} dump_file;

/* Makes a prefix absolute, so that it outlasts a change of folder. Fails if it is too long, or its
 * folder does not exist. */
bool strata_os_dump_prefix(char absolute[DUMP_PATH_BYTES], const char *prefix);

/* Starts PREFIX.PID.N and a suffix of up to 8 bytes, for the next N. Failure sets errno. */
bool strata_os_dump_open(dump_file *file, const char *prefix, const char *suffix);

void strata_os_dump_text(dump_file *file, const char *text);
void strata_os_dump_number(dump_file *file, uint64_t number, unsigned base);

/* Adds the system's list of the process's mappings, if it has one. */
void strata_os_dump_mappings(dump_file *file);

/* Fails, and sets errno, if any of it could not be written. */
bool strata_os_dump_close(dump_file *file);

#endif
