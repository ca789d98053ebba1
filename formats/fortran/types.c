/* Types: how they are written, implied and stored. */
#include "formats/fortran/unit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct type_word {
    const char *word;
    fortran_type type;
    bool takes_length;
} type_words[] = {
    {"INTEGER", {FORTRAN_INTEGER, 4}, true},
    {"REAL", {FORTRAN_REAL, 4}, true},
    {"COMPLEX", {FORTRAN_COMPLEX, 8}, true},
    {"LOGICAL", {FORTRAN_LOGICAL, 4}, true},
    {"CHARACTER", {FORTRAN_CHARACTER, 1}, true},
    {"DOUBLEPRECISION", {FORTRAN_REAL, 8}, false},
    {"DOUBLECOMPLEX", {FORTRAN_COMPLEX, 16}, false},
    {"BYTE", {FORTRAN_INTEGER, 1}, false},
    {NULL, {FORTRAN_UNTYPED, 0}, false},
};

const char *fortran_type_name(text_pool *pool, fortran_type type) {
    const struct type_word *each = type_words;
    while (each->type.base != type.base) {
        each++;
    }
    if (each->type.length == type.length) {
        return each->word;
    }
    return pool_format(pool, "%s*%" PRId64, each->word, type.length);
}

/* length = "*" | expression . */
static bool parse_length(fortran_parser *parser, int64_t *length) {
    fortran_value value = {0};
    if (!fortran_take(parser, "*") && !parse_fortran_expression(parser, &value)) {
        return false;
    }
    *length = !value.is_known ? -1 : value.number < 0 ? 0 : value.number;
    return true;
}

/* star-length = ["*" (digits | "(" length ")")] . */
bool parse_star_length(fortran_parser *parser, fortran_type *type) {
    if (!fortran_take(parser, "*")) {
        return true;
    }
    if (fortran_take(parser, "(")) {
        return parse_length(parser, &type->length) && fortran_expect(parser, ")");
    }
    if (!isdigit((unsigned char)*parser->next)) {
        return fortran_fail(parser, "a length");
    }
    char *end = NULL;
    type->length = strtoll(parser->next, &end, 10);
    parser->next = end;
    return true;
}

/* selector = "(" ["KIND=" | "LEN="] length ")" .  gfortran's kind is the bytes of one part. */
static bool parse_selector(fortran_parser *parser, fortran_type *type) {
    fortran_take(parser, type->base == FORTRAN_CHARACTER ? "LEN=" : "KIND=");
    if (!parse_length(parser, &type->length)) {
        return false;
    }
    if (type->base == FORTRAN_COMPLEX && type->length > 0 && type->length <= INT32_MAX) {
        type->length *= 2;
    }
    return fortran_expect(parser, ")");
}

/* type = word [star-length | selector] .  In IMPLICIT, the last parentheses hold letters. */
bool parse_fortran_type(fortran_parser *parser, bool is_implicit, fortran_type *type) {
    const struct type_word *each = type_words;
    while (each->word != NULL && !fortran_take(parser, each->word)) {
        each++;
    }
    *type = each->type;
    if (!each->takes_length) {
        return true;
    }
    if (*parser->next != '(') {
        return parse_star_length(parser, type);
    }
    if (is_implicit && strncmp(skip_nested(parser->next + 1, ""), ")(", 2) != 0) {
        return true;
    }
    return fortran_expect(parser, "(") && parse_selector(parser, type);
}

static bool parse_letter(fortran_parser *parser, int *letter) {
    if (!isupper((unsigned char)*parser->next)) {
        return fortran_fail(parser, "a letter");
    }
    *letter = *parser->next++ - 'A';
    return true;
}

/* letters = letter ["-" letter] . */
static bool parse_letters(fortran_parser *parser, fortran_type type) {
    fortran_unit *unit = parser->unit;
    text_place place = fortran_place(parser);
    int first = 0;
    if (!parse_letter(parser, &first)) {
        return false;
    }
    int last = first;
    if (fortran_take(parser, "-") && !parse_letter(parser, &last)) {
        return false;
    }
    if (last < first) {
        return fail_at(place, "the letters %c-%c are out of order", 'A' + first, 'A' + last);
    }
    for (int letter = first; letter <= last; letter++) {
        if (unit->is_implicit_given[letter]) {
            return fail_at(place, "%c already has an implicit type", 'A' + letter);
        }
        unit->is_implicit_given[letter] = true;
        unit->implicit[letter] = type;
    }
    return true;
}

/* implicit = "IMPLICIT" ("NONE" | rule {"," rule}) .
 * rule = type "(" letters {"," letters} ")" . */
bool parse_fortran_implicit(fortran_parser *parser) {
    if (fortran_take(parser, "NONE")) {
        memset(parser->unit->implicit, 0, sizeof parser->unit->implicit);
        return fortran_expect_end(parser);
    }
    do {
        fortran_type type;
        if (!parse_fortran_type(parser, true, &type)) {
            return false;
        }
        if (type.base == FORTRAN_UNTYPED) {
            return fortran_fail(parser, "a type");
        }
        bool is_good = fortran_expect(parser, "(") && parse_letters(parser, type);
        while (is_good && fortran_take(parser, ",")) {
            is_good = parse_letters(parser, type);
        }
        if (!is_good || !fortran_expect(parser, ")")) {
            return false;
        }
    } while (fortran_take(parser, ","));
    return fortran_expect_end(parser);
}

static strata_extent extent_of_real(const fortran_options *options, uint64_t length) {
    bool is_plain = length == 4 || length == 8 || (length == 16 && options->has_quadruple_types);
    return length == 10 ? options->extended_real : (strata_extent){is_plain ? length : 0, length};
}

bool fortran_extent(const fortran_options *options, fortran_type type, strata_extent *extent) {
    uint64_t length = (uint64_t)type.length;
    switch (type.base) {
    case FORTRAN_CHARACTER:
        *extent = (strata_extent){length, 1};
        return true;
    case FORTRAN_REAL:
        *extent = extent_of_real(options, length);
        return extent->size != 0;
    case FORTRAN_COMPLEX:
        *extent = extent_of_real(options, length / 2);
        extent->size *= 2;
        return extent->size != 0 && length % 2 == 0;
    default:
        *extent = (strata_extent){length, length};
        return length == 1 || length == 2 || length == 4 || length == 8 ||
               (length == 16 && options->has_wide_integers);
    }
}
