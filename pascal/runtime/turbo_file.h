/* Turbo Pascal's files: `read`, `write`, and the externals of library/system/files.pas. */
#ifndef PASCAL_RUNTIME_TURBO_FILE_H
#define PASCAL_RUNTIME_TURBO_FILE_H

#include "pascal/runtime/file.h"
#include "pascal/runtime/untyped.h"

enum { PAS_UNTYPED_FILE = -1 };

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

#endif
