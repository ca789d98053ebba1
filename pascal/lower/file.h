/* What the lowering of files in both dialects shares. */
#ifndef PASCAL_LOWER_FILE_H
#define PASCAL_LOWER_FILE_H

#include "pascal/lower/turbo.h"

/* Free Pascal's default widths, in its ISO mode. */
enum { INTEGER_WIDTH = 11, BOOLEAN_WIDTH = 5, REAL_WIDTH = 24 };

/* As `serve`, for an operation that under {$I-} notes its failure and goes on. */
step *serve_on_file(lowering *l, ir_service service, int site, operands arguments);

/* Turbo Pascal's files keep no element safe from a collector. */
void refuse_pointers_in_file(lowering *l, const type *element, span where);

#endif
