/* File names. */
#ifndef SUPPORT_PATHS_H
#define SUPPORT_PATHS_H

#include <limits.h>
#include <stdbool.h>

/* The absolute name, through every symbolic link, of the file that writing to `path` would make or
 * change. A link to an open descriptor, as /dev/stdout is, is not followed. False with errno set if
 * its folder does not exist. */
bool resolve_path(const char *path, char resolved[PATH_MAX]);

/* The file that execvp would run. False if a name without a folder is not on PATH. */
bool find_command(const char *command, char path[PATH_MAX]);

/* The input's name with another ending, and no folder. */
void name_after(const char *input, const char *ending, char name[PATH_MAX]);

/* Removes a file, or a folder with all that it holds. */
void remove_tree(const char *path);

#endif
