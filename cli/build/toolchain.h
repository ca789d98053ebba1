/* Turns generated C into an executable with the user's C compiler. */
#ifndef CLI_BUILD_TOOLCHAIN_H
#define CLI_BUILD_TOOLCHAIN_H

#include "pascal/compiler.h"

typedef struct c_text {
    char *bytes;
    size_t length;
    int partition_count; /* as in pascal_outcome */
} c_text;

/* `CC` from the environment, or cc. */
const char *toolchain_compiler(void);

/* Whether CC may name a file by a relative path, and so mean something else in another folder. */
bool toolchain_uses_folder(void);

/* Works in a new folder beside the cache entry, which appears whole or not at all. Returns false
 * after printing why. */
bool toolchain_build(const c_text *code, const pascal_options *options, const char *entry);

#endif
