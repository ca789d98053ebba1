/* The symbols of conditional compilation, and the macros among them. Programs see Free Pascal 3.2.2
 * on Linux for x86-64. */
#include "pascal/syntax/directive.h"

#include "pascal/base/limits.h"

#include <stb/stb_ds.h>
#include <string.h>

/* Those that promise classes, variants, threads and the like are left out. */
static const char given_symbols[] =
    "strata fpc ver3 ver3_2 ver3_2_2 linux unix hasunix console cpu64 cpuint64 cpux86_64 cpuamd64 "
    "cpux64 fpusse64 endian_little fpc_little_endian fpc_has_constref fpc_has_type_single "
    "fpc_has_type_double fpc_has_type_extended fpc_has_unicodestring fpc_setbase_used "
    "fpc_widestring_equal_unicodestring fpc_has_feature_support fpc_has_feature_heap "
    "fpc_has_feature_initfinal fpc_has_feature_exitcode fpc_has_feature_ansistrings "
    "fpc_has_feature_widestrings fpc_has_feature_unicodestrings fpc_has_feature_textio "
    "fpc_has_feature_consoleio fpc_has_feature_fileio fpc_has_feature_random "
    "fpc_has_feature_dynarrays fpc_has_feature_commandargs";

int64_t given_number(const char *symbol) {
    static const struct {
        const char *name;
        int64_t value;
    } numbers[] = {{"fpc_version", 3},
                   {"fpc_release", 2},
                   {"fpc_patch", 2},
                   {"fpc_fullversion", 30202},
                   {"fpc_stackalignment", 16}};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (strcmp(symbol, numbers[i].name) == 0) {
            return numbers[i].value;
        }
    }
    return 0;
}

bool is_defined(scanner *scan, const char *symbol) {
    ptrdiff_t own = shgeti(scan->defined, symbol);
    if (own >= 0) {
        return scan->defined[own].value.is_defined;
    }
    return is_among(symbol, given_symbols) || given_number(symbol) != 0 ||
           (scan->dialect->symbol != NULL && strcmp(symbol, scan->dialect->symbol) == 0);
}

const span *macro_text(scanner *scan, const char *symbol) {
    ptrdiff_t own = shgeti(scan->defined, symbol);
    return own >= 0 && scan->defined[own].value.is_macro ? &scan->defined[own].value.text : NULL;
}

/* As in Free Pascal, the text counts only under {$macro on}. */
void obey_define(directive *in) {
    const char *symbol = directive_word(in);
    definition made = {.is_defined = true};
    made.is_macro = in->scan->has_macros && directive_sign(in, ":=");
    made.text = directive_rest(in);
    shput(in->scan->defined, symbol, made);
}

void obey_undefine(directive *in) {
    const char *symbol = directive_word(in);
    shput(in->scan->defined, symbol, (definition){0});
}

/* Tokens that directives insert come before the one that the scanner found after them. */
static token next_in_order(scanner *scan) {
    if (arrlen(scan->waiting) == 0) {
        token next = scanner_next(scan);
        if (arrlen(scan->waiting) == 0) {
            return next;
        }
        arrput(scan->waiting, next);
    }
    token first = scan->waiting[scan->waiting_taken++];
    if (scan->waiting_taken == arrlenu(scan->waiting)) {
        arrfree(scan->waiting);
        scan->waiting_taken = 0;
    }
    return first;
}

/* Returns whether the scanner now reads a macro's text in place of the word. */
static bool expand(scanner *scan, token *word) {
    const span *text = macro_text(scan, word->name->text);
    if (text == NULL) {
        word->integer = given_number(word->name->text);
        word->kind = word->integer != 0 ? TOKEN_INTEGER : word->kind;
        return false;
    }
    scan->expanded_bytes += text->end - text->start + 1;
    if (scan->expanded_bytes > LIMIT_EXPANDED_BYTES) {
        report(scan->job, word->where, "macros grow past the limit of %d MiB",
               LIMIT_EXPANDED_BYTES >> 20);
        scan->stopped = true;
    } else if (!enter_text(scan, *text, word->where)) {
        scan->stopped = true;
    }
    return true;
}

token next_expanded_token(scanner *scan) {
    token next = next_in_order(scan);
    while (scan->has_macros && next.name != NULL && expand(scan, &next)) {
        next = next_in_order(scan);
    }
    next.packing = scan->packing;
    if (next.packing.enumeration_bytes == 0) {
        next.packing.enumeration_bytes = scan->dialect->packing.enumeration_bytes;
    }
    return next;
}
