/* Compiled programs, kept by content under XDG_CACHE_HOME. An entry is one file that appears by a
 * rename, so runs may share the cache without a lock. */
#ifndef CLI_BUILD_CACHE_H
#define CLI_BUILD_CACHE_H

#include "cli/build/program_request.h"
#include "cli/build/toolchain.h"

#include <limits.h>

/* Each returns false after printing why. */

/* The program as C, which the caller frees. */
bool translate(const pascal_source *source, const pascal_options *options, c_text *code,
               pascal_outcome *outcome);

/* Finds the program's entry, compiling it if need be. Given an `outcome`, it always translates. */
bool cached_executable(const program_request *request, char path[PATH_MAX],
                       pascal_outcome *outcome);

#endif
