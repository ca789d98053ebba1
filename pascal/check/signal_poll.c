/* In a program that handles signals, each statement that can repeat without end first looks for
 * one. runtime/control/signals.h says why. */
#include "pascal/check/checker.h"

static expression *make_bare_call(checker *c, symbol *called, span where) {
    expression *call = make_name(c, called, where);
    call->kind = EXPRESSION_CALL;
    return call;
}

/* if strata_signal_waits then strata_handle_signals; next */
static statement *poll_before(checker *c, const statement *from, statement *next) {
    statement *test = make_statement(c, STATEMENT_IF, from);
    test->value = make_bare_call(c, export_of(c->signals, intern(c->job, "strata_signal_waits")),
                                 from->where);
    test->body = make_statement(c, STATEMENT_CALL, from);
    test->body->value = make_bare_call(
        c, export_of(c->signals, intern(c->job, "strata_handle_signals")), from->where);
    test->next = next;
    return test;
}

void find_signal_unit(checker *c) {
    const name *installer = shget(c->job->names, "fpsignal");
    FOR_EACH(each, installer != NULL ? c->job->modules : NULL) {
        if (each->is_library && export_of(each, installer) != NULL) {
            c->signals = each;
        }
    }
}

void add_signal_poll(checker *c, statement *node) {
    if (c->signals == NULL || c->module->is_library) {
        return;
    }
    if (node->kind == STATEMENT_REPEAT) {
        node->body = poll_before(c, node, node->body);
    } else if (node->kind == STATEMENT_WHILE) {
        statement *both = make_statement(c, STATEMENT_COMPOUND, node);
        both->body = poll_before(c, node, node->body);
        node->body = both;
    } else if (node->kind == STATEMENT_GOTO && node->destination == NULL && !node->is_polled) {
        statement *jump = make_statement(c, STATEMENT_GOTO, node);
        jump->value = node->value;
        jump->is_polled = true;
        node->kind = STATEMENT_COMPOUND;
        node->body = poll_before(c, node, jump);
    }
}
