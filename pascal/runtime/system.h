/* The run time's side of the routines that the built-in units declare `external`. Those take the
 * site first, and then:
 *
 *   anytext    a pas_text            anyvalues  an array of pas_value, and their number
 *   untyped    a pas_span            anyfile    the variable, and the size of its elements
 *   var        an address            a string result is a pas_text, good until the next call
 */
#ifndef PASCAL_RUNTIME_SYSTEM_H
#define PASCAL_RUNTIME_SYSTEM_H

#include "pascal/runtime/process.h"
#include "pascal/runtime/turbo_file.h"
#include "pascal/runtime/untyped.h"

enum { PAS_NO_WIDTH = -32767 };

/* text.c */
int64_t pas_position_in(pas_at at, pas_text wanted, pas_text text, int64_t from);
pas_text pas_repeated(pas_at at, int64_t character, int64_t count);
pas_text pas_padded(pas_text text, int64_t width);

/* number_text.c */
pas_text pas_format_integer(int64_t value, bool is_unsigned);
pas_text pas_format_boolean(pas_at at, int64_t value, int64_t width);
pas_text pas_format_name(pas_at at, int64_t value, int64_t width);
pas_text pas_format_real(pas_at at, pas_extended value, int64_t bytes, int64_t width,
                         int64_t places);
int64_t pas_val_integer(pas_at at, pas_text text, bool is_unsigned);
pas_extended pas_val_real(pas_at at, pas_text text);
/* Where the last of those two went wrong, from 1; or 0. */
int64_t pas_val_position(pas_at at);

/* format.c */
typedef struct pas_value {
    enum { PAS_INTEGER, PAS_WIDE_INTEGER, PAS_REAL, PAS_TEXT } kind;
    int64_t integer;
    pas_extended real;
    pas_text text;
} __attribute__((may_alias)) pas_value;

pas_text pas_format(pas_at at, pas_text pattern, const void *values, int64_t count);
pas_text pas_float_text(pas_at at, pas_extended value, int64_t style, int64_t precision,
                        int64_t digits);

PAS_INLINE void pas_give_integer(void *values, int64_t index, int64_t value, bool is_wide) {
    ((pas_value *)values)[index] =
        (pas_value){.kind = is_wide ? PAS_WIDE_INTEGER : PAS_INTEGER, .integer = value};
}

PAS_INLINE void pas_give_real(void *values, int64_t index, pas_extended value, bool is_wide) {
    (void)is_wide;
    ((pas_value *)values)[index] = (pas_value){.kind = PAS_REAL, .real = value};
}

PAS_INLINE void pas_give_text(void *values, int64_t index, pas_text value, bool is_wide) {
    (void)is_wide;
    ((pas_value *)values)[index] = (pas_value){.kind = PAS_TEXT, .text = value};
}

/* folder.c */
bool pas_path_is(pas_at at, pas_text path, bool is_folder);
/* Gives -1 where there is no such path. */
int64_t pas_path_bytes(pas_at at, pas_text path);
bool pas_is_writable(pas_at at, pas_text path);
bool pas_remove_path(pas_at at, pas_text path);
/* Each name ends in a slash, which no name can hold. */
pas_text pas_matching_names(pas_at at, pas_text folder, pas_text pattern);

/* random.c */
extern uint32_t pas_randseed;
int64_t pas_random_bits(pas_at at);

/* terminal.c */
bool pas_is_terminal(pas_at at);
bool pas_keypressed(pas_at at, pas_file *input);
int64_t pas_read_key(pas_at at, pas_file *input);

#define pas_tan(at, angle) __builtin_tanl(angle)
#define pas_arctan2(at, y, x) __builtin_atan2l(y, x)
#define pas_log2(at, value) (pas_check_ln(at, value), __builtin_log2l(value))

PAS_INLINE pas_extended pas_whole_part(pas_at at, pas_extended value) {
    (void)at;
    return __builtin_fabsl(value) < 0x1p63 ? (pas_extended)(int64_t)value : value;
}

#endif
