/* Files. A file variable is a handle, null until the file is first used. The commonest operations
 * on text are inline and touch only the cursor, whose read side is empty while the file is not
 * being read, and likewise its write side; all else goes to the slow path. */
#ifndef PASCAL_RUNTIME_IO_FILE_H
#define PASCAL_RUNTIME_IO_FILE_H

#include "pascal/runtime/core.h"

typedef struct pas_cursor {
    unsigned char *read_next, *read_end;
    unsigned char *write_next, *write_end;
} pas_cursor;

typedef pas_cursor *pas_file;

/* Wherever an element's size is asked for, 0 means text. */
void pas_bind_input(pas_at at, pas_file *file);
void pas_bind_output(pas_at at, pas_file *file);
void pas_bind_errors(pas_at at, pas_file *file);
/* The site is the variable's name. */
void pas_bind_argument(pas_at at, pas_file *file, int64_t element_bytes, int64_t number);
void pas_rewrite(pas_at at, pas_file *file, int64_t element_bytes);
void pas_reset(pas_at at, pas_file *file, int64_t element_bytes);
void pas_close(pas_file *file);

/* Files of anything but text. */
void *pas_buffer(pas_at at, pas_file *file, int64_t element_bytes);
void *pas_buffer_to_read(pas_at at, pas_file *file);
void pas_get(pas_at at, pas_file *file);
bool pas_eof(pas_at at, pas_file *file);

/* Under a collector, comes before each use of a file whose elements hold pointers. */
void pas_root_file(pas_at at, pas_file *file, const strata_gc_layout *element);

void pas_put(pas_at at, pas_file *file);

/* Under --strict, a file may not move while a var parameter or `with` uses its buffer. */
void pas_hold_file(strata_cleanup *entry, pas_file *file);
void pas_check_file_free(pas_at at, pas_file *file);

/* Brings the next character into the cursor; at the end, returns false or faults. */
bool pas_text_more(pas_at at, pas_file *file);
void pas_text_need(pas_at at, pas_file *file);
void *pas_text_buffer_slowly(pas_at at, pas_file *file);
void *pas_text_buffer_to_change(pas_at at, pas_file *file);

int64_t pas_read_integer(pas_at at, pas_file *file);
double pas_read_real(pas_at at, pas_file *file);
void pas_read_line(pas_at at, pas_file *file);

void pas_write_integer(pas_at at, pas_file *file, int64_t value, int64_t width);
void pas_write_real(pas_at at, pas_file *file, double value, int64_t width);
/* The decimal places that show a real to 15 digits with no zeros after them; at least one. */
int64_t pas_fewest_places(double value);
void pas_write_fixed(pas_at at, pas_file *file, double value, int64_t width, int64_t places);
void pas_write_boolean(pas_at at, pas_file *file, int64_t value, int64_t width);
void pas_write_string(pas_at at, pas_file *file, const void *text, int64_t length, int64_t width);
void pas_write_padded_char(pas_at at, pas_file *file, int64_t value, int64_t width);
void pas_write_line(pas_at at, pas_file *file);
void pas_page(pas_at at, pas_file *file);

PAS_INLINE bool pas_has_next(const pas_file *file) {
    return PAS_USUALLY(*file != NULL && (*file)->read_next < (*file)->read_end);
}

PAS_INLINE bool pas_text_eof(pas_at at, pas_file *file) {
    return !pas_has_next(file) && !pas_text_more(at, file);
}

PAS_INLINE bool pas_eoln(pas_at at, pas_file *file) {
    if (!pas_has_next(file)) {
        pas_text_need(at, file);
    }
    return *(*file)->read_next == '\n';
}

/* The end of a line reads as a space. */
PAS_INLINE int64_t pas_read_char(pas_at at, pas_file *file) {
    if (!pas_has_next(file)) {
        pas_text_need(at, file);
    }
    unsigned char next = *(*file)->read_next++;
    return next == '\n' ? ' ' : next;
}

PAS_INLINE void *pas_text_buffer(pas_at at, pas_file *file) {
    if (pas_has_next(file) && *(*file)->read_next > '\r') {
        return (*file)->read_next;
    }
    return pas_text_buffer_slowly(at, file);
}

PAS_INLINE void pas_write_char(pas_at at, pas_file *file, int64_t value) {
    if (PAS_RARELY(*file == NULL || (*file)->write_next == (*file)->write_end)) {
        pas_write_padded_char(at, file, value, 1);
    } else {
        *(*file)->write_next++ = (unsigned char)value;
    }
}

#endif
