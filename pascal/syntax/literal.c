/* Numbers and character strings. */
#include "pascal/syntax/token.h"

#include "pascal/base/encoding.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

static void skip_digits(scanner *scan) {
    while (isdigit(peek(scan, 0))) {
        scan->at++;
    }
}

static const char *text_since(scanner *scan, uint32_t start) {
    return arena_copy(&scan->job->memory, scan->text + start, scan->at - start);
}

static int radix_at(const scanner *scan, uint32_t ahead) {
    unsigned char digit = peek(scan, ahead) != '\0' ? peek(scan, ahead + 1) : 0;
    switch (scan->dialect->is_turbo ? peek(scan, ahead) : 0) {
    case '$':
        return isxdigit(digit) ? 16 : 0;
    case '&':
        return digit >= '0' && digit <= '7' ? 8 : 0;
    case '%':
        return digit == '0' || digit == '1' ? 2 : 0;
    default:
        return 0;
    }
}

int radix_here(const scanner *scan) {
    return radix_at(scan, 0);
}

/* Sixteen hexadecimal digits give an int64's bits. */
static void scan_based_number(scanner *scan, token *number, int radix) {
    uint32_t start = ++scan->at;
    while (radix == 16 ? isxdigit(peek(scan, 0))
                       : peek(scan, 0) - (unsigned)'0' < (unsigned)radix) {
        scan->at++;
    }
    const char *digits = text_since(scan, start);
    errno = 0;
    number->integer = (int64_t)strtoull(digits, NULL, radix);
    if (errno != 0) {
        report(scan->job, since(scan, number), "this number does not fit in 64 bits");
    }
}

/* In Turbo Pascal a number past int64 is a qword, and one past that a real. */
static void convert_integer(scanner *scan, token *number, const char *text) {
    errno = 0;
    number->integer = (int64_t)strtoull(text, NULL, 10);
    number->is_unsigned = number->integer < 0;
    if (scan->dialect->is_turbo && errno != 0) {
        number->kind = TOKEN_REAL;
    } else if (!scan->dialect->is_turbo && number->is_unsigned) {
        report(scan->job, since(scan, number),
               "this number is larger than maxint, 9223372036854775807");
    }
}

static bool at_exponent(const scanner *scan, uint32_t ahead) {
    if (tolower(peek(scan, ahead)) != 'e') {
        return false;
    }
    bool has_sign = peek(scan, ahead + 1) == '+' || peek(scan, ahead + 1) == '-';
    return isdigit(peek(scan, ahead + 1 + has_sign));
}

static void scan_fraction_and_exponent(scanner *scan, token *number) {
    bool ends_at_point = scan->dialect->is_turbo && peek(scan, 0) == '.' && peek(scan, 1) != '.' &&
                         peek(scan, 1) != ')' && (!isalpha(peek(scan, 1)) || at_exponent(scan, 1));
    if (peek(scan, 0) == '.' && (isdigit(peek(scan, 1)) || ends_at_point)) {
        number->kind = TOKEN_REAL;
        scan->at++;
        skip_digits(scan);
    }
    if (at_exponent(scan, 0)) {
        number->kind = TOKEN_REAL;
        scan->at += 2;
        skip_digits(scan);
    }
}

/* unsigned-number = digits [ "." digits ] [ "e" [ sign ] digits ] | ( "$" | "&" | "%" ) digits . */
void scan_number(scanner *scan, token *number) {
    number->kind = TOKEN_INTEGER;
    if (radix_here(scan) != 0) {
        scan_based_number(scan, number, radix_here(scan));
        return;
    }
    skip_digits(scan);
    scan_fraction_and_exponent(scan, number);
    const char *text = text_since(scan, number->where.start);
    if (number->kind == TOKEN_INTEGER) {
        convert_integer(scan, number, text);
    }
    if (number->kind == TOKEN_REAL) {
        number->real = scan->dialect->is_turbo ? strtold(text, NULL) : strtod(text, NULL);
    }
    if (isinf(number->real)) {
        report(scan->job, since(scan, number), "this number is too large for a real");
    } else if (scan->job->language.strict && isalpha(peek(scan, 0))) {
        report(scan->job, since(scan, number),
               "ISO 7185 needs a space between a number and the next word");
    }
}

static void scan_quoted(scanner *scan, token *string) {
    unsigned char quote = peek(scan, 0);
    bool closed = false;
    scan->at++;
    while (!closed && scan->at < scan->end && peek(scan, 0) != '\n') {
        closed = peek(scan, 0) == quote && peek(scan, 1) != quote;
        if (!closed) {
            keep(scan, string->length++, scan->text[scan->at]);
        }
        scan->at += !closed && peek(scan, 0) == quote ? 2 : 1;
    }
    if (quote == '"') {
        report(scan->job, since(scan, string), "a string goes in single quotes, as in 'text'");
    } else if (!closed) {
        report(scan->job, since(scan, string), "this string has no closing quote on its line");
        scan->job->syntax_is_whole = false;
    } else if (string->length == 0 && scan->job->language.strict) {
        report(scan->job, since(scan, string), "ISO 7185 allows no empty string");
    }
}

