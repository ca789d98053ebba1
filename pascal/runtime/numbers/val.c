/* Numbers as Turbo Pascal's `val` and `read` take them. */
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* So many always fit in an int64, and so in an extended. */
enum { EXACT_DIGITS = 18 };

static int64_t failed_position;

typedef struct cursor {
    pas_text text;
    int64_t next;
} cursor;

/* 0 at the end. */
PAS_INLINE int next_of(const cursor *in) {
    return in->next < in->text.length ? (unsigned char)in->text.at[in->next] : 0;
}

PAS_INLINE bool take(cursor *in, char wanted) {
    bool is_there = next_of(in) == wanted;
    in->next += is_there;
    return is_there;
}

PAS_INLINE bool take_either(cursor *in, char one, char other) {
    return take(in, one) || take(in, other);
}

/* Returns whether the sign is a minus. */
PAS_INLINE bool take_sign(cursor *in) {
    while (take_either(in, ' ', '\t')) {
    }
    return !take(in, '+') && take(in, '-');
}

PAS_INLINE uint64_t take_radix(cursor *in) {
    cursor ahead = *in;
    if (take(&ahead, '0') && take_either(&ahead, 'x', 'X')) {
        *in = ahead;
        return 16;
    }
    static const uint8_t radices[UINT8_MAX + 1] = {
        ['$'] = 16, ['x'] = 16, ['X'] = 16, ['&'] = 8, ['%'] = 2};
    uint64_t radix = radices[next_of(in)];
    in->next += radix != 0;
    return radix != 0 ? radix : 10;
}

/* At least 16 for what is no digit. Digits and letters come in any order, so it does not branch. */
PAS_INLINE uint64_t digit_value(int character) {
    uint64_t digit = (uint8_t)(character - '0');
    uint64_t letter = (uint8_t)((character | ('a' - 'A')) - 'a') + (uint64_t)10;
    return digit < 10 ? digit : letter;
}

/* The magnitude may reach `most` in radix ten, and `most_bits` in another. */
PAS_INLINE uint64_t take_magnitude(cursor *in, uint64_t most, uint64_t most_bits) {
    uint64_t radix = take_radix(in);
    uint64_t limit = radix == 10 ? most : most_bits;
    uint64_t value = 0;
    do {
        uint64_t digit = digit_value(next_of(in));
        in->next++;
        if (digit >= radix || __builtin_mul_overflow(value, radix, &value) ||
            __builtin_add_overflow(value, digit, &value) || value > limit) {
            failed_position = in->next;
            return 0;
        }
    } while (next_of(in) != 0);
    failed_position = 0;
    return value;
}

/* Even -0 is no unsigned number. */
static int64_t refuse_minus(cursor in) {
    take_radix(&in);
    failed_position = in.next + 1;
    return 0;
}

/* The usual text is a few digits, perhaps with a minus. That of -0 needs the general way. */
PAS_INLINE bool read_plain_integer(pas_text text, int64_t *value) {
    if (text.length == 0 || text.length > EXACT_DIGITS) {
        return false;
    }
    bool is_negative = text.at[0] == '-';
    int64_t magnitude = 0;
    for (int64_t i = is_negative; i < text.length; i++) {
        if (text.at[i] < '0' || text.at[i] > '9') {
            return false;
        }
        magnitude = magnitude * 10 + (text.at[i] - '0');
    }
    *value = is_negative ? -magnitude : magnitude;
    return magnitude != 0 || !is_negative;
}

int64_t pas_val_within(pas_at at, pas_text text, int64_t low, int64_t high) {
    (void)at;
    int64_t plain = 0;
    if (read_plain_integer(text, &plain) && plain >= low && plain <= high) {
        failed_position = 0;
        return plain;
    }
    cursor in = {text, 0};
    bool is_negative = take_sign(&in);
    if (is_negative && low >= 0) {
        return refuse_minus(in);
    }
    uint64_t most = is_negative ? -(uint64_t)low : (high > 0 ? (uint64_t)high : 0);
    bool has_sign_bit = low == ~high && (!is_negative || high == INT64_MAX);
    uint64_t bits = take_magnitude(&in, most, has_sign_bit ? 2 * (uint64_t)high + 1 : most);
    if (has_sign_bit && bits > (uint64_t)high) {
        bits |= (uint64_t)low;
    }
    int64_t value = (int64_t)(is_negative ? -bits : bits);
    if (value >= low && value <= high) {
        return value;
    }
    failed_position = failed_position != 0 ? failed_position : in.next;
    return low;
}

int64_t pas_val_integer(pas_at at, pas_text text, bool is_unsigned) {
    if (!is_unsigned) {
        return pas_val_within(at, text, INT64_MIN, INT64_MAX);
    }
    cursor in = {text, 0};
    return take_sign(&in) ? refuse_minus(in) : (int64_t)take_magnitude(&in, UINT64_MAX, UINT64_MAX);
}

static void skip_digits(cursor *in) {
    while (digit_value(next_of(in)) < 10) {
        in->next++;
    }
}

static bool ends_with_word(const cursor *in, const char *word) {
    return in->text.length - in->next == (int64_t)strlen(word) &&
           strncasecmp(in->text.at + in->next, word, strlen(word)) == 0;
}

/* Leaves the cursor at the first character that does not belong. Any run of digits may be empty. */
static bool take_real(cursor *in) {
    while (take(in, ' ')) {
    }
    take_either(in, '+', '-');
    if (in->next == in->text.length || ends_with_word(in, "inf") || ends_with_word(in, "nan")) {
        return in->next < in->text.length;
    }
    skip_digits(in);
    if (take(in, '.')) {
        skip_digits(in);
    }
    if (take_either(in, 'e', 'E')) {
        if (in->next == in->text.length) {
            return false;
        }
        take_either(in, '+', '-');
        skip_digits(in);
    }
    return in->next == in->text.length;
}

/* Clinger's fast path (1990): with few enough digits, both they and the power of ten are exact, so
 * one division rounds correctly. */
static bool read_plainly(pas_text text, pas_extended *value) {
    bool is_negative = text.length > 0 && text.at[0] == '-';
    int64_t digits = 0;
    int64_t power = 0; /* until the point is seen */
    if (text.length == is_negative || text.length - is_negative > EXACT_DIGITS) {
        return false;
    }
    for (int64_t i = is_negative; i < text.length; i++) {
        if (text.at[i] >= '0' && text.at[i] <= '9') {
            digits = digits * 10 + (text.at[i] - '0');
            power *= 10;
        } else if (text.at[i] == '.' && power == 0 && i + 1 < text.length) {
            power = 1;
        } else {
            return false;
        }
    }
    pas_extended magnitude = (pas_extended)digits / (pas_extended)(power != 0 ? power : 1);
    *value = is_negative ? -magnitude : magnitude;
    return true;
}

pas_extended pas_val_real(pas_at at, pas_text text) {
    pas_extended value = 0;
    if (read_plainly(text, &value)) {
        failed_position = 0;
        return value;
    }
    cursor in = {text, 0};
    failed_position = take_real(&in) ? 0 : in.next + 1;
    if (failed_position != 0) {
        return 0;
    }
    char *copy = strndup(text.at, (size_t)text.length);
    if (copy == NULL) {
        pas_fault(at, "out of memory for the digits of a number");
    }
    value = strtold(copy, NULL);
    free(copy);
    return value;
}

int64_t pas_val_position(pas_at at) {
    (void)at;
    return failed_position;
}
