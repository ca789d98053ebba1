/* The parts of Object Pascal that strata leaves out. Each gets one message, which names it. */
#include "pascal/syntax/parser.h"

void refuse_unsupported_type(parser *p) {
    if (!in_turbo(p) || !(at(p, TOKEN_IDENTIFIER) || at(p, TOKEN_INTERFACE))) {
        return;
    }
    token_kind next = kind_after_current(p);
    bool is_declared = next == TOKEN_EQUAL || next == TOKEN_COLON;
    bool is_known = at(p, TOKEN_IDENTIFIER) && p->current.name->is_declared;
    if (is_declared || is_known) {
        return;
    }
    if (at_word(p, "class") || at(p, TOKEN_INTERFACE)) {
        refuse_feature(p, "classes and interfaces are not supported; use records and pointers");
    } else if (at_word(p, "object") || at_word(p, "constructor") || at_word(p, "destructor")) {
        refuse_feature(p, "objects are not supported; use records and pointers");
    } else if (at_word(p, "generic") || at_word(p, "specialize")) {
        refuse_feature(p, "generics are not supported");
    }
}

void refuse_unsupported_statement(parser *p) {
    if (at(p, TOKEN_ASM)) {
        refuse_feature(p, "inline assembly is not supported");
    } else if (in_turbo(p) && (at_word(p, "try") || at_word(p, "raise")) &&
               !p->current.name->is_declared) {
        refuse_feature(p, "exceptions (try, except, finally, raise) are not supported");
    }
}
