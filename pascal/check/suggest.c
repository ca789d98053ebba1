/* "Did you mean": finds the known name nearest to a misspelt one. */
#include "pascal/check/checker.h"

#include "pascal/base/library.h"
#include "pascal/base/limits.h"

#include <string.h>

enum { LONGEST_NAME = 64 };

/* Names that students bring from Turbo and Free Pascal. */
static const char *const turbo_names[] = {
    "assign",    "break",  "byte",   "close", "continue", "dec",     "double",
    "exit",      "halt",   "inc",    "int64", "length",   "longint", "random",
    "randomize", "result", "string", "word",  "upcase",
};

/* Names from other languages, or from what strata leaves out, and what to say of them. */
static const char *const foreign_names[][2] = {
    {"tobject tclass tlist tstrings tstringlist tstream tfilestream tmemorystream tstringstream "
     "tstringbuilder tthread tinterfacedobject tcomponent tpersistent tfplist tbits self inherited",
     "it belongs to a class, and classes are not supported"},
    {"iinterface iunknown", "it is an interface, and classes and interfaces are not supported"},
    {"exception econverterror edivbyzero einouterror erangeerror exceptobject abort",
     "it belongs to a class, and classes and exceptions are not supported"},
    {"tarray tdictionary tfpglist tfpgmap", "generics are not supported"},
    {"variant olevariant", "variants are not supported"},
    {"print println printf puts cout", "Pascal prints with write and writeln"},
    {"scanf cin", "Pascal reads with read and readln"},
    {"null none nullptr", "did you mean 'nil'?"},
    {"bool", "did you mean 'boolean'?"},
    {"int long", "did you mean 'integer'?"},
    {"len strlen", "did you mean 'length'?"},
    {"void", "a routine with no result is a procedure"},
    {"endif fi endwhile wend endfor done od next",
     "Pascal groups statements with 'begin' and 'end'"},
};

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

typedef struct library_search {
    checker *c;
    search *best;
    const char *unit; /* a built-in one that is not used, and declares the very name */
} library_search;

static bool is_usable(checker *c, const char *unit_name) {
    const symbol *meaning = intern(c->job, unit_name)->meaning;
    return meaning != NULL && meaning->kind == SYMBOL_UNIT;
}

static void consider_library_name(void *context, const char *file, const char *word) {
    library_search *found = context;
    arena *memory = &found->c->job->memory;
    const char *unit_name = arena_copy(memory, file, strcspn(file, "/"));
    if (strcmp(word, found->best->typed) == 0) {
        /* Several units may declare it; people expect sysutils first. */
        found->unit =
            found->unit == NULL || strcmp(unit_name, "sysutils") == 0 ? unit_name : found->unit;
    } else if (is_usable(found->c, unit_name)) {
        consider(found->best, arena_copy(memory, word, strlen(word)));
    }
}

static const char *unit_advice(checker *c, const char *unit_name) {
    if (strcmp(unit_name, "objpas") == 0) {
        return "; it needs {$mode objfpc} or {$mode delphi}";
    }
    if (strcmp(unit_name, "iso7185") == 0) {
        return "; it needs {$mode iso}";
    }
    if (strcmp(unit_name, "system") == 0) {
        return is_turbo(c->job) ? "" : "; it belongs to Turbo Pascal, not ISO Pascal";
    }
    return arena_format(&c->job->memory,
                        "; it is in the unit %s, so add 'uses %s;' after the heading", unit_name,
                        unit_name);
}

static const char *foreign_advice(checker *c, const name *typed) {
    for (size_t i = 0; i < sizeof foreign_names / sizeof *foreign_names; i++) {
        if (is_among(typed->text, foreign_names[i][0])) {
            return arena_format(&c->job->memory, "; %s", foreign_names[i][1]);
        }
    }
    return NULL;
}

/* One slip from a name that the program declares is likelier than any other cause. */
static bool is_near_own_name(checker *c, const search *best) {
    const symbol *near =
        best->nearest <= 1 && best->found != NULL ? intern(c->job, best->found)->meaning : NULL;
    return near != NULL && near->identifier.where.end != 0 && near->module == c->module;
}

const char *suggest_name(checker *c, const identifier *id) {
    const name *typed = id->name;
    if (typed->routine.start > id->where.start) {
        return arena_format(&c->job->memory,
                            " yet: it comes on line %u; move it up, or declare it 'forward' above",
                            line_number(c->job, typed->routine));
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
    bool is_own_near = is_near_own_name(c, &best);
    library_search library = {c, &best, NULL};
    visit_library_names(consider_library_name, &library);
    const char *foreign = foreign_advice(c, typed);
    if (!is_own_near && (foreign != NULL || library.unit != NULL)) {
        return foreign != NULL ? foreign : unit_advice(c, library.unit);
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
