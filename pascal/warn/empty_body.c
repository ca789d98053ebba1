/* A `;` just after `do` or `then` is an empty statement, and the one meant for that place runs
 * once, whatever the condition. A comment or a line break before the `;` shows that it is meant. */
#include "pascal/warn/warn.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Whether `word` ends at `end`, but for blanks on the same line. */
static bool follows_word(const char *text, uint32_t end, const char *word) {
    while (end > 0 && isblank((unsigned char)text[end - 1])) {
        end--;
    }
    return end >= strlen(word) && strncasecmp(text + end - strlen(word), word, strlen(word)) == 0;
}

static size_t indentation_at(const char *text, size_t offset) {
    const char *newline = memrchr(text, '\n', offset);
    return strspn(newline != NULL ? newline + 1 : text, " \t");
}

/* Whether what follows the `;` is laid out as the body of `parent`. */
static bool looks_like_body(const char *text, const statement *parent, uint32_t semicolon) {
    size_t blanks = strspn(text + semicolon + 1, " \t\n");
    size_t next = semicolon + 1 + blanks;
    if (strncasecmp(text + next, "begin", strlen("begin")) == 0) {
        return true;
    }
    if (memchr(text + semicolon + 1, '\n', blanks) == NULL) {
        return parent->kind == STATEMENT_IF && !parent->value->has_call && blanks > 0 &&
               isalpha((unsigned char)text[next]) &&
               strncasecmp(text + next, "end", strlen("end")) != 0;
    }
    return indentation_at(text, next) > indentation_at(text, parent->where.start);
}

/* `while keypressed do;` does its work in the condition, and `if n = 0 then;` is how programs mark
 * a variable as used. */
static bool may_be_meant(const statement *parent) {
    return parent->kind == STATEMENT_IF ||
           (parent->kind == STATEMENT_WHILE && parent->value->has_call);
}

static void check_statement(void *context, const statement *node, const statement *parent) {
    compilation *job = context;
    const char *text = job->source->text;
    uint32_t at = node->where.start;
    if (node->kind != STATEMENT_EMPTY || text[at] != ';' || parent == NULL ||
        (may_be_meant(parent) && !looks_like_body(text, parent, at))) {
        return;
    }
    if (follows_word(text, at, "then")) {
        warn(job, node->where,
             "this ';' ends the 'if' with an empty body, so what follows always runs; remove it");
    } else if (follows_word(text, at, "do")) {
        warn(job, node->where,
             "this ';' gives the %s an empty body, so what follows is not part of it; remove it",
             parent->kind == STATEMENT_WITH ? "'with'" : "loop");
    }
}

void warn_of_empty_bodies(compilation *job) {
    walk_program(job, &(tree_visitor){.on_statement = check_statement, .context = job});
}
