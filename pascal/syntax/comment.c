/* Blanks and comments. Either closing mark ends a comment, whichever mark opened it. */
#include "pascal/syntax/token.h"

#include "pascal/runtime/excerpt.h"

#include <ctype.h>

/* Whether the bytes at `at` could be one GBK character, whose second byte may look like a brace. */
static bool is_double_byte(const char *at) {
    return (unsigned char)at[0] > 0x80 && (unsigned char)at[1] >= 0x40;
}

static bool is_utf8(scanner *scan) {
    if (scan->encoding == ENCODING_UNKNOWN) {
        pas_source source = {NULL, scan->text, scan->job->source->length};
        scan->encoding = pas_is_utf8(source) ? ENCODING_UTF8 : ENCODING_OTHER;
    }
    return scan->encoding == ENCODING_UTF8;
}

static uint32_t opener_bytes(const char *at) {
    if (at[0] == '{') {
        return 1;
    }
    return at[0] == '(' && at[1] == '*' ? 2 : 0;
}

static uint32_t closer_bytes(const char *at) {
    if (at[0] == '}') {
        return 1;
    }
    return at[0] == '*' && at[1] == ')' ? 2 : 0;
}

/* A high byte and a `}` are one character in GBK, but a letter and a comment's end in Latin-1.
 * They are one character if the next mark would otherwise close nothing. Returns where the scan
 * goes on: at that mark, or at the `}`. */
static uint32_t resolve_brace(scanner *scan, uint32_t lead) {
    const char *text = scan->text;
    if (is_utf8(scan)) {
        return lead + 1;
    }
    uint32_t at = lead;
    while (at < scan->job->source->length && opener_bytes(text + at) == 0) {
        if (closer_bytes(text + at) != 0) {
            return at;
        }
        at += is_double_byte(text + at) ? 2 : 1;
    }
    return lead + 1;
}

static void skip_comment(scanner *scan) {
    const char *text = scan->text;
    span opener = {scan->at, scan->at + opener_bytes(text + scan->at)};
    uint32_t at = opener.end;
    while (at < scan->job->source->length) {
        if (closer_bytes(text + at) != 0) {
            scan->at = at + closer_bytes(text + at);
            return;
        }
        if (!is_double_byte(text + at)) {
            at++;
        } else {
            at = text[at + 1] == '}' ? resolve_brace(scan, at) : at + 2;
        }
    }
    report(scan->job, opener, "this comment is never closed; end it with '%s'",
           text[opener.start] == '{' ? "}" : "*)");
    scan->at = at;
    scan->stopped = true;
}

void scanner_skip_space(scanner *scan) {
    for (;;) {
        if (isspace((unsigned char)scan->text[scan->at])) {
            scan->at++;
        } else if (opener_bytes(scan->text + scan->at) != 0) {
            skip_comment(scan);
        } else {
            return;
        }
    }
}
