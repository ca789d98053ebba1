/* The files that `strata build` and `strata view` write. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* Both return false with errno set. A regular file is replaced whole or not at all; a device or a
 * pipe is written as it is. */
bool replace_file(const char *path, const char *bytes, size_t count, mode_t mode);
bool write_and_close(FILE *file, const char *bytes, size_t count);

bool is_same_file(const char *one, const char *other);

/* The input's name with another ending, and no folder. */
void name_after(const char *input, const char *ending, char name[PATH_MAX]);

#endif
