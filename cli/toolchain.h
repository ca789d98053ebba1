/* Turns generated C into an executable with the user's C compiler. */
#ifndef CLI_TOOLCHAIN_H
#define CLI_TOOLCHAIN_H

#include "pascal/compiler.h"

/* `CC` from the environment, or cc. */
const char *toolchain_compiler(void);

/* Works in a new folder beside `executable`, which appears whole or not at all. Returns false
 * after printing why. */
bool toolchain_build(const char *code, size_t length, const pascal_options *options,
                     const char *executable);

/* Removes a file, or a folder with all that it holds. */
void remove_tree(const char *path);

#endif
