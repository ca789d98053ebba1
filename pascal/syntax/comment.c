/* Blanks, comments, and the text that conditional compilation leaves out. In ISO Pascal either
 * closing mark ends a comment; in Turbo Pascal only the one that matches its opening. */
#include "pascal/syntax/directive.h"

#include "pascal/runtime/excerpt.h"

#include <ctype.h>
#include <stb/stb_ds.h>
#include <string.h>

/* Whether the bytes at `at` could be one GBK character, whose second byte may look like a brace. */
static bool is_double_byte(const char *at) {
    return (unsigned char)at[0] > 0x80 && (unsigned char)at[1] >= 0x40;
}

static bool is_utf8(scanner *scan) {
    if (scan->encoding == ENCODING_UNKNOWN) {
        scan->encoding = pas_is_utf8(whole_source(scan->job)) ? ENCODING_UTF8 : ENCODING_OTHER;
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
    while (at < scan->end && opener_bytes(text + at) == 0) {
        if (closer_bytes(text + at) != 0) {
            return at;
        }
        at += is_double_byte(text + at) ? 2 : 1;
    }
    return lead + 1;
}

/* Where the comment's closing mark starts, or the end of the file. */
static uint32_t find_closer(scanner *scan, span opener) {
    const char *text = scan->text;
    uint32_t width = opener.end - opener.start;
    uint32_t at = opener.end;
    for (int64_t depth = 1; at < scan->end;) {
        uint32_t closer = closer_bytes(text + at);
        if (closer != 0 && (closer == width || !scan->dialect->is_turbo) && --depth == 0) {
            return at;
        }
        if (scan->dialect->nests_comments && opener_bytes(text + at) == width &&
            (width == 1 || text[at + 2] != ')')) {
            depth++;
        }
        if (!is_double_byte(text + at)) {
            at++;
        } else {
            at = text[at + 1] == '}' ? resolve_brace(scan, at) : at + 2;
        }
    }
    return scan->end;
}

static void skip_comment(scanner *scan) {
    const char *text = scan->text;
    span opener = {scan->at, scan->at + opener_bytes(text + scan->at)};
    uint32_t closer = find_closer(scan, opener);
    if (closer >= scan->end) {
        report(scan->job, opener, "this comment is never closed; end it with '%s'",
               text[opener.start] == '{' ? "}" : "*)");
        scan->at = scan->end;
        scan->stopped = true;
        return;
    }
    scan->at = closer + closer_bytes(text + closer);
    if (scan->dialect->is_turbo && text[opener.end] == '$') {
        obey_directive(scan, (span){opener.start, scan->at}, opener.end + 1, closer);
    }
}

/* A quotation hides the marks of comments, even in text that is left out. */
static void skip_unwanted(scanner *scan) {
    if (scan->text[scan->at++] == '\'') {
        scan->at += (uint32_t)strcspn(scan->text + scan->at, "'\n");
        scan->at += peek(scan, 0) == '\'';
    }
}

/* Returns whether there is more to read, in a file that included this one. */
static bool leave_file(scanner *scan) {
    if (arrlen(scan->includers) > 0) {
        span rest = arrpop(scan->includers);
        scan->at = rest.start;
        scan->end = rest.end;
        return true;
    }
    if (is_skipping(scan)) {
        report(scan->job, arrlast(scan->conditions).where, "this condition has no {$endif}");
        scan->stopped = true;
    }
    return false;
}

void scanner_skip_space(scanner *scan) {
    while (!scan->stopped && (scan->at < scan->end || leave_file(scan))) {
        if (scan->at >= scan->end) {
            continue;
        }
        if (isspace(peek(scan, 0))) {
            scan->at++;
        } else if (opener_bytes(scan->text + scan->at) != 0) {
            skip_comment(scan);
        } else if (scan->dialect->is_turbo && peek(scan, 0) == '/' && peek(scan, 1) == '/') {
            scan->at += (uint32_t)strcspn(scan->text + scan->at, "\n");
        } else if (is_skipping(scan)) {
            skip_unwanted(scan);
        } else {
            return;
        }
    }
}
