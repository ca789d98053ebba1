/* The run time's side of the routines that the built-in units declare `external`. Those take the
 * site first, and then:
 *
 *   anytext    a pas_text            anyvalues  an array of pas_value, and their number
 *   untyped    a pas_span            anyfile    the variable, and the size of its elements
 *   var        an address            a string result is a pas_text, good until the next call
 */
#ifndef PASCAL_RUNTIME_SYSTEM_SYSTEM_H
#define PASCAL_RUNTIME_SYSTEM_SYSTEM_H

#include "pascal/runtime/control/signals.h"
#include "pascal/runtime/io/turbo_file.h"
#include "pascal/runtime/numbers/elementary.h"
#include "pascal/runtime/numbers/format.h"
#include "pascal/runtime/numbers/format_settings.h"
#include "pascal/runtime/system/folder.h"
#include "pascal/runtime/system/process.h"
#include "pascal/runtime/system/screen.h"
#include "pascal/runtime/values/untyped.h"

enum { PAS_NO_WIDTH = -32767 };
/* These stand for the bytes of a real, where its type is comp or currency. */
enum { PAS_COMP_FORMAT = -1, PAS_CURRENCY_FORMAT = -2 };

/* text.c */
int64_t pas_position_in(pas_at at, pas_text wanted, pas_text text, int64_t from);
pas_text pas_repeated(pas_at at, int64_t character, int64_t count);
pas_text pas_padded(pas_text text, int64_t width);

/* letter_case.c. The difference of the first characters that differ once ASCII's letters have one
 * case, as in Free Pascal; or else the sign of the difference in length. */
int64_t pas_compare_folded(pas_at at, pas_text one, pas_text other, bool to_upper);
/* `code` is a unit of UTF-16. */
int64_t pas_recased(pas_at at, int64_t code, bool is_upper);

/* number_text.c */
pas_text pas_format_integer(int64_t value, bool is_unsigned);
pas_text pas_format_boolean(pas_at at, int64_t value, int64_t width);
pas_text pas_format_name(pas_at at, int64_t value, int64_t width);
pas_text pas_format_real(pas_at at, pas_extended value, int64_t bytes, int64_t width,
                         int64_t places);

/* val.c */
int64_t pas_val_integer(pas_at at, pas_text text, bool is_unsigned);
/* A number outside low..high is an error too. In another radix than ten, the sign bit may be set.
 */
int64_t pas_val_within(pas_at at, pas_text text, int64_t low, int64_t high);
pas_extended pas_val_real(pas_at at, pas_text text);
/* Where the last of those went wrong, from 1; or 0. */
int64_t pas_val_position(pas_at at);

/* float_text.c and float_pattern.c. `significant` is how many digits the value's own type has, and
 * 19 for currency. */
pas_text pas_float_text(pas_at at, pas_extended value, int64_t significant, int64_t style,
                        int64_t precision, int64_t digits, pas_span settings);
pas_text pas_float_pattern(pas_at at, pas_text pattern, pas_extended value, pas_span settings);

/* calendar.c. `part` counts from 0: year, month, day, hour, minute, second, millisecond, and the
 * day of the week, in which Sunday is 1. */
int64_t pas_moment_part(pas_at at, double moment, int64_t part);
/* Between the seconds since 1970 of the system's clock, and those of the clock on the wall. */
int64_t pas_local_seconds(pas_at at, int64_t universal);
int64_t pas_universal_seconds(pas_at at, int64_t local);

/* date_pattern.c */
pas_text pas_date_pattern(pas_at at, pas_text pattern, double moment, pas_span settings);

/* random.c */
extern uint32_t pas_randseed;
int64_t pas_random_bits(pas_at at);

PAS_INLINE pas_extended pas_whole_part(pas_at at, pas_extended value) {
    (void)at;
    return __builtin_fabsl(value) < 0x1p63 ? __builtin_copysignl((int64_t)value, value) : value;
}

#endif
