/* Reads numbers and line ends from text. */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* More digits than these cannot change which double is nearest. */
    KEPT_DIGITS = 800,
    /* Within these, a double holds both the digits and the power of ten exactly. */
    EXACT_DIGITS = 15,
    EXACT_POWER = 22,
    LARGEST_EXPONENT = 100000,
};

typedef struct reader {
    pas_at at;
    pas_stream *stream;
} reader;

/* digits * 10^exponent */
typedef struct decimal {
    char digits[KEPT_DIGITS + sizeof "e-9223372036854775808"];
    int count;
    int64_t exponent;
    uint64_t leading; /* the digits' value, while they are few */
} decimal;

static inline int peek(reader in) {
    pas_cursor *cursor = &in.stream->cursor;
    if (PAS_RARELY(cursor->read_next == cursor->read_end) && !pas_stream_fill(in.at, in.stream)) {
        return EOF;
    }
    return *cursor->read_next;
}

static inline int take(reader in) {
    return *in.stream->cursor.read_next++;
}

static inline bool at_digit(reader in) {
    return (unsigned)(peek(in) - '0') < 10;
}

/* Gives the value that is read in its place under {$I-}. */
__attribute__((cold)) static int fail_number(reader in, const char *wanted) {
    if (peek(in) == EOF) {
        pas_file_failed(in.at, PAS_NOT_A_NUMBER,
                        "expected %s to read, but reached the end of the file", wanted);
        return 0;
    }
    pas_cursor *cursor = &in.stream->cursor;
    int length = 0;
    while (cursor->read_next + length < cursor->read_end && cursor->read_next[length] > ' ' &&
           length < 20) {
        length++;
    }
    if (length == 0) {
        pas_file_failed(in.at, PAS_NOT_A_NUMBER, "expected %s to read, but its digits are missing",
                        wanted);
    } else {
        pas_file_failed(in.at, PAS_NOT_A_NUMBER, "expected %s to read, but found '%.*s'", wanted,
                        length, cursor->read_next);
    }
    return 0;
}

/* Returns whether the sign is a minus. */
static bool take_sign(reader in) {
    return (peek(in) == '+' || peek(in) == '-') && take(in) == '-';
}

static reader start_number(pas_at at, pas_file *file) {
    reader in = {at, pas_stream_in(at, file, PAS_READING)};
    if (PAS_RARELY(peek(in) > '~')) {
        pas_stream_skip_mark(at, in.stream);
    }
    for (int next = peek(in); next == ' ' || (next >= '\t' && next <= '\r'); next = peek(in)) {
        take(in);
    }
    return in;
}

int64_t pas_read_integer(pas_at at, pas_file *file) {
    reader in = start_number(at, file);
    int64_t sign = take_sign(in) ? -1 : 1;
    if (!at_digit(in)) {
        return fail_number(in, "an integer");
    }
    int64_t value = 0;
    while (at_digit(in)) {
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, sign * (take(in) - '0'), &value)) {
            pas_file_failed(at, PAS_NOT_A_NUMBER,
                            "integer overflow: the number read is beyond maxint");
            return 0;
        }
    }
    return value;
}

/* Returns whether there was any digit. */
static bool take_digits(reader in, decimal *number, bool is_fraction) {
    bool found = false;
    for (; at_digit(in); found = true) {
        int digit = take(in);
        if (number->count == KEPT_DIGITS) {
            number->exponent += !is_fraction;
            continue;
        }
        number->exponent -= is_fraction;
        if (number->count > 0 || digit != '0') {
            number->digits[number->count++] = (char)digit;
            number->leading = number->leading * 10 + (uint64_t)(digit - '0');
        }
    }
    return found;
}

static int64_t take_exponent(reader in) {
    int64_t sign = take_sign(in) ? -1 : 1;
    if (!at_digit(in)) {
        return fail_number(in, "the exponent of a real");
    }
    int64_t exponent = 0;
    while (at_digit(in)) {
        int digit = take(in) - '0';
        exponent = exponent < LARGEST_EXPONENT ? exponent * 10 + digit : exponent;
    }
    return sign * exponent;
}

static double nearest_double(decimal *number) {
    if (number->count <= EXACT_DIGITS && llabs(number->exponent) <= EXACT_POWER) {
        double power = 1;
        for (int64_t i = llabs(number->exponent); i > 0; i--) {
            power *= 10;
        }
        double digits = (double)number->leading;
        return number->exponent < 0 ? digits / power : digits * power;
    }
    snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count, "e%lld",
             (long long)number->exponent);
    return strtod(number->digits, NULL);
}

/* People type ".5" and "5."; only --strict insists on digits at both sides of the point. */
double pas_read_real(pas_at at, pas_file *file) {
    reader in = start_number(at, file);
    bool is_negative = take_sign(in);
    decimal number;
    number.count = 0;
    number.exponent = 0;
    number.leading = 0;
    bool has_whole = take_digits(in, &number, false);
    bool has_point = peek(in) == '.' && take(in) == '.';
    bool has_fraction = has_point && take_digits(in, &number, true);
    if (pas_running.program->strict ? !has_whole || has_point != has_fraction
                                    : !has_whole && !has_fraction) {
        return fail_number(in, "a real number");
    }
    if (peek(in) == 'e' || peek(in) == 'E') {
        take(in);
        number.exponent += take_exponent(in);
    }
    double value = nearest_double(&number);
    if (isinf(value)) {
        pas_fault(at, "real overflow: the number read is too large for a real");
    }
    return is_negative ? -value : value;
}

void pas_read_line(pas_at at, pas_file *file) {
    for (;;) {
        if (!pas_has_next(file)) {
            pas_text_need(at, file);
        }
        pas_cursor *cursor = *file;
        unsigned char *end =
            memchr(cursor->read_next, '\n', (size_t)(cursor->read_end - cursor->read_next));
        cursor->read_next = end != NULL ? end + 1 : cursor->read_end;
        if (end != NULL) {
            return;
        }
    }
}
