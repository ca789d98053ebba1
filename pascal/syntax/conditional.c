/* Conditional compilation. */
#include "pascal/syntax/directive.h"

#include "pascal/syntax/outline.h"

#include <stb/stb_ds.h>
#include <string.h>

static bool evaluate_condition(directive *in) {
    scanner *scan = in->scan;
    int errors = scan->job->errors;
    bool is_inner = scan->in_condition;
    scan->in_condition = true;
    scan->condition_steps = 0;
    early_value value = is_inner ? (early_value){0} : evaluate_text(scan, directive_rest(in));
    scan->in_condition = is_inner;
    if (value.kind != EARLY_BOOLEAN && value.kind != EARLY_NUMBER && errors == scan->job->errors) {
        report(scan->job, in->where,
               "a condition can hold only defined(NAME), declared(NAME), earlier constants, and "
               "sizeof, low and high of the built-in types and of arrays of them");
    }
    return value.number != 0;
}

static bool holds(directive *in, const char *word) {
    if (strcmp(word, "ifopt") == 0) {
        bool is_on = is_switched_on(in->scan, directive_word(in));
        return is_on == (strcmp(directive_state(in), "on") == 0);
    }
    if (strcmp(word, "ifdef") == 0 || strcmp(word, "ifndef") == 0) {
        return is_defined(in->scan, directive_word(in)) == (word[2] == 'd');
    }
    return evaluate_condition(in);
}

bool is_skipping(const scanner *scan) {
    return arrlen(scan->conditions) > 0 && !arrlast(scan->conditions).is_taken;
}

static void try_branch(directive *in, const char *word) {
    condition *open = &arrlast(in->scan->conditions);
    open->is_taken = !open->is_settled && (strcmp(word, "else") == 0 || holds(in, word));
    open->is_settled |= open->is_taken;
}

bool obey_conditional(directive *in, const char *word) {
    scanner *scan = in->scan;
    bool ends = is_among(word, "endif ifend");
    if (is_among(word, "if ifdef ifndef ifopt")) {
        condition opened = {.where = in->where, .is_settled = is_skipping(scan)};
        arrput(scan->conditions, opened);
        try_branch(in, word);
    } else if (!ends && !is_among(word, "else elseif")) {
        return false;
    } else if (arrlen(scan->conditions) == 0) {
        report(scan->job, in->where, "this {$%s} has no {$if} or {$ifdef} before it", word);
    } else if (ends) {
        arrsetlen(scan->conditions, arrlenu(scan->conditions) - 1);
    } else {
        try_branch(in, word);
    }
    return true;
}
