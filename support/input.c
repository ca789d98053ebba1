#include "support/input.h"

#include "support/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool input_open(input *in, const char *path) {
    struct stat status;
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    *in = (input){.path = path, .next = in->buffer + 1, .end = in->buffer + 1};
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        return input_fail(in, "%s", strerror(errno));
    }
    protect_open_file(descriptor, path);
    in->file_size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    in->file = gzdopen(descriptor, "rb");
    return in->file != NULL || input_fail(in, "%s", strerror(errno));
}

void input_close(input *in) {
    gzclose(in->file);
}

static void note_end(input *in) {
    int cause = errno;
    int code = Z_OK;
    gzerror(in->file, &code);
    in->is_exhausted = true;
    in->is_cut = code == Z_BUF_ERROR;
    if (code == Z_ERRNO) {
        input_fail(in, "%s", strerror(cause));
    } else if (code != Z_OK && !in->is_cut) {
        long long offset = gzoffset(in->file);
        input_fail(in, "the compressed data is corrupt at or before offset %lld",
                   offset >= 0 ? offset : (long long)in->end_offset + INPUT_BUFFER_BYTES);
    }
}

size_t input_fill(input *in) {
    size_t held = (size_t)(in->end - in->next);
    if (held >= INPUT_LONGEST_LINE || in->is_exhausted) {
        return held;
    }
    in->next = memmove(in->buffer + 1, in->next, held);
    size_t wanted = INPUT_BUFFER_BYTES - held;
    size_t got = gzfread(in->next + held, 1, wanted, in->file);
    in->end = in->next + held + got;
    in->end_offset += got;
    *in->end = 0;
    if (got < wanted) {
        note_end(in);
    }
    return held + got;
}

void input_skip_byte_order_mark(input *in) {
    static const char mark[] = "\xEF\xBB\xBF";
    if (input_fill(in) > 0 && strncmp((const char *)in->next, mark, strlen(mark)) == 0) {
        in->next += strlen(mark);
    }
}

char *input_line(input *in) {
    size_t held = input_fill(in);
    if (held == 0 || in->has_failed) {
        return NULL;
    }
    uint8_t *line = in->next;
    uint8_t *limit = held < INPUT_LONGEST_LINE ? in->end : line + INPUT_LONGEST_LINE - 2;
    uint8_t *stop = line;
    in->had_zero_byte = false;
    for (; stop < limit && *stop != '\n' && *stop != '\r'; stop++) {
        if (*stop == 0) {
            *stop = ' ';
            in->had_zero_byte = true;
        }
    }
    in->line += !in->is_line_cut; /* a line that is too long comes in pieces */
    in->is_line_cut = *stop != '\n' && *stop != '\r';
    if (!in->is_line_cut) {
        in->next = stop + (stop[0] == '\r' && stop[1] == '\n' ? 2 : 1);
    } else if (stop < in->end) {
        /* The piece moves down a byte, so that the null at its end costs the next piece none. */
        in->next = stop--;
        line = memmove(line - 1, line, (size_t)(in->next - line));
    } else {
        in->next = stop;
    }
    *stop = 0;
    return (char *)line;
}

double input_progress(const input *in) {
    return in->file_size == 0 ? 0 : (double)gzoffset(in->file) / (double)in->file_size;
}

static void print_failure(input *in, const char *place, const char *format, va_list arguments) {
    if (!in->has_failed) {
        fprintf(stderr, "%s%s%s: error: ", isatty(STDERR_FILENO) ? "\r\033[K" : "", in->path,
                place);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
    in->has_failed = true;
}

bool input_fail(input *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_failure(in, "", format, arguments);
    va_end(arguments);
    return false;
}

bool input_fail_at_line(input *in, const char *format, ...) {
    char place[32];
    snprintf(place, sizeof place, ":%" PRIu64, in->line);
    va_list arguments;
    va_start(arguments, format);
    print_failure(in, place, format, arguments);
    va_end(arguments);
    return false;
}

bool input_fail_at_offset(input *in, const char *format, ...) {
    char place[64];
    snprintf(place, sizeof place, ": offset %" PRIu64 "%s",
             in->end_offset - (uint64_t)(in->end - in->next),
             gzdirect(in->file) ? "" : " after decompression");
    va_list arguments;
    va_start(arguments, format);
    print_failure(in, place, format, arguments);
    va_end(arguments);
    return false;
}
