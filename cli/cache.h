/* Compiled programs, kept by content under XDG_CACHE_HOME. An entry is one executable that appears
 * by a rename, so runs may share the cache without a lock. */
#ifndef CLI_CACHE_H
#define CLI_CACHE_H

#include "cli/pascal_request.h"

#include <limits.h>

/* Each returns false after printing why. */

/* The program as C, which the caller frees. */
bool translate(const pascal_source *source, const pascal_options *options, char **code,
               size_t *length);

/* Finds the program's executable, compiling it if need be. */
bool cached_executable(const pascal_request *request, char path[PATH_MAX]);

#endif
