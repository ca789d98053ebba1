#include "support/text_file.h"

#include "support/buffer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_file_open(text_file *file, const char *path) {
    *file = (text_file){.in = malloc(sizeof(input)), .place = {path, 0}};
    if (file->in == NULL) {
        return fail_at(file->place, "out of memory");
    }
    if (!input_open(file->in, path)) {
        free(file->in);
        return false;
    }
    input_skip_byte_order_mark(file->in);
    return true;
}

/* Adds the next piece to the line. Returns whether the line may go on. */
static bool take_piece(text_file *file) {
    input *in = file->in;
    const char *piece = input_line(in);
    if (piece == NULL) {
        return false;
    }
    if (in->had_zero_byte) {
        return input_fail_at_line(in, "the line holds a zero byte; save the file as UTF-8 text");
    }
    buffer_add(&file->line, piece);
    if (arrlenu(file->line) > TEXT_LONGEST_LINE) {
        return input_fail_at_line(in, "the line is longer than 64 MiB");
    }
    return in->is_line_cut;
}

char *text_file_line(text_file *file) {
    input *in = file->in;
    if (input_fill(in) == 0 || in->has_failed) {
        if (in->is_cut) {
            input_fail(in, "the compressed data ends early");
        }
        return NULL;
    }
    arrsetlen(file->line, 0);
    while (take_piece(file)) {
    }
    arrput(file->line, '\0');
    file->place.line = in->line;
    return in->has_failed ? NULL : file->line;
}

bool text_file_close(text_file *file) {
    bool has_failed = file->in->has_failed;
    input_close(file->in);
    free(file->in);
    arrfree(file->line);
    return !has_failed;
}

bool fail_at(text_place place, const char *format, ...) {
    fputs(place.path, stderr);
    if (place.line != 0) {
        fprintf(stderr, ":%" PRIu64, place.line);
    }
    fputs(": error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}
