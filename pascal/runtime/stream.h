/* The state behind a file's handle: a buffer of bytes, and where they come from or go.
 *
 * A temporary file lives in its buffer until that is full, and only then in an unnamed file. Text
 * is read only when the program looks at it, so a prompt comes before its answer. */
#ifndef PASCAL_RUNTIME_STREAM_H
#define PASCAL_RUNTIME_STREAM_H

#include "pascal/runtime/file.h"

#include <stdio.h>

typedef enum { PAS_UNOPENED, PAS_READING, PAS_WRITING } pas_mode;
typedef enum { PAS_TEMPORARY, PAS_NAMED, PAS_STANDARD } pas_origin;

typedef struct pas_stream {
    pas_cursor cursor; /* first, so that a handle points to both */
    struct pas_stream *previous, *next;
    pas_mode mode;
    pas_origin origin;
    const char *path;
    char *own_path; /* from `assign` */
    FILE *binary;   /* a Turbo Pascal file that is not text, while it is open */
    int64_t position, record_bytes;
    int argument;   /* its place among the heading's files, or 0 */
    int descriptor; /* -1 for none */
    unsigned char *bytes;
    size_t capacity;
    size_t kept;        /* the length of a temporary file that lives in `bytes` */
    unsigned char last; /* the last byte read or flushed; a line feed at the start */
    bool is_exhausted;  /* the descriptor has no more */
    bool at_start, after_return;
    bool is_terminal;
    bool at_end;                    /* of a file that is not text */
    const void *element_at;         /* the end of line, or of text, that `element` stands for */
    int uses;                       /* of the buffer variable, under --strict */
    struct pas_kept *kept_elements; /* under a collector, if they hold pointers */
    size_t element_bytes;           /* 0 for text */
    _Alignas(8) unsigned char element[]; /* the buffer variable */
} pas_stream;

pas_stream *pas_stream_of(pas_at at, pas_file *file, int64_t element_bytes);

/* Faults unless the file is in that mode. */
pas_stream *pas_stream_in(pas_at at, pas_file *file, pas_mode mode);

void pas_stream_start_writing(pas_at at, pas_stream *stream);
void pas_stream_start_reading(pas_at at, pas_stream *stream);

/* The same two, for a stream whose descriptor has just been opened. */
void pas_stream_begin_writing(pas_at at, pas_stream *stream);
void pas_stream_begin_reading(pas_at at, pas_stream *stream);

/* Flushes and closes it, but keeps its name. Returns false, with errno set, if data was lost. */
bool pas_stream_shut(pas_stream *stream);

/* Keeps what is being read safe from changes to the buffer. */
void pas_stream_preserve(pas_at at, pas_stream *stream);

/* Makes the cursor's read side hold something; returns false at the end of the file. */
bool pas_stream_fill(pas_at at, pas_stream *stream);

/* Makes the cursor's write side have room. */
void pas_stream_make_room(pas_at at, pas_stream *stream);
void pas_stream_write(pas_at at, pas_stream *stream, const void *bytes, size_t count);
void pas_stream_flush(pas_at at, pas_stream *stream);

#endif
