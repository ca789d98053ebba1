/* "Did you mean": finds the known name nearest to a misspelt one. */
#include "pascal/check/checker.h"

#include "pascal/base/limits.h"

#include <string.h>

enum { LONGEST_NAME = 64 };

/* Names that students bring from Turbo and Free Pascal. */
static const char *const turbo_names[] = {
    "assign", "break",     "byte",   "close",  "clrscr", "continue", "dec",
    "double", "exit",      "halt",   "inc",    "int64",  "length",   "longint",
    "random", "randomize", "result", "string", "word",   "upcase",
};

/* Names of Free Pascal's that belong to what strata leaves out. */
static const char *const class_names[] = {"exception",   "tlist",    "tobject",    "tstream",
                                          "tstringlist", "tstrings", "tfilestream"};

typedef struct search {
    const char *typed;
    size_t nearest;
    const char *found;
} search;

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours from one to the other. */
static size_t edit_distance(const char *from, const char *to) {
    size_t rows = strlen(from);
    size_t columns = strlen(to);
    if (rows >= LONGEST_NAME || columns >= LONGEST_NAME) {
        return SIZE_MAX;
    }
    size_t cost[LONGEST_NAME][LONGEST_NAME];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + (from[i - 1] != to[j - 1]));
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

static search start_search(const name *typed) {
    /* A third of the letters may be wrong. */
    return (search){typed->text, smaller(strlen(typed->text) / 3, 3) + 1, NULL};
}

static void consider(search *best, const char *candidate) {
    size_t distance = edit_distance(best->typed, candidate);
    if (distance < best->nearest) {
        best->nearest = distance;
        best->found = candidate;
    }
}

static void consider_fields(search *best, const type *record) {
    for (const field *each = record->all_fields; each != NULL; each = each->next_in_record) {
        consider(best, each->identifier.name->text);
    }
}

static const char *advice(checker *c, const search *best) {
    if (best->found == NULL) {
        return "";
    }
    return arena_format(&c->job->memory, "; did you mean '%s'?", best->found);
}

const char *suggest_name(checker *c, const name *typed) {
    for (size_t i = 0; i < sizeof class_names / sizeof *class_names; i++) {
        if (strcmp(typed->text, class_names[i]) == 0) {
            return "; it is a class, and classes are not supported";
        }
    }
    search best = start_search(typed);
    for (ptrdiff_t i = arrlen(c->withs) - 1; i >= 0; i--) {
        consider_fields(&best, c->withs[i]->target->type);
    }
    for (ptrdiff_t i = arrlen(c->visible) - 1; i >= 0; i--) {
        if (c->visible[i]->kind != SYMBOL_UNKNOWN && c->visible[i]->kind != SYMBOL_LABEL) {
            consider(&best, c->visible[i]->identifier.name->text);
        }
    }
    for (size_t i = 0; i < sizeof turbo_names / sizeof *turbo_names; i++) {
        if (!is_turbo(c->job) && (best.nearest > 1 || best.found == NULL)) {
            if (strcmp(typed->text, turbo_names[i]) == 0) {
                return "; it belongs to Turbo Pascal, not ISO Pascal";
            }
        }
    }
    return advice(c, &best);
}

const char *suggest_field(checker *c, const type *record, const name *typed) {
    search best = start_search(typed);
    if (c->job->errors < LIMIT_ERRORS) {
        consider_fields(&best, record);
    }
    return advice(c, &best);
}
