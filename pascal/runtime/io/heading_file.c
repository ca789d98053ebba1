/* A file of the program's heading that was given no argument is temporary. But what a program
 * writes and never reads back is meant for its user, so that is saved as the program ends. */
#include "pascal/runtime/io/stream.h"
#include "pascal/runtime/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { NAME_BYTES = PAS_QUOTE_BYTES + sizeof ".4294967295" };

/* Makes the first of NAME, NAME.1, NAME.2 and so on that does not exist. */
static int create_free(const char *wanted, char name[NAME_BYTES]) {
    snprintf(name, NAME_BYTES, "%s", wanted);
    for (unsigned number = 1;; number++) {
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
        snprintf(name, NAME_BYTES, "%s.%u", wanted, number);
    }
}

static bool copy_from_disk(const pas_stream *stream, int to) {
    ssize_t count = 0;
    for (off_t done = 0;
         (count = pread(stream->descriptor, stream->bytes, stream->capacity, done)) > 0;
         done += count) {
        if (pas_write_all(to, stream->bytes, (size_t)count) < (size_t)count) {
            return false;
        }
    }
    return count == 0;
}

static size_t bytes_in_memory(const pas_stream *stream) {
    return stream->mode == PAS_WRITING ? (size_t)(stream->cursor.write_next - stream->bytes)
                                       : stream->kept;
}

static bool copy_contents(pas_stream *stream, int to) {
    if (stream->descriptor >= 0) {
        return pas_stream_drain(stream) && copy_from_disk(stream, to);
    }
    return pas_write_all(to, stream->bytes, bytes_in_memory(stream)) == bytes_in_memory(stream);
}

/* Leaves no part of a copy behind. */
static bool save(pas_stream *stream, const char *wanted, char name[NAME_BYTES]) {
    int descriptor = create_free(wanted, name);
    if (descriptor < 0) {
        return false;
    }
    int error = copy_contents(stream, descriptor) ? 0 : errno;
    if (close(descriptor) != 0 && error == 0) {
        error = errno;
    }
    if (error != 0) {
        unlink(name);
    }
    errno = error;
    return error == 0;
}

static bool is_empty(const pas_stream *stream) {
    return stream->descriptor < 0 && bytes_in_memory(stream) == 0;
}

bool pas_save_heading_file(pas_stream *stream) {
    if (stream->argument == 0 || stream->origin != PAS_TEMPORARY || !stream->has_contents ||
        stream->is_read_back || is_empty(stream)) {
        return true;
    }
    stream->has_contents = false;
    pas_words variable = pas_subject((pas_at){NULL, stream->heading_site});
    char name[NAME_BYTES];
    if (!save(stream, variable.text, name)) {
        pas_remark(stream->heading_site, "error",
                   "'%s' was given no file, and cannot be saved as '%s': %s", variable.text, name,
                   strerror(errno));
        return false;
    }
    pas_remark(stream->heading_site, "note",
               "'%s' was given no file, so what was written to it is saved as '%s'; to choose, "
               "name a file as the program's argument %d",
               variable.text, name, stream->argument);
    return true;
}
