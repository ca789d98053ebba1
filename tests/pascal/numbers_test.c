/* The quick ways to sines and logarithms, and between reals and text, must agree with the C
 * library's exact ones.
 */
#include "pascal/runtime/numbers/arithmetic.h"
#include "pascal/runtime/numbers/decimal.h"
#include "pascal/runtime/system/system.h"

#include <ctype.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TRIALS = 20000 };

static uint64_t next_random(void) {
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static void assert_digits_as_printed(long double value) {
    for (int significant = 1; significant <= PAS_EXTENDED_DIGITS; significant++) {
        char wanted[64];
        char found[64];
        pas_decimal number = pas_decimal_of(value, significant);
        snprintf(wanted, sizeof wanted, "%#.*Le", significant - 1, value);
        snprintf(found, sizeof found, "%c.%.*se%+03d", number.digits[0], significant - 1,
                 number.digits + 1, (int)number.point - 1);
        assert_string_equal(found, wanted);
    }
}

/* Short mantissas give the exact halves. */
static void digits_are_those_of_printf(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t mantissa = next_random() >> next_random() % 64 | 1;
        assert_digits_as_printed(ldexpl(mantissa, (int)(next_random() % 200) - 150));
    }
    for (int exponent = -40; exponent <= 25; exponent++) {
        long double power = powl(10, exponent);
        assert_digits_as_printed(power);
        assert_digits_as_printed(nextafterl(power, 0));
        assert_digits_as_printed(nextafter((double)power, 0));
        assert_digits_as_printed(nextafter((double)power, INFINITY));
    }
}

static void val_gives_what_strtold_does(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[64];
        int length = snprintf(text, sizeof text, "%s%ju.%0*ju", trial % 2 != 0 ? "-" : "",
                              (uintmax_t)(next_random() >> 1 >> next_random() % 64), trial % 9,
                              (uintmax_t)(next_random() >> 40 >> next_random() % 26));
        long double found = pas_val_real((pas_at){0}, (pas_text){text, length});
        long double wanted = strtold(text, NULL);
        assert_true(found == wanted && !signbit(found) == !signbit(wanted));
    }
}

static void integers_are_written_and_read_back(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        char wanted[32];
        int64_t value = (int64_t)next_random() >> next_random() % 64;
        pas_text text = pas_format_integer(value, false);
        assert_int_equal(text.length, snprintf(wanted, sizeof wanted, "%jd", (intmax_t)value));
        assert_memory_equal(text.at, wanted, (size_t)text.length);
        assert_int_equal(pas_val_integer((pas_at){0}, text, false), value);
    }
}

/* Two letters make many false starts, so both ways of searching are used. */
static void pos_finds_what_strstr_does(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        char letters[48] = "";
        for (size_t i = 0; i + 1 < sizeof letters; i++) {
            letters[i] = "ab"[next_random() % 2];
        }
        const char *wanted = letters + 46 - trial % 7;
        letters[trial % 40] = '\0';
        const char *found = strstr(letters, wanted);
        assert_int_equal(pas_position_in((pas_at){0}, (pas_text){wanted, 1 + trial % 7},
                                         (pas_text){letters, trial % 40}, 1),
                         found != NULL ? found - letters + 1 : 0);
    }
}

/* Angles of every size, and some that lie next to a multiple of pi/4. */
static void sines_are_the_c_librarys(void **state) {
    (void)state;
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        long double angle = ldexpl((long double)(int64_t)next_random(), trial % 28 - 65);
        if (trial % 5 == 0) {
            angle = (trial - TRIALS) * M_PI_4l + ldexpl(angle, -(int)(next_random() % 64));
        }
        assert_true(pas_sinl(angle) == sinl(angle));
        assert_true(pas_cosl(angle) == cosl(angle));
    }
    assert_true(isnan(pas_sinl(INFINITY)) && isnan(pas_cosl(NAN)));
    assert_true(signbit(pas_sinl(-0.0L)));
}

/* Arguments of every size, and some next to 1 and to the ends of the quick way near it. */
static void exp_and_ln_are_the_gnu_librarys(void **state) {
    (void)state;
#ifdef __GLIBC__
    static const long double edges[] = {1, 1 - 0.29, 1 + 0.29, 0.5, 512, 0};
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        long double x =
            ldexpl((long double)(int64_t)next_random(), -50 - trial % (trial % 2 != 0 ? 17 : 83));
        x += trial % 3 == 0 ? edges[trial / 3 % 6] : 0;
        assert_true(pas_exp(x) == expl(x));
        assert_true(pas_ln(fabsl(x)) == logl(fabsl(x)));
    }
#endif
    volatile long double one = 1;
    assert_true(pas_ln(one) == 0 && !signbit(pas_ln(one)) && isnan(pas_ln(-one)));
    assert_true(pas_ln(one - 1) == -INFINITY && pas_ln(one * INFINITY) == INFINITY);
    assert_true(pas_exp(one - 1) == 1 && pas_exp(-one * INFINITY) == 0 &&
                isnan(pas_exp(one * NAN)));
}

/* Any bytes, of which one side has some in the other case, and perhaps one that differs. */
static void folded_texts_compare_as_by_the_c_library(void **state) {
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        char one[24];
        char other[sizeof one];
        int (*fold)(int) = trial % 2 != 0 ? toupper : tolower;
        int64_t length = (int64_t)(next_random() % sizeof one);
        int64_t wanted = 0;
        for (int64_t i = length - 1; i >= 0; i--) {
            one[i] = (char)next_random();
            other[i] =
                (char)(isalpha((uint8_t)one[i]) || next_random() % 16 == 0 ? one[i] ^ 32 : one[i]);
            int difference = fold((uint8_t)one[i]) - fold((uint8_t)other[i]);
            wanted = difference != 0 ? difference : wanted;
        }
        int64_t extra = trial % 3 == 0;
        assert_int_equal(pas_compare_folded((pas_at){0}, (pas_text){one, length},
                                            (pas_text){other, length + extra}, trial % 2),
                         wanted != 0 ? wanted : -extra);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_are_those_of_printf),
        cmocka_unit_test(val_gives_what_strtold_does),
        cmocka_unit_test(integers_are_written_and_read_back),
        cmocka_unit_test(sines_are_the_c_librarys),
        cmocka_unit_test(exp_and_ln_are_the_gnu_librarys),
        cmocka_unit_test(folded_texts_compare_as_by_the_c_library),
        cmocka_unit_test(pos_finds_what_strstr_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
