/* The typed tree as text, for `strata build --emit=tree`. It leaves out the built-in units. */
#ifndef PASCAL_CHECK_DUMP_H
#define PASCAL_CHECK_DUMP_H

#include "pascal/base/compilation.h"

void dump_tree(compilation *job, FILE *out);

#endif
