/* The state behind a file's handle: a buffer of bytes, and where they come from or go.
 *
 * A temporary file lives in its buffer until that is full, and only then in an unnamed file. Text
 * is read only when the program looks at it, so a prompt comes before its answer.
 *
 * Invariants.
 * KEPT:    bytes leave a buffer only when the system takes them, or when the program is told that
 *          it would not. A flush that has nobody to tell leaves them for the next.
 * IN_TURN: of the streams that write to standard output, only the last that did has bytes in its
 *          buffer or room in its cursor, so they appear in the order in which they were written. */
#ifndef PASCAL_RUNTIME_IO_STREAM_H
#define PASCAL_RUNTIME_IO_STREAM_H

#include "pascal/runtime/io/file.h"
#include "pascal/runtime/io/io_result.h"
#include "pascal/runtime/values/text.h"

#include <stdio.h>
#include <sys/types.h>

/* A Turbo Pascal file that is not text is open for random access. */
typedef enum { PAS_UNOPENED, PAS_READING, PAS_WRITING, PAS_RANDOM } pas_mode;

typedef enum {
    PAS_TEMPORARY,
    PAS_NAMED,
    PAS_STANDARD,
    PAS_STRING,  /* of `writestr` or `readstr`; it never leaves its buffer */
    PAS_NOWHERE, /* stands in after a failure: it drops what is written, and reads as empty */
} pas_origin;

/* What a stream knows while it is open for random access. */
typedef struct pas_records {
    int64_t position, record_bytes; /* both in bytes */
    int64_t ragged_bytes;           /* a typed file's length, if no multiple of its element */
    bool may_read, may_write;
    bool is_regular; /* no device or pipe */
    bool is_shared;  /* another variable has the same file open */
    bool has_warned;
    bool is_generated; /* since `rewrite`, with no `seek`: the buffer variable is not loaded */
    bool is_ahead;     /* the element before `position` is in the buffer variable, and not taken */
} pas_records;

typedef struct pas_stream {
    pas_cursor cursor; /* first, so that a handle points to both */
    struct pas_stream *previous, *next;
    pas_mode mode;
    pas_origin origin;
    const char *path;
    char *own_path; /* from `assign` */
    int argument;   /* its place among the heading's files, or 0 */
    uint32_t heading_site;
    int descriptor; /* -1 for none */
    dev_t device;   /* with `inode`, which file it is; both 0 unless it is named and open */
    ino_t inode;
    pas_records records;
    unsigned char *window; /* the buffer variable of a file for random access */
    unsigned char *bytes;
    size_t capacity;
    size_t kept;        /* the length of a temporary file that lives in `bytes` */
    unsigned char last; /* the last byte read or flushed; a line feed at the start */
    bool is_exhausted;  /* the descriptor has no more */
    bool at_start, after_return;
    bool is_raw; /* text that is read as its own bytes, with any kind of line end */
    bool is_terminal;
    bool has_contents, is_read_back; /* of a temporary file, since its last `rewrite` */
    bool has_own_line_end;
    char line_end[4]; /* a short string, from `settextlineending` */
    /* The unit crt's, or null. `draw` turns what the program writes into what the terminal gets,
     * and `echoed` sees what is read. */
    pas_text (*draw)(pas_text written);
    void (*echoed)(pas_text typed);
    bool at_end;                    /* of a file that is not text */
    const void *element_at;         /* the end of line, or of text, that `element` stands for */
    int uses;                       /* of the buffer variable, under --strict */
    struct pas_kept *kept_elements; /* under a collector, if they hold pointers */
    size_t element_bytes;           /* 0 for text */
    _Alignas(8) unsigned char element[]; /* the buffer variable */
} pas_stream;

enum { PAS_FIRST_BUFFER_BYTES = 256, PAS_BUFFER_BYTES = 64 << 10 };

/* stream.c. Here and below, a function that returns false has reported a failure under {$I-}. */
extern pas_stream *pas_streams;
pas_stream *pas_stream_of(pas_at at, pas_file *file, int64_t element_bytes);

pas_stream *pas_stream_missing(pas_at at, const pas_stream *stream, pas_mode mode);

/* Fails unless the file is in that mode, and then gives a stream that leads nowhere. */
PAS_INLINE pas_stream *pas_stream_in(pas_at at, pas_file *file, pas_mode mode) {
    pas_stream *stream = (pas_stream *)*file;
    if (PAS_RARELY(stream == NULL || stream->mode != mode || pas_inoutres != 0)) {
        return pas_stream_missing(at, stream, mode);
    }
    return stream;
}

/* For a message; good until the next call. */
const char *pas_stream_name(const pas_stream *stream);
/* Fails for the reason in errno, and returns false. */
bool pas_stream_failed(pas_at at, const pas_stream *stream, const char *action, pas_stake stake);

void pas_stream_reserve(pas_at at, pas_stream *stream, size_t capacity);

/* Each gives it a descriptor. The first takes the flags of open(2), and leaves errno to report. */
bool pas_stream_open(pas_stream *stream, int flags);
bool pas_stream_open_temporary(pas_at at, pas_stream *stream);

/* Flushes and closes it, but keeps its name. */
bool pas_stream_shut(pas_at at, pas_stream *stream);

/* stream_write.c. The second is for a stream whose descriptor has just been opened. */
void pas_stream_start_writing(pas_at at, pas_stream *stream);
void pas_stream_begin_writing(pas_at at, pas_stream *stream);
void pas_stream_write(pas_at at, pas_stream *stream, const void *bytes, size_t count);
bool pas_stream_flush(pas_at at, pas_stream *stream);
/* The same with nobody to tell: returns false with errno set. See KEPT. */
bool pas_stream_drain(pas_stream *stream);
/* Gives how many of the bytes the descriptor took; errno says why not all. */
size_t pas_write_all(int descriptor, const void *bytes, size_t count);
/* Brings a temporary file that is being written to rest, in its buffer or on disk. */
bool pas_stream_finish_writing(pas_at at, pas_stream *stream);
/* Keeps what is being read safe from changes to the buffer. */
void pas_stream_preserve(pas_at at, pas_stream *stream);
/* The stream whose turn it is, or null: see IN_TURN. */
extern pas_stream *pas_standard_output;

/* stream_read.c. The second is for a stream whose descriptor has just been opened. */
void pas_stream_start_reading(pas_at at, pas_stream *stream);
void pas_stream_begin_reading(pas_at at, pas_stream *stream);
/* Makes the cursor's read side hold something; returns false at the end of the file too. */
bool pas_stream_fill(pas_at at, pas_stream *stream);
/* As read(2), but waits where that would not, and first shows the prompt for standard input. */
ssize_t pas_read_some(pas_at at, int descriptor, void *bytes, size_t count);
/* Passes a byte order mark at the start of raw text, where a word or number is wanted. */
void pas_stream_skip_mark(pas_at at, pas_stream *stream);

/* heading_file.c. Returns false, after a message, if it had to be saved and could not be. */
bool pas_save_heading_file(pas_stream *stream);

#endif
