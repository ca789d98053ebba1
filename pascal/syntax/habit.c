/* Habits from other languages. Each function looks for some at the current token, says how Pascal
 * puts it, and moves on as if it had been written so. None of them is valid Pascal. */
#include "pascal/syntax/parser.h"

static bool at_undeclared(const parser *p, const char *words) {
    return at(p, TOKEN_IDENTIFIER) && !p->current.name->is_declared &&
           is_among(p->current.name->text, words);
}

static bool starts_value(token_kind kind) {
    return kind <= TOKEN_STRING || kind == TOKEN_OPEN || kind == TOKEN_MINUS || kind == TOKEN_NOT ||
           kind == TOKEN_NIL;
}

/* Whether the current sign is written twice with nothing between, as in `++`. */
static bool at_doubled_sign(parser *p) {
    return (at(p, TOKEN_PLUS) || at(p, TOKEN_MINUS)) && kind_after_current(p) == p->current.kind &&
           p->following.where.start == p->current.where.end;
}

static void explain_step(parser *p, span where, token_kind sign, span variable) {
    const char *text = spelling(p->job, variable);
    const char *step = token_spelling(sign);
    repair(p, where,
           arena_format(&p->job->memory, "Pascal has no '%s%s'; write %s := %s %s 1", step, step,
                        text, text, step));
}

bool mend_step_after(parser *p, const expression *variable) {
    if (!at_doubled_sign(p)) {
        return false;
    }
    explain_step(p, span_join(p->current.where, p->following.where), p->current.kind,
                 variable->where);
    advance(p);
    advance(p);
    return true;
}

static void skip_to_statement_end(parser *p) {
    while (!at(p, TOKEN_SEMICOLON) && !at(p, TOKEN_END) && !at(p, TOKEN_BEGIN) &&
           !at(p, TOKEN_END_OF_FILE)) {
        advance(p);
    }
}

static void mend_return(parser *p) {
    const char *own = p->scan.routine.end != 0 ? spelling(p->job, p->scan.routine) : NULL;
    const char *leave = in_turbo(p) ? "; 'exit' leaves at once" : "";
    repair(
        p, p->current.where,
        own != NULL && starts_value(kind_after_current(p))
            ? arena_format(&p->job->memory,
                           "Pascal has no 'return'; a function sets its result with %s := value%s",
                           own, leave)
            : arena_format(&p->job->memory, "Pascal has no 'return'; a block stops at its 'end'%s",
                           leave));
    advance(p);
    if (starts_value(p->current.kind) && !on_new_line(p)) {
        parse_expression(p);
    }
}

bool mend_statement(parser *p) {
    if (at_undeclared(p, "return") && kind_after_current(p) != TOKEN_ASSIGN) {
        mend_return(p);
    } else if (at_doubled_sign(p)) {
        token sign = p->current;
        advance(p);
        advance(p);
        explain_step(p, sign.where, sign.kind, parse_designator(p)->where);
    } else if (at(p, TOKEN_VAR) && kind_after_current(p) == TOKEN_IDENTIFIER) {
        repair(p, p->current.where,
               "variables are declared under 'var' before the block's 'begin'");
        p->job->syntax_is_whole = false;
        skip_to_statement_end(p);
    } else if (at(p, TOKEN_DO) && !p->lost) {
        refuse_feature(p, "a loop that tests at its end is written 'repeat ... until condition'");
    } else if (at_undeclared(p, "switch") && starts_value(kind_after_current(p))) {
        refuse_feature(p, "Pascal has no 'switch'; write 'case value of ... end'");
    } else {
        return false;
    }
    return true;
}

bool mend_else_if(parser *p) {
    if (!at_undeclared(p, "elseif elsif elif") || !starts_value(kind_after_current(p))) {
        return false;
    }
    repair(p, p->current.where,
           arena_format(&p->job->memory,
                        "Pascal has no '%s'; write 'else if', with no ';' before it",
                        spelling(p->job, p->current.where)));
    return true;
}

void mend_loop_opening(parser *p) {
    if (at(p, TOKEN_OPEN) && kind_after_current(p) == TOKEN_IDENTIFIER) {
        refuse_feature(p, "a 'for' loop is written 'for i := 1 to n do', with no parentheses");
    } else if (at(p, TOKEN_VAR)) {
        refuse_feature(p, "declare a loop's variable under 'var', before the block's 'begin'");
    }
}

void mend_loop_step(parser *p) {
    if (at_undeclared(p, "step by") && !on_new_line(p)) {
        repair(p, p->current.where, "a 'for' loop counts by 1; use 'while' for another step");
        advance(p);
        parse_expression(p);
    }
}

bool mend_power(parser *p) {
    bool has_exponent = at(p, TOKEN_INTEGER) || at(p, TOKEN_REAL) ||
                        (at(p, TOKEN_IDENTIFIER) && p->current.name->is_declared);
    if (!has_exponent || on_new_line(p)) {
        return false;
    }
    repair(p, p->previous, POWER_ADVICE);
    advance(p);
    return true;
}

void mend_relation(parser *p) {
    bool is_reversed = at(p, TOKEN_EQUAL) && (kind_after_current(p) == TOKEN_LESS ||
                                              kind_after_current(p) == TOKEN_GREATER);
    if (is_reversed) {
        repair(p, p->current.where,
               p->following.kind == TOKEN_LESS ? "write '<=', with the '=' last"
                                               : "write '>=', with the '=' last");
        advance(p);
    } else if (at(p, TOKEN_NOT) && kind_after_current(p) == TOKEN_IN) {
        repair(p, p->current.where, "Pascal has no 'not in'; write not (value in set)");
        advance(p);
    }
}

void mend_declaration(parser *p) {
    if (at(p, TOKEN_IDENTIFIER) && kind_after_current(p) == TOKEN_IDENTIFIER &&
        is_among(p->current.name->text,
                 "int integer float double real char bool boolean string long Short Long")) {
        refuse_feature(p,
                       arena_format(&p->job->memory, "the type comes after the name, as in %s: %s",
                                    spelling(p->job, p->following.where),
                                    spelling(p->job, p->current.where)));
    }
}
