/* The parts of Object Pascal that strata leaves out. Each gets one message, which names it, in
 * either dialect. The words are not reserved, so a program that declares one may use it. */
#include "pascal/syntax/parser.h"

typedef struct refusal {
    const char *words, *message;
} refusal;

static const refusal in_declarations[] = {
    {"class interface dispinterface objcclass",
     "classes and interfaces are not supported; use records and pointers"},
    {"object constructor destructor", "objects are not supported; use records and pointers"},
    {"generic specialize", "generics are not supported"},
    {"property", "properties are not supported; declare a variable or a function"},
    {"exports", "libraries are not supported; write a program or a unit"},
    {0},
};

static const refusal in_statements[] = {
    {"asm", "inline assembly is not supported"},
    {"try raise except finally", "exceptions (try, except, finally, raise) are not supported"},
    {"specialize", "generics are not supported"},
    {0},
};

static void refuse_any(parser *p, const refusal *each) {
    const name *word = p->current.name;
    if (word == NULL || (at(p, TOKEN_IDENTIFIER) && word->is_declared)) {
        return;
    }
    while (each->words != NULL && !is_among(word->text, each->words)) {
        each++;
    }
    if (each->words == NULL) {
        return;
    }
    token_kind next = kind_after_current(p);
    if (next != TOKEN_EQUAL && next != TOKEN_COLON && next != TOKEN_ASSIGN) {
        refuse_feature(p, each->message);
    }
}

void refuse_unsupported_type(parser *p) {
    if (at_added_word(p, "helper", TOKEN_FOR)) {
        refuse_feature(p, "helpers, like objects, are not supported; write plain routines");
    }
    refuse_any(p, in_declarations);
}

void refuse_unsupported_statement(parser *p) {
    refuse_any(p, in_statements);
}

void refuse_type_parameters(parser *p) {
    if (at(p, TOKEN_LESS)) {
        refuse_feature(p, "generics are not supported");
    }
}

void refuse_methods(parser *p) {
    bool is_word =
        at(p, TOKEN_IDENTIFIER) &&
        is_among(p->current.name->text, "private public strict class constructor property");
    bool is_member =
        is_word && kind_after_current(p) != TOKEN_COLON && kind_after_current(p) != TOKEN_COMMA;
    if (at_added_word(p, "helper", TOKEN_FOR)) {
        refuse_unsupported_type(p);
    } else if (!p->lost && (is_member || at(p, TOKEN_PROCEDURE) || at(p, TOKEN_FUNCTION))) {
        refuse_feature(p, "records with methods, like objects, are not supported; or is the "
                          "record's 'end' missing?");
    }
}
