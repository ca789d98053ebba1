/* The run time's side of Turbo Pascal's `read` and `write`, and of the routines that the built-in
 * units declare `external`. Those take the site first, and then:
 *
 *   anytext    a pas_text            anyvalues  an array of pas_value, and their number
 *   untyped    a pas_span            anyfile    the variable, and the size of its elements
 *   var        an address            a string result is a pas_text, good until the next call
 */
#ifndef PASCAL_RUNTIME_SYSTEM_H
#define PASCAL_RUNTIME_SYSTEM_H

#include "pascal/runtime/file.h"
#include "pascal/runtime/untyped.h"

enum { PAS_NO_WIDTH = -32767, PAS_UNTYPED_FILE = -1 };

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

/* named_file.c */
extern pas_file pas_stdout, pas_stderr;
extern uint8_t pas_filemode;
void pas_bind_turbo_files(pas_at at, pas_file *output);
void pas_quieten_files(bool becomes_quiet);
int64_t pas_ioresult(pas_at at);
void pas_assign(pas_at at, pas_file *file, int64_t element_bytes, pas_text name);
void pas_open_to_read(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes);
void pas_open_to_write(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes);
void pas_append(pas_at at, pas_file *file);
void pas_close_file(pas_at at, pas_file *file, int64_t element_bytes);
void pas_flush(pas_at at, pas_file *file);
void pas_erase(pas_at at, pas_file *file, int64_t element_bytes);
void pas_rename(pas_at at, pas_file *file, int64_t element_bytes, pas_text name);

/* folder.c */
bool pas_path_is(pas_at at, pas_text path, bool is_folder);
/* Gives -1 where there is no such path. */
int64_t pas_path_bytes(pas_at at, pas_text path);
bool pas_is_writable(pas_at at, pas_text path);
bool pas_remove_path(pas_at at, pas_text path);
/* Each name ends in a slash, which no name can hold. */
pas_text pas_matching_names(pas_at at, pas_text folder, pas_text pattern);

/* binary_file.c */
void pas_read_element(pas_at at, pas_file *file, void *element, int64_t bytes);
void pas_write_element(pas_at at, pas_file *file, const void *element, int64_t bytes);
int64_t pas_read_records(pas_at at, pas_file *file, int64_t unused, pas_span to, int64_t count);
void pas_read_all_records(pas_at at, pas_file *file, int64_t unused, pas_span to, int64_t count);
int64_t pas_write_records(pas_at at, pas_file *file, int64_t unused, pas_span from, int64_t count);
void pas_seek(pas_at at, pas_file *file, int64_t unused, int64_t position);
int64_t pas_filepos(pas_at at, pas_file *file, int64_t unused);
int64_t pas_filesize(pas_at at, pas_file *file, int64_t unused);
bool pas_is_at_end(pas_at at, pas_file *file, int64_t unused);
void pas_truncate(pas_at at, pas_file *file, int64_t unused);

/* turbo_text.c. Past the end, text reads as ^Z, 0 or nothing. */
enum { PAS_END_CHARACTER = 26 };
int64_t pas_peek_slowly(pas_at at, pas_file *file);
int64_t pas_take_integer(pas_at at, pas_file *file, bool is_unsigned);
double pas_take_double(pas_at at, pas_file *file);
pas_extended pas_take_extended(pas_at at, pas_file *file);
pas_text pas_take_characters(pas_at at, pas_file *file, int64_t most);
void pas_take_line_end(pas_at at, pas_file *file);
void pas_write_text(pas_at at, pas_file *file, pas_text text, int64_t width);

/* The next character, or -1 at the end. */
PAS_INLINE int64_t pas_peek(pas_at at, pas_file *file) {
    return pas_has_next(file) ? *(*file)->read_next : pas_peek_slowly(at, file);
}

PAS_INLINE bool pas_text_ends(pas_at at, pas_file *file) {
    return pas_peek(at, file) < 0;
}

PAS_INLINE bool pas_line_ends(pas_at at, pas_file *file) {
    int64_t next = pas_peek(at, file);
    return next < 0 || next == '\n';
}

PAS_INLINE int64_t pas_take_char(pas_at at, pas_file *file) {
    return pas_peek(at, file) >= 0 ? *(*file)->read_next++ : PAS_END_CHARACTER;
}

/* random.c */
extern uint32_t pas_randseed;
int64_t pas_random_bits(pas_at at);

/* process.c */
extern int32_t pas_exitcode;
void pas_halt(pas_at at, int64_t code);
void pas_raise(pas_at at, pas_text message);
int64_t pas_paramcount(pas_at at);
pas_text pas_paramstr(pas_at at, int64_t number);
pas_text pas_environment(pas_at at, pas_text name);
/* Since 1970, by the local clock; or since any fixed moment. */
int64_t pas_milliseconds(pas_at at, bool is_local);
void pas_sleep(pas_at at, int64_t milliseconds);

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
