/* A real in the five styles of sysutils' `floattostrf`. */
#include "pascal/runtime/numbers/number_text.h"
#include "pascal/runtime/system/system.h"
#include "pascal/runtime/values/scratch.h"

#include <math.h>
#include <stdio.h>

enum {
    DEFAULT = -1,
    USUAL_PLACES = 2,
    MOST_PLACES = 18,
    MOST_EXPONENT_DIGITS = 4,
    /* The general style takes an exponent below 0.00001. */
    LEAST_PLAIN_POINT = -4,
};

/* The digits of a rounded number: `whole` of them before the point, and `places` after it. */
static void add_places(const pas_decimal *number, int64_t whole, int64_t places,
                       pas_float_form form) {
    char thousands = (char)(form.style >= PAS_NUMBER ? form.settings->thousand_separator : '\0');
    for (int64_t left = whole > 1 ? whole : 1; left > 0; left--) {
        pas_scratch_repeat(pas_digit(number, whole - left), 1);
        pas_scratch_repeat(thousands, thousands != '\0' && left > 1 && left % 3 == 1);
    }
    pas_scratch_repeat(form.settings->decimal_separator, places > 0);
    for (int64_t i = 0; i < places; i++) {
        pas_scratch_repeat(pas_digit(number, whole + i), 1);
    }
}

static void add_general(pas_decimal number, pas_float_form form) {
    pas_trim_decimal(&number);
    if (number.point >= LEAST_PLAIN_POINT && number.point <= form.precision) {
        add_places(&number, number.point, number.count - number.point, form);
        return;
    }
    char exponent[sizeof "E-2147483648"];
    snprintf(exponent, sizeof exponent, "E%d", (int)number.point - 1);
    add_places(&number, 1, number.count - 1, form);
    pas_scratch_add_words(exponent);
}

static void add_exponential(pas_decimal number, pas_float_form form) {
    add_places(&number, 1, form.precision - 1, form);
    if (number.point != 1 || form.digits > 0) {
        char exponent[sizeof "E-2147483648"];
        snprintf(exponent, sizeof exponent, "E%+0*d",
                 (int)pas_clamp(form.digits, MOST_EXPONENT_DIGITS) + 1, (int)number.point - 1);
        pas_scratch_add_words(exponent);
    }
}

static void add_significant(pas_decimal number, bool is_negative, int significant,
                            pas_float_form form) {
    bool shows_all = significant == PAS_INT64_DIGITS && form.style == PAS_GENERAL;
    int64_t most = shows_all ? significant : pas_clamp(significant, PAS_DOUBLE_DIGITS);
    form.precision = form.precision == DEFAULT ? most : pas_clamp(form.precision, most);
    form.precision = form.precision > 2 ? form.precision : 2;
    pas_round_decimal(&number, form.precision);
    pas_scratch_repeat('-', is_negative);
    (form.style == PAS_GENERAL ? add_general : add_exponential)(number, form);
}

/* Where the amount (1) and the currency ($) go. The settings choose one by its number. */
static const char *picture_of(pas_float_form form, bool is_negative) {
    static const char *const gains[] = {"$1", "1$", "$ 1", "1 $"};
    static const char *const losses[] = {"($1)", "-$1",  "$-1",   "$1-",  "(1$)", "-1$",
                                         "1-$",  "1$-",  "-1 $",  "-$ 1", "1 $-", "$ 1-",
                                         "$ -1", "1- $", "($ 1)", "(1 $)"};
    size_t gain = form.settings->currency_format;
    size_t loss = form.settings->negative_currency_format;
    if (is_negative) {
        return form.style == PAS_MONEY && loss < sizeof losses / sizeof *losses ? losses[loss]
                                                                                : "-1";
    }
    return form.style == PAS_MONEY && gain < sizeof gains / sizeof *gains ? gains[gain] : "1";
}

static void add_fixed(pas_decimal number, bool is_negative, pas_float_form form) {
    int64_t usual = form.style == PAS_MONEY ? form.settings->currency_decimals : USUAL_PLACES;
    int64_t most = MOST_PLACES - (form.style == PAS_NUMBER);
    int64_t places = form.digits < 0 ? usual : pas_clamp(form.digits, most);
    pas_round_decimal(&number, number.point + places);
    for (const char *each = picture_of(form, is_negative && number.count > 0); *each; each++) {
        if (*each == '1') {
            add_places(&number, number.point, places, form);
        } else if (*each == '$') {
            pas_scratch_add(pas_short_text(&form.settings->currency));
        } else {
            pas_scratch_repeat(*each, 1);
        }
    }
}

void pas_add_float(pas_extended value, int significant, pas_float_form form) {
    if (!isfinite(value)) {
        pas_scratch_add_words(isnan(value) ? "Nan" : value > 0 ? "+Inf" : "-Inf");
        return;
    }
    pas_decimal number = significant == PAS_INT64_DIGITS
                             ? pas_decimal_of_currency(fabsl(value))
                             : pas_decimal_of(fabsl(value), significant);
    if (form.style <= PAS_EXPONENT) {
        add_significant(number, value < 0, significant, form);
    } else {
        add_fixed(number, value < 0, form);
    }
}

pas_text pas_float_text(pas_at at, pas_extended value, int64_t significant, int64_t style,
                        int64_t precision, int64_t digits, pas_span settings) {
    pas_scratch_start();
    pas_add_float(
        value, (int)significant,
        (pas_float_form){(pas_float_style)style, precision, digits, pas_settings_in(at, settings)});
    return pas_scratch_text();
}
