/* sin and cos of the x87's extended, with the C library's results in half its time.
 *
 * The library reduces each angle by multiple-precision arithmetic. Here three pieces of pi/2 do
 * (Cody and Waite, 1980), and then a table gives the result to some 70 bits. If that is too close
 * to halfway between two extendeds to say which the library would choose, it is asked (Ziv, 1991).
 * The x87 is slow to load and store, so the work is done in pairs of doubles.
 */
#include "pascal/runtime/numbers/sine.h"

#include <math.h>

#ifdef __x86_64__

/* The sum of the two is the number. */
typedef struct pair {
    double high, low;
} pair;

/* The sine and the cosine. Their high parts are multiples of 2^-25. */
typedef pair table_row[2];

enum { ROWS_PER_RADIAN = 512, ROWS = 403, TAYLOR_TERMS = 26 };

/* The first two have 33 bits, so their products with a count of quarter turns are exact. */
static const double HALF_PI[] = {0x1921fb544p-32, 0x85a308d3p-65, 0x1.3198a2e037073p-69};
/* After the reduction. Below the first too many bits are lost, and below the second the library
 * uses only the nearest extended. */
static const double LEAST_REST = 0x1p-12, LEAST_FOR_TABLE = 0.1484375;
/* The errors of the library's sum and of this one, before their last rounding. */
static const double MARGIN = 0x1.8p-70;
/* The same for the series, relative to the sum of its later terms. */
static const double SERIES_MARGIN = 0x1p-60;

/* To the nearest multiple of `unit`, which is a power of two. */
PAS_INLINE double rounded(double value, double unit) {
    double shift = 0x1.8p52 * unit;
    return value + shift - shift;
}

/* Knuth's exact sum. */
PAS_INLINE pair sum_of(double left, double right) {
    double sum = left + right;
    double taken = sum - left;
    return (pair){sum, (left - (sum - taken)) + (right - taken)};
}

/* Each row is worked out when it is first needed, by Taylor's series. */
__attribute__((cold, noinline)) static void fill_row(table_row row, int index) {
    __float128 sums[2] = {0, 0};
    __float128 term = 1;
    for (int power = 0; power < TAYLOR_TERMS; power++) {
        sums[1 - power % 2] += power % 4 < 2 ? term : -term;
        term = term * index / (ROWS_PER_RADIAN * (power + 1));
    }
    for (int i = 0; i < 2; i++) {
        row[i].high = rounded((double)sums[i], 0x1p-25);
        row[i].low = (double)(sums[i] - row[i].high);
    }
}

PAS_INLINE pair less_quarter_turns(pair angle, double turns) {
    pair first = sum_of(angle.high - turns * HALF_PI[0], -turns * HALF_PI[1]);
    pair second = sum_of(first.high, angle.low);
    return (pair){second.high, first.low + second.low - turns * HALF_PI[2]};
}

PAS_INLINE pair times(pair value, double sign) {
    return (pair){sign * value.high, sign * value.low};
}

/* From the nearest row, by the formulas for the sum of two angles. The time goes in waiting for
 * earlier results, so the signs are put on the row, which is ready first. */
PAS_INLINE pair from_table(pair angle, bool wants_cosine, double sign) {
    static table_row rows[ROWS];
    int64_t index = (int64_t)(fabs(angle.high) * ROWS_PER_RADIAN + 0.5);
    if (PAS_RARELY(rows[index][1].high == 0)) {
        fill_row(rows[index], (int)index);
    }
    double side = copysign(1, angle.high);
    const double signs[] = {sign * side, sign, -sign * side}; /* each is the slope of the last */
    pair own = times(rows[index][wants_cosine], signs[wants_cosine]);
    pair slope = times(rows[index][!wants_cosine], signs[wants_cosine + 1]);
    double distance = angle.high - side * (double)index / ROWS_PER_RADIAN;
    double coarse = rounded(distance, 0x1p-27); /* so the high part below is exact */
    double fine = distance - coarse + angle.low;
    double step = distance + angle.low;
    double square = step * step;
    double sine_tail = (slope.high + slope.low) * step * square * (square * (1.0 / 120) - 1.0 / 6);
    double cosine_tail = (own.high + own.low) * square *
                         (square * (1.0 / 24) - 0.5 - square * (square * (1.0 / 720)));
    double rise = slope.high * fine + (slope.low * step + own.low);
    return (pair){own.high + slope.high * coarse, rise + sine_tail + cosine_tail};
}

/* Returns whether an error of up to `margin` would leave the result as it is. */
PAS_INLINE bool round_surely(pair value, double margin, long double *result) {
    *result = (long double)value.high + (value.low + margin);
    return *result == (long double)value.high + (value.low - margin);
}

/* Of an angle below LEAST_FOR_TABLE, by Taylor's series. The terms after the first are small, so a
 * few bits of error in their sum, here and in the library, seldom show in the result. */
PAS_INLINE long double from_series(long double angle, bool wants_cosine) {
    long double square = angle * angle;
    double z = (double)square;
    long double first = 1;
    long double rest = 0;
    if (wants_cosine) {
        double tail =
            z * (z * (1.0 / 40320 - z * (1.0 / 3628800 - z * (1.0 / 479001600))) - 1.0 / 720);
        rest = square * (square * (1.0L / 24 + tail) - 0.5);
    } else {
        double tail =
            z * (z * (1.0 / 362880 - z * (1.0 / 39916800 - z * (1.0 / 6227020800))) - 1.0 / 5040);
        first = angle;
        rest = angle * square * (square * (1.0L / 120 + tail) - 1.0L / 6);
    }
    long double margin = rest * SERIES_MARGIN;
    long double result = first + (rest + margin);
    if (PAS_RARELY(result != first + (rest - margin))) {
        return wants_cosine ? cosl(angle) : sinl(angle);
    }
    return result;
}

/* Returns false if the library must be asked. */
PAS_INLINE bool find_sine(pair angle, int64_t shift, long double *result) {
    double turns = rounded(angle.high * M_2_PI, 1);
    pair rest = less_quarter_turns(angle, turns);
    double size = fabs(rest.high);
    if (size < LEAST_REST || size > M_PI_4 - LEAST_REST) {
        return false;
    }
    int64_t quarter = (int64_t)turns + shift;
    bool wants_cosine = (quarter & 1) != 0;
    double sign = (double)(1 - (quarter & 2));
    if (size < LEAST_FOR_TABLE + 0x1p-40) {
        long double nearest = 0;
        bool is_sure = round_surely(rest, size * 0x1p-74, &nearest);
        *result = sign * from_series(nearest, wants_cosine);
        return is_sure && size < LEAST_FOR_TABLE - 0x1p-40;
    }
    return round_surely(from_table(rest, wants_cosine, sign), MARGIN, result);
}

long double pas_shifted_sine(double high, double low, int64_t shift) {
    long double result = 0;
    if (PAS_RARELY(!find_sine((pair){high, low}, shift, &result))) {
        long double angle = (long double)high + low;
        return shift != 0 ? cosl(angle) : sinl(angle);
    }
    return result;
}

#endif
