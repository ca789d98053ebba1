/* Conditional compilation. Programs see Free Pascal 3.2.2 on 64-bit Linux. */
#include "pascal/syntax/directive.h"

#include "pascal/base/limits.h"

#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int64_t value;
} given_symbols[] = {
    {"fpc", 1},         {"strata", 1},        {"unix", 1},      {"linux", 1},
    {"cpu64", 1},       {"endian_little", 1}, {"console", 1},   {"ver3", 1},
    {"fpc_version", 3}, {"fpc_release", 2},   {"fpc_patch", 2}, {"fpc_fullversion", 30202},
    {"true", 1},
};

static int64_t value_of(scanner *scan, const char *symbol) {
    ptrdiff_t own = shgeti(scan->defined, symbol);
    if (own >= 0) {
        return scan->defined[own].value;
    }
    for (size_t i = 0; i < sizeof given_symbols / sizeof *given_symbols; i++) {
        if (strcmp(symbol, given_symbols[i].name) == 0) {
            return given_symbols[i].value;
        }
    }
    return scan->dialect->symbol != NULL && strcmp(symbol, scan->dialect->symbol) == 0;
}

static bool take_keyword(directive *in, const char *keyword) {
    directive ahead = *in;
    if (strcmp(directive_word(&ahead), keyword) != 0) {
        return false;
    }
    *in = ahead;
    return true;
}

static int64_t refuse_condition(directive *in) {
    report(in->scan->job, in->where,
           "a condition can hold only defined(NAME), numbers, FPC_FULLVERSION, comparisons, not, "
           "and, or");
    in->next = in->end;
    return 0;
}

static int64_t evaluate(directive *in, int depth);

/* factor = "not" factor | "(" condition ")" | "defined" "(" word ")" | number | word . */
static int64_t evaluate_factor(directive *in, int depth) {
    if (depth > LIMIT_TYPE_NESTING) {
        return refuse_condition(in);
    }
    if (take_keyword(in, "not")) {
        return !evaluate_factor(in, depth + 1);
    }
    bool asks = take_keyword(in, "defined");
    if (directive_sign(in, "(")) {
        int64_t value =
            asks ? value_of(in->scan, directive_word(in)) != 0 : evaluate(in, depth + 1);
        return directive_sign(in, ")") ? value : refuse_condition(in);
    }
    const char *word = directive_word(in);
    if (*word >= '0' && *word <= '9') {
        return strtoll(word, NULL, 10);
    }
    int64_t value = value_of(in->scan, word);
    return value != 0 || strcmp(word, "false") == 0 ? value : refuse_condition(in);
}

/* comparison = factor [ relational-operator factor ] . */
static int64_t evaluate_comparison(directive *in, int depth) {
    int64_t left = evaluate_factor(in, depth);
    bool if_less = directive_sign(in, "<");
    bool if_greater = directive_sign(in, ">");
    bool if_equal = directive_sign(in, "=");
    if (!if_less && !if_greater && !if_equal) {
        return left;
    }
    int64_t right = evaluate_factor(in, depth);
    return left == right ? if_equal : left < right ? if_less : if_greater;
}

/* condition = comparison { "and" comparison } { "or" condition } . */
static int64_t evaluate(directive *in, int depth) {
    int64_t value = evaluate_comparison(in, depth);
    while (take_keyword(in, "and")) {
        value = evaluate_comparison(in, depth) && value;
    }
    return take_keyword(in, "or") ? evaluate(in, depth + 1) || value : value;
}

static bool holds(directive *in, const char *word) {
    if (strcmp(word, "ifopt") == 0) {
        bool is_on = is_switched_on(in->scan, directive_word(in));
        return is_on == directive_sign(in, "+");
    }
    if (strcmp(word, "ifdef") == 0 || strcmp(word, "ifndef") == 0) {
        return (value_of(in->scan, directive_word(in)) != 0) == (word[2] == 'd');
    }
    return evaluate(in, 0) != 0;
}

bool is_skipping(const scanner *scan) {
    return arrlen(scan->conditions) > 0 && !arrlast(scan->conditions).is_taken;
}

static void try_branch(directive *in, const char *word) {
    condition *open = &arrlast(in->scan->conditions);
    open->is_taken = !open->is_settled && (strcmp(word, "else") == 0 || holds(in, word));
    open->is_settled |= open->is_taken;
}

static bool is_among(const char *word, const char *const *words) {
    while (*words != NULL && strcmp(word, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

bool obey_conditional(directive *in, const char *word) {
    scanner *scan = in->scan;
    bool ends = is_among(word, (const char *[]){"endif", "ifend", NULL});
    if (is_among(word, (const char *[]){"if", "ifdef", "ifndef", "ifopt", NULL})) {
        condition opened = {.where = in->where, .is_settled = is_skipping(scan)};
        arrput(scan->conditions, opened);
        try_branch(in, word);
    } else if (!ends && !is_among(word, (const char *[]){"else", "elseif", NULL})) {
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
