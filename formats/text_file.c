#include "formats/text_file.h"

#include <inttypes.h>
#include <stb/stb_ds.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

bool text_file_open(text_file *file, const char *path) {
    *file = (text_file){.in = malloc(sizeof(input)), .place = {path, 0}};
    if (file->in == NULL) {
        return fail_at(file->place, "out of memory");
    }
    if (!input_open(file->in, path)) {
        free(file->in);
        return false;
    }
    size_t mark_length = strlen(BYTE_ORDER_MARK);
    if (input_fill(file->in) >= mark_length &&
        memcmp(file->in->next, BYTE_ORDER_MARK, mark_length) == 0) {
        file->in->next += mark_length;
    }
    return true;
}

/* Moves the bytes in hand to the line, up to its ending. Returns whether the line may go on. */
static bool take_piece(text_file *file) {
    input *in = file->in;
    size_t length = strcspn((const char *)in->next, "\r\n");
    if (length > 0) {
        memcpy(arraddnptr(file->line, length), in->next, length);
        in->next += length;
    }
    if (arrlenu(file->line) > TEXT_LONGEST_LINE) {
        return input_fail_at_line(in, "the line is longer than 64 MiB");
    }
    if (input_fill(in) == 0) {
        return false;
    }
    if (*in->next == 0) {
        return input_fail_at_line(in, "the line holds a zero byte; save the file as UTF-8 text");
    }
    if (*in->next != '\r' && *in->next != '\n') {
        return true;
    }
    in->next += in->next[0] == '\r' && in->next[1] == '\n' ? 2 : 1;
    return false;
}

char *text_file_line(text_file *file) {
    input *in = file->in;
    if (input_fill(in) == 0 || in->has_failed) {
        if (in->is_cut) {
            input_fail(in, "the compressed data ends early");
        }
        return NULL;
    }
    file->place.line = ++in->line;
    arrsetlen(file->line, 0);
    while (take_piece(file)) {
    }
    arrput(file->line, '\0');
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
