/* The text of one compiler directive, as it is read. */
#ifndef PASCAL_SYNTAX_DIRECTIVE_H
#define PASCAL_SYNTAX_DIRECTIVE_H

#include "pascal/syntax/token.h"

typedef struct directive {
    scanner *scan;
    span where;
    const char *next, *end;
} directive;

/* directive.c. `first` and `end` enclose what follows the `$`. */
void obey_directive(scanner *scan, span where, uint32_t first, uint32_t end);
void skip_blanks(directive *in);
bool directive_sign(directive *in, const char *sign);
/* In lower case; empty if no word stands here. */
const char *directive_word(directive *in);
bool is_switched_on(const scanner *scan, const char *letter);

/* conditional.c. Returns whether `word` is one of {$if} and its kin. */
bool obey_conditional(directive *in, const char *word);
bool is_skipping(const scanner *scan);

#endif
