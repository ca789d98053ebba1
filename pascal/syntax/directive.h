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
/* "on" for a `+`, "off" for a `-`, and otherwise the word that stands here. */
const char *directive_state(directive *in);
/* Takes all that is left. */
span directive_rest(directive *in);
void refuse_directive(directive *in, const char *reason);

/* switch.c. Returns whether `word` names a switch or a setting. */
bool obey_switches(directive *in, const char *word);
bool is_switched_on(const scanner *scan, const char *letter);

/* mode.c */
void obey_mode(directive *in);
void obey_mode_switch(directive *in);

/* conditional.c. Returns whether `word` is one of {$if} and its kin. */
bool obey_conditional(directive *in, const char *word);
bool is_skipping(const scanner *scan);

/* macro.c */
void obey_define(directive *in);
void obey_undefine(directive *in);
bool is_defined(scanner *scan, const char *symbol);
/* The value of a symbol such as FPC_VERSION, or 0. */
int64_t given_number(const char *symbol);
/* The text that {$define NAME := text} gave, or null. */
const span *macro_text(scanner *scan, const char *symbol);

/* include.c */
void obey_include(directive *in);
void obey_include_path(directive *in);
void obey_unit_path(directive *in);
/* Makes the scanner read `text`, and then go on from where it is. */
bool enter_text(scanner *scan, span text, span asking);

#endif