bool at_character_code(const scanner *scan) {
    return scan->dialect->is_turbo && peek(scan, 0) == '#' &&
           (isdigit(peek(scan, 1)) || radix_at(scan, 1) != 0);
}

static bool at_control_character(const scanner *scan) {
    return peek(scan, 0) == '^' && isgraph(peek(scan, 1));
}

enum {
    LAST_CODE_POINT = 0x10FFFF,
    FIRST_PAIRED = 0x10000,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    CONTROL_BIT = 0x40
};

/* A string as it is scanned: its bytes are the scanner's scratch text. */
typedef struct literal {
    token *string;
    uint16_t *units;
    bool is_wide;
    bool keeps_units; /* on a second scan, once a code has shown it to be wide */
} literal;

static void keep_in_utf8(scanner *scan, token *string, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= FIRST_PAIRED);
    keep(scan, string->length++, (char)(leads[more] | code >> 6 * more));
    while (more-- > 0) {
        keep(scan, string->length++, (char)(0x80 | (code >> 6 * more & 0x3F)));
    }
}

static void add_code(literal *made, uint32_t code) {
    if (code >= FIRST_PAIRED) {
        arrput(made->units, (uint16_t)(HIGH_SURROGATE + ((code - FIRST_PAIRED) >> SURROGATE_BITS)));
        code = LOW_SURROGATE + code % (1 << SURROGATE_BITS);
    }
    arrput(made->units, (uint16_t)code);
}

/* A code is wide if it passes 255, or has more than two hexadecimal digits. */
static void scan_character_code(scanner *scan, literal *made) {
    token code = {.where = {++scan->at, scan->at}};
    int radix = radix_here(scan);
    if (radix != 0) {
        scan_based_number(scan, &code, radix);
    } else {
        skip_digits(scan);
        convert_integer(scan, &code, text_since(scan, code.where.start));
    }
    if ((uint64_t)code.integer > LAST_CODE_POINT) {
        report(scan->job, since(scan, &code), "no character has a code above $10FFFF");
        return;
    }
    if (made->keeps_units) {
        add_code(made, (uint32_t)code.integer);
    }
    if (code.integer > UINT8_MAX || (radix == 16 && scan->at - code.where.start > strlen("$FF"))) {
        made->is_wide = true;
        keep_in_utf8(scan, made->string, (uint32_t)code.integer);
    } else {
        keep(scan, made->string->length++, (char)code.integer);
    }
}

static void scan_piece(scanner *scan, literal *made) {
    if (peek(scan, 0) == '#') {
        scan_character_code(scan, made);
        return;
    }
    uint32_t first = made->string->length;
    if (at_control_character(scan)) {
        keep(scan, made->string->length++, (char)(toupper(peek(scan, 1)) ^ CONTROL_BIT));
        scan->at += 2;
    } else {
        scan_quoted(scan, made->string);
    }
    if (made->keeps_units && made->string->length > first) {
        uint32_t count = 0;
        const uint16_t *units =
            literal_as_utf16(scan->job, since(scan, made->string), scan->scratch + first,
                             made->string->length - first, &count);
        for (uint32_t i = 0; units != NULL && i < count; i++) {
            arrput(made->units, units[i]);
        }
    }
}

static void scan_pieces(scanner *scan, literal *made) {
    do {
        scan_piece(scan, made);
    } while (at_character_code(scan) ||
             (scan->dialect->is_turbo && (peek(scan, 0) == '\'' || at_control_character(scan))));
}

/* character-string = "'" { string-element } "'" . Turbo Pascal joins on codes such as #13 and ^M.
 */
void scan_string(scanner *scan, token *string) {
    arena *memory = &scan->job->memory;
    literal made = {.string = string};
    uint32_t start = scan->at;
    int errors = scan->job->errors;
    string->kind = TOKEN_STRING;
    scan_pieces(scan, &made);
    if (made.is_wide && errors == scan->job->errors) {
        scan->at = start;
        string->length = 0;
        made.keeps_units = true;
        scan_pieces(scan, &made);
        intern(scan->job, "widechar"); /* so that the library's wide routines are read */
    }
    keep(scan, string->length, '\0');
    string->string = arena_copy(memory, scan->scratch, string->length);
    if (made.units != NULL) {
        string->unit_count = (uint32_t)arrlenu(made.units);
        string->units = (const void *)arena_copy(memory, (const char *)made.units,
                                                 string->unit_count * sizeof *made.units);
    }
    arrfree(made.units);
}

void rescan_as_string(scanner *scan, token *arrow) {
    if (scan->at == arrow->where.end && isgraph(peek(scan, 0))) {
        scan->at = arrow->where.start;
        scan_string(scan, arrow);
        arrow->where.end = scan->at;
    }
}
