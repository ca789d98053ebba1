/* Wide characters and strings, which hold UTF-16. A wide string is counted and copied on writing
 * as an `ansistring` is. Its operations and conversions become calls of the routines in
 * library/system/optional/wide.pas, so the later passes know it only as a kind of array. */
#ifndef PASCAL_CHECK_WIDE_H
#define PASCAL_CHECK_WIDE_H

#include "pascal/check/checker.h"

/* Whether it is a `widechar`, or a string, an array or a pointer that holds them. */
bool is_wide_text(const type *t);

/* For a literal that has `units`. */
void check_wide_literal(checker *c, expression *node);

/* As coerce, where the target or the value is wide text. */
bool coerce_wide(checker *c, type *target, expression *value);

/* Rewrites wide text as an `ansistring`, and leaves any other value alone. */
void narrow_text(checker *c, expression *value);

/* Rewrites the wide selector of a `case`, or one of its constants, as bytes in the same order. */
void narrow_for_case(checker *c, expression *value);

/* Returns false, and does nothing, unless it is a sum or a comparison with wide text. */
bool check_wide_operation(checker *c, expression *node);

#endif
