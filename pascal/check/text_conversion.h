/* Turbo Pascal's str, val, writestr and readstr, which become plainer statements. */
#ifndef PASCAL_CHECK_TEXT_CONVERSION_H
#define PASCAL_CHECK_TEXT_CONVERSION_H

#include "pascal/check/checker.h"

/* `call` is the statement's, and has the right number of arguments. */
void rewrite_text_conversion(checker *c, statement *node, expression *call);

#endif
