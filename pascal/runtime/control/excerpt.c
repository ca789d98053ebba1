#include "pascal/runtime/control/excerpt.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

/* How much of a very long line is shown on each side of the caret. */
enum { CONTEXT_BYTES = 120 };

typedef struct character {
    uint32_t bytes;
    int width; /* on a terminal; -1 for a byte that is not UTF-8 */
} character;

static character character_at(pas_source source, uint32_t offset) {
    static locale_t utf8;
    if ((unsigned char)source.text[offset] < 0x80) {
        return (character){1, 1};
    }
    if (utf8 == NULL) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    }
    locale_t previous = uselocale(utf8);
    wchar_t wide = 0;
    mbstate_t state = {0};
    size_t bytes = mbrtowc(&wide, source.text + offset, source.length - offset, &state);
    int width = wcwidth(wide);
    uselocale(previous);
    if (bytes > source.length - offset) {
        return (character){1, -1};
    }
    return (character){(uint32_t)bytes, width < 0 ? 1 : width};
}

size_t pas_width(pas_source source) {
    size_t width = 0;
    for (uint32_t at = 0; at < source.length;) {
        character next = character_at(source, at);
        width += next.width < 0 ? 1 : (size_t)next.width;
        at += next.bytes;
    }
    return width;
}

static uint32_t line_start(pas_source source, uint32_t offset) {
    const char *newline = memrchr(source.text, '\n', offset);
    return newline != NULL ? (uint32_t)(newline + 1 - source.text) : 0;
}

pas_source_file pas_file_at(pas_source source, uint32_t offset) {
    uint32_t count = source.file_count;
    while (count > 0 && source.files[count - 1].start > offset) {
        count--;
    }
    return count > 0 ? source.files[count - 1] : (pas_source_file){source.path, 0, false};
}

pas_position pas_locate(pas_source source, uint32_t offset) {
    pas_source_file file = pas_file_at(source, offset);
    pas_position position = {1, 1, file.path};
    uint32_t start = line_start(source, offset);
    for (uint32_t at = file.start; at < start; at++) {
        position.line += source.text[at] == '\n';
    }
    for (uint32_t at = start; at < offset; at += character_at(source, at).bytes) {
        position.column++;
    }
    return position;
}

/* Control characters would move the cursor or end the text. */
static char printable(char byte) {
    return (unsigned char)byte < ' ' || byte == '\x7F' ? ' ' : byte; // NOLINT: stays a char
}

const char *pas_quote(pas_source source, uint32_t start, uint32_t end, char text[PAS_QUOTE_BYTES]) {
    size_t length = 0;
    uint32_t at = start;
    while (at < end && length + sizeof "four..." < PAS_QUOTE_BYTES) {
        uint32_t next = at + character_at(source, at).bytes;
        for (; at < next; at++) {
            char byte = printable(source.text[at]);
            if (byte != ' ' || length == 0 || text[length - 1] != ' ') {
                text[length++] = byte;
            }
        }
    }
    snprintf(text + length, PAS_QUOTE_BYTES - length, "%s", at < end ? "..." : "");
    return text;
}

static void print_line(pas_source source, uint32_t start, uint32_t offset) {
    uint32_t at = start;
    while (at < source.length && source.text[at] != '\n' && at < offset + CONTEXT_BYTES) {
        uint32_t next = at + character_at(source, at).bytes;
        for (; at < next; at++) {
            fputc(source.text[at] == '\t' ? '\t' : printable(source.text[at]), stderr);
        }
    }
    fputc('\n', stderr);
}

static void print_caret(pas_source source, uint32_t start, uint32_t offset) {
    for (uint32_t at = start; at < offset;) {
        character next = character_at(source, at);
        if (source.text[at] == '\t') {
            fputc('\t', stderr);
        } else {
            fprintf(stderr, "%*s", next.width < 0 ? 1 : next.width, "");
        }
        at += next.bytes;
    }
    fputs("^\n", stderr);
}

void pas_print_excerpt(pas_source source, uint32_t offset) {
    uint32_t start = line_start(source, offset);
    while (offset - start > CONTEXT_BYTES) {
        start += character_at(source, start).bytes;
    }
    fprintf(stderr, "%7u | ", pas_locate(source, offset).line);
    print_line(source, start, offset);
    fprintf(stderr, "%7s | ", "");
    print_caret(source, start, offset);
}

void pas_print_error(pas_source source, uint32_t offset, const char *format, va_list arguments) {
    pas_position position = pas_locate(source, offset);
    fprintf(stderr, "%s:%u:%u: error: ", position.path, position.line, position.column);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    pas_print_excerpt(source, offset);
}
