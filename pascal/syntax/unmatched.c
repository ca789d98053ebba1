/* Finds the `begin` that lacks its `end`. The grammar notices only where the routine or the program
 * is over, since each `end` has closed the nearest `begin`. The indentation shows which one the
 * author meant: the first `end` that stands left of the line that it closes belongs further out. */
#include "pascal/syntax/parser.h"

enum { TAB_COLUMNS = 8, LONGEST_LINE = 256 };

/* The blank columns at the start of the line that holds `where`; -1 if the line is very long. */
static int indentation(const parser *p, span where, bool *is_first_word) {
    const char *text = p->job->source->text;
    uint32_t at = where.start;
    while (at > 0 && text[at - 1] != '\n') {
        if (where.start - --at > LONGEST_LINE) {
            return -1;
        }
    }
    int columns = 0;
    for (; text[at] == ' ' || text[at] == '\t'; at++) {
        columns += text[at] == ' ' ? 1 : TAB_COLUMNS - columns % TAB_COLUMNS;
    }
    *is_first_word = at == where.start;
    return columns;
}

void note_closing(parser *p, const statement *opened) {
    bool starts_line = false;
    int opening = p->unmatched == NULL ? indentation(p, opened->where, &starts_line) : -1;
    int closing = opening > 0 ? indentation(p, p->current.where, &starts_line) : -1;
    if (closing >= 0 && closing < opening && starts_line) {
        p->unmatched = opened;
    }
}

void report_unclosed(parser *p, token_kind word, const statement *opened) {
    compilation *job = p->job;
    bool is_last_dot = at(p, TOKEN_DOT);
    if (p->lost || p->scan.stopped) {
        syntax_error(p, "");
        return;
    }
    if (word == TOKEN_END && p->unmatched != NULL) {
        report(job, p->unmatched->where,
               "this '%s' has no 'end', to judge by the indentation; one is missing by line %u",
               spelling(job, p->unmatched->where), line_number(job, p->current.where));
    } else if (is_last_dot) {
        report(
            job, p->previous,
            "this is the last 'end', but the '%s' on line %u is still open; some '%s' is missing",
            spelling(job, opened->where), line_number(job, opened->where), token_spelling(word));
    } else {
        syntax_error(p, arena_format(&job->memory, "'%s' for the '%s' on line %u",
                                     token_spelling(word), spelling(job, opened->where),
                                     line_number(job, opened->where)));
    }
    p->lost = true;
    p->unmatched = NULL;
    p->scan.stopped |= is_last_dot;
    job->syntax_is_whole = false;
}
