#include "pascal/runtime/numbers/format.h"

#include "pascal/runtime/numbers/number_text.h"
#include "pascal/runtime/state.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NONE = -1, EXPONENT_DIGITS = 3, LARGEST_FIELD = 1 << 24 };

/* One `%[index:][-][width][.precision]letter`. */
typedef struct field {
    bool is_left;
    int64_t width, precision;
    int letter;
} field;

typedef struct formatting {
    pas_at at;
    const char *next, *end;
    const pas_value *values;
    int64_t count, index;
    const pas_format_settings *settings;
} formatting;

/* The letters that can show each kind of value. */
static const char *const suited_letters[] = {
    [PAS_VALUE_INTEGER] = "dux*", [PAS_VALUE_INT64] = "dux*",     [PAS_VALUE_QWORD] = "dux*",
    [PAS_VALUE_REAL] = "efgnm",   [PAS_VALUE_CURRENCY] = "efgnm", [PAS_VALUE_TEXT] = "s",
    [PAS_VALUE_ADDRESS] = "p",    [PAS_VALUE_UNPRINTABLE] = "",
};

/* Each text is a copy, since a collector may move the original before all are gathered. */
static struct {
    pas_value *values;
    size_t count, capacity;
} gathered;

static bool take(formatting *work, char wanted) {
    bool is_there = work->next < work->end && *work->next == wanted;
    work->next += is_there;
    return is_there;
}

static const pas_value *take_value(formatting *work, int letter) {
    if (work->index >= work->count) {
        pas_fault(work->at, "the format has a '%%%c' with no value left for it", letter);
    }
    const pas_value *value = &work->values[work->index++];
    if (letter == 0 || strchr(suited_letters[value->kind], letter) == NULL) {
        pas_fault(work->at, "the format's '%%%c' does not suit its value number %" PRId64,
                  letter != 0 ? letter : ' ', work->index);
    }
    return value;
}

static int64_t take_number(formatting *work) {
    int64_t number = NONE;
    if (take(work, '*')) {
        number = take_value(work, '*')->integer;
    } else {
        for (; work->next < work->end && isdigit((unsigned char)*work->next); work->next++) {
            number = pas_clamp(number, LARGEST_FIELD) * 10 + (*work->next - '0');
        }
    }
    if (number > LARGEST_FIELD || number < -LARGEST_FIELD) {
        pas_fault(work->at, "the format has a field of more than %d characters", LARGEST_FIELD);
    }
    return number;
}

static field take_field(formatting *work) {
    field found = {.is_left = take(work, '-'), .precision = NONE};
    found.width = take_number(work);
    if (!found.is_left && take(work, ':')) {
        work->index = pas_clamp(found.width, INT64_MAX);
        found.is_left = take(work, '-');
        found.width = take_number(work);
    }
    if (take(work, '.')) {
        found.precision = take_number(work);
        found.precision = found.precision != NONE ? found.precision : 0;
    }
    found.letter = work->next < work->end ? tolower((unsigned char)*work->next++) : 0;
    return found;
}

static void add_integer(const pas_value *value, field shape) {
    bool is_negative = shape.letter == 'd' && value->integer < 0 && value->kind != PAS_VALUE_QWORD;
    uint64_t bits = is_negative ? -(uint64_t)value->integer : (uint64_t)value->integer;
    if (!is_negative && value->integer < 0 && value->kind == PAS_VALUE_INTEGER) {
        bits = (uint32_t)bits;
    }
    char digits[sizeof "18446744073709551615"];
    int length =
        snprintf(digits, sizeof digits, shape.letter == 'x' ? "%" PRIX64 : "%" PRIu64, bits);
    pas_scratch_repeat('-', is_negative);
    pas_scratch_repeat('0', shape.precision - length);
    pas_scratch_add_words(digits);
}

static void add_real(const formatting *work, const pas_value *value, field shape) {
    static const char letters[] = "gefnm"; /* in the order of the styles */
    pas_float_form form = {(pas_float_style)(strchr(letters, shape.letter) - letters), NONE,
                           shape.precision, work->settings};
    if (form.style <= PAS_EXPONENT) {
        form.precision = shape.precision;
        form.digits = EXPONENT_DIGITS;
    }
    pas_add_float(value->real,
                  value->kind == PAS_VALUE_CURRENCY ? PAS_INT64_DIGITS : PAS_EXTENDED_DIGITS, form);
}

static void add_value(formatting *work, field shape) {
    const pas_value *value = take_value(work, shape.letter);
    if (value->kind == PAS_VALUE_TEXT) {
        pas_scratch_add(
            pas_slice(value->text, 1, shape.precision == NONE ? INT64_MAX : shape.precision));
    } else if (value->kind == PAS_VALUE_ADDRESS) {
        add_integer(value, (field){.precision = 2 * sizeof(void *), .letter = 'x'});
    } else if (value->kind <= PAS_VALUE_QWORD) {
        add_integer(value, shape);
    } else {
        add_real(work, value, shape);
    }
}

static void add_field(formatting *work) {
    int64_t start = pas_scratch_text().length;
    field shape = take_field(work);
    if (shape.letter == '%') {
        pas_scratch_repeat('%', 1);
    } else {
        add_value(work, shape);
    }
    int64_t end = pas_scratch_text().length;
    pas_scratch_insert(shape.is_left ? end : start, ' ', shape.width - (end - start));
}

static pas_text format(formatting work) {
    pas_scratch_start();
    while (work.next < work.end) {
        if (work.next + 1 == work.end && take(&work, '%')) {
            break; /* Free Pascal drops a percent sign that ends the pattern. */
        }
        if (take(&work, '%')) {
            add_field(&work);
        } else {
            pas_scratch_repeat(*work.next++, 1);
        }
    }
    return pas_scratch_text();
}

pas_text pas_format(pas_at at, pas_text pattern, const void *values, int64_t count) {
    return format((formatting){at, pattern.at, pattern.at + pattern.length, values, count, 0,
                               &pas_defaultformatsettings});
}

pas_text pas_format_with(pas_at at, pas_text pattern, const void *values, int64_t count,
                         pas_span settings) {
    return format((formatting){at, pattern.at, pattern.at + pattern.length, values, count, 0,
                               pas_settings_in(at, settings)});
}

static void gather(pas_value value) {
    gathered.values = pas_grow(gathered.values, gathered.count, &gathered.capacity, sizeof value);
    gathered.values[gathered.count++] = value;
}

void pas_gather_values(pas_at at, const void *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        pas_value value = ((const pas_value *)values)[i];
        if (value.kind == PAS_VALUE_TEXT) {
            char *copy = malloc((size_t)value.text.length + 1);
            if (copy == NULL) {
                pas_fault(at, "out of memory for the values of a format");
            }
            value.text.at = memcpy(copy, value.text.at, (size_t)value.text.length);
        }
        gather(value);
    }
}

void pas_gather_address(pas_at at, pas_pointer address) {
    (void)at;
    gather((pas_value){.kind = PAS_VALUE_ADDRESS,
                       .integer = (int64_t)(uintptr_t)pas_address(address)});
}

void pas_gather_unprintable(pas_at at) {
    (void)at;
    gather((pas_value){.kind = PAS_VALUE_UNPRINTABLE});
}

pas_text pas_format_gathered(pas_at at, pas_text pattern, pas_span settings) {
    size_t count = gathered.count;
    gathered.count = 0; /* first, since an exit procedure may format again after a fault */
    pas_text result = pas_format_with(at, pattern, gathered.values, (int64_t)count, settings);
    for (size_t i = 0; i < count; i++) {
        free((void *)gathered.values[i].text.at);
    }
    return result;
}
