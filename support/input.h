/* A file, compressed or not, read once from start to end as bytes or as lines. */
#ifndef SUPPORT_INPUT_H
#define SUPPORT_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

enum { INPUT_LONGEST_LINE = 1 << 16, INPUT_BUFFER_BYTES = 4 * INPUT_LONGEST_LINE };

typedef struct input {
    const char *path;
    gzFile file;
    uint64_t file_size; /* 0 if it is not known */
    uint8_t *next;      /* the bytes in hand */
    uint8_t *end;
    uint64_t end_offset; /* of `end`, in the uncompressed bytes */
    uint64_t line;       /* the number of the last line read */
    bool is_line_cut;    /* that line has no end, or is too long */
    bool had_zero_byte;  /* that line held one */
    bool is_exhausted;
    bool is_cut;                                /* the compressed stream ends early */
    bool has_failed;                            /* an error has been printed */
    uint8_t buffer[1 + INPUT_BUFFER_BYTES + 1]; /* with a spare byte at each end */
} input;

/* "-" is standard input. Prints an error and returns false if the file cannot be opened. */
bool input_open(input *in, const char *path);
void input_close(input *in);

/* Reads more, and returns how many bytes are in hand: fewer than INPUT_LONGEST_LINE only at the end
 * of the file. A zero byte follows them. */
size_t input_fill(input *in);

/* Steps over UTF-8's byte order mark, if the file starts with one. */
void input_skip_byte_order_mark(input *in);

/* The one line reader. Returns the next line without its LF, CRLF or CR, or NULL at the end. Zero
 * bytes in it become spaces, and a line that is too long comes in pieces: a device's console makes
 * both. For a file that a person wrote, support/text_file.h joins the pieces and refuses zeros. */
char *input_line(input *in);

/* How much of the file has been read, from 0 to 1; 0 if that is not known. */
double input_progress(const input *in);

/* Each prints an error, unless one has been printed already, and returns false. The second names
 * the last line read, and the third the offset of the next byte. */
bool input_fail(input *in, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool input_fail_at_line(input *in, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool input_fail_at_offset(input *in, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
