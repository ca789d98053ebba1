/* Turbo Pascal's files: `read`, `write`, and the externals of library/system/files.pas. */
#ifndef PASCAL_RUNTIME_IO_TURBO_FILE_H
#define PASCAL_RUNTIME_IO_TURBO_FILE_H

#include "pascal/runtime/io/file.h"
#include "pascal/runtime/io/io_result.h"
#include "pascal/runtime/values/untyped.h"

enum { PAS_UNTYPED_FILE = -1 };

/* named_file.c */
extern pas_file pas_stdout, pas_stderr;
extern uint8_t pas_filemode;
#define pas_erroutput pas_stderr
extern pas_file *pas_input;
/* With `has_iso_files`, a file that has no name is temporary. */
void pas_bind_turbo_files(pas_at at, pas_file *input, bool has_iso_files);
void pas_assign(pas_at at, pas_file *file, int64_t element_bytes, pas_text name);
void pas_open_to_read(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes);
void pas_open_to_write(pas_at at, pas_file *file, int64_t element_bytes, int64_t record_bytes);
void pas_reset_named(pas_at at, pas_file *file, int64_t element_bytes, pas_text name);
void pas_rewrite_named(pas_at at, pas_file *file, int64_t element_bytes, pas_text name);
void pas_append(pas_at at, pas_file *file);
void pas_close_file(pas_at at, pas_file *file, int64_t element_bytes);
void pas_flush(pas_at at, pas_file *file);
void pas_erase(pas_at at, pas_file *file, int64_t element_bytes);
void pas_rename(pas_at at, pas_file *file, int64_t element_bytes, pas_text name);

/* current_folder.c */
void pas_mkdir(pas_at at, pas_text name);
void pas_rmdir(pas_at at, pas_text name);
void pas_chdir(pas_at at, pas_text name);
pas_text pas_working_folder(pas_at at);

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
/* Gives a count to a variable of so many bytes. */
void pas_give_count(void *variable, int64_t bytes, int64_t count);

/* blockread and blockwrite, for each size of their last parameter. */
#define PAS_COUNTING(name, transfer, bits)                                                         \
    PAS_INLINE void name(pas_at at, pas_file *file, int64_t unused, pas_span span, int64_t count,  \
                         void *done) {                                                             \
        pas_give_count(done, (bits) / 8, transfer(at, file, unused, span, count));                 \
    }
PAS_COUNTING(pas_read_16, pas_read_records, 16)
PAS_COUNTING(pas_read_32, pas_read_records, 32)
PAS_COUNTING(pas_read_64, pas_read_records, 64)
PAS_COUNTING(pas_write_16, pas_write_records, 16)
PAS_COUNTING(pas_write_32, pas_write_records, 32)
PAS_COUNTING(pas_write_64, pas_write_records, 64)

/* record_window.c */
void *pas_window(pas_at at, pas_file *file, int64_t element_bytes);
void pas_get_window(pas_at at, pas_file *file, int64_t element_bytes);
void pas_put_window(pas_at at, pas_file *file, int64_t element_bytes);

/* string_file.c */
void pas_write_to_string(pas_at at, pas_file *file);
pas_text pas_written_string(pas_at at, pas_file *file);
void pas_read_from_string(pas_at at, pas_file *file, pas_text text);

/* value_name.c. `names` are an enumeration's, as a site has them. */
int64_t pas_val_name(pas_at at, pas_text text, pas_text names);
/* Where that went wrong, from 1; or 0. */
int64_t pas_name_position(pas_at at);

/* turbo_text.c. A line ends at LF, CR or both. Past the end, text reads as ^Z, 0 or nothing. */
enum { PAS_END_CHARACTER = 26 };
int64_t pas_peek_slowly(pas_at at, pas_file *file);
bool pas_seekeof(pas_at at, pas_file *file);
bool pas_seekeoln(pas_at at, pas_file *file);
int64_t pas_take_signed(pas_at at, pas_file *file);
int64_t pas_take_unsigned(pas_at at, pas_file *file);
double pas_take_double(pas_at at, pas_file *file);
pas_extended pas_take_extended(pas_at at, pas_file *file);
/* The site has the enumeration's names. */
int64_t pas_take_name(pas_at at, pas_file *file);
pas_text pas_take_characters(pas_at at, pas_file *file, int64_t most);
void pas_take_line_end(pas_at at, pas_file *file);
void pas_write_text(pas_at at, pas_file *file, pas_text text, int64_t width);
void pas_settextlineending(pas_at at, pas_file *file, pas_text ending);
/* Under {$mode iso}, a line's end reads as a space, and a file being written is at its end. */
int64_t pas_take_iso_char(pas_at at, pas_file *file);
bool pas_iso_text_ends(pas_at at, pas_file *file);

/* The next character, or -1 at the end. */
PAS_INLINE int64_t pas_peek(pas_at at, pas_file *file) {
    if (pas_has_next(file) && pas_inoutres == 0) {
        return *(*file)->read_next;
    }
    int64_t next = pas_peek_slowly(at, file);
    return *file != NULL ? next : -1;
}

PAS_INLINE bool pas_text_ends(pas_at at, pas_file *file) {
    return pas_peek(at, file) < 0;
}

PAS_INLINE bool pas_line_ends(pas_at at, pas_file *file) {
    int64_t next = pas_peek(at, file);
    return next < 0 || next == '\n' || next == '\r';
}

PAS_INLINE int64_t pas_take_char(pas_at at, pas_file *file) {
    if (PAS_RARELY(pas_peek(at, file) < 0)) {
        return pas_inoutres == 0 ? PAS_END_CHARACTER : 0;
    }
    return *(*file)->read_next++;
}

/* The forms that name no file. */
#define pas_input_ends(at) pas_text_ends(at, pas_input)
#define pas_input_line_ends(at) pas_line_ends(at, pas_input)
#define pas_input_seekeof(at) pas_seekeof(at, pas_input)
#define pas_input_seekeoln(at) pas_seekeoln(at, pas_input)

PAS_INLINE pas_text pas_cut_text(pas_text text, int64_t width) {
    return width >= 0 ? pas_slice(text, 1, width) : text;
}

PAS_INLINE void pas_give_char(pas_at at, pas_file *file, int64_t value) {
    if (!pas_is_skipped(at, PAS_SAVES)) {
        pas_write_char(at, file, value);
    }
}

#endif
