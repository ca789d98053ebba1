/* One compilation: its source, its options, and what each pass leaves for the next. */
#ifndef PASCAL_BASE_UNIT_H
#define PASCAL_BASE_UNIT_H

#include "pascal/base/arena.h"
#include "pascal/compiler.h"

#include <stdint.h>

/* Byte offsets into the source; `end` lies past the last byte. */
typedef struct span {
    uint32_t start;
    uint32_t end;
} span;

typedef struct unit {
    const pascal_source *source;
    const pascal_options *options;
    arena memory;
    struct name_entry *names; /* every identifier seen, as a hash table */
    int errors;
    uint32_t last_error; /* its offset */

    struct routine_node *syntax; /* from syntax/ */
    bool syntax_is_whole;        /* every syntax error had one plain repair */
    bool has_name_parameters;
    struct program *program; /* from check/ */
    struct plan *plan;       /* from plan/ */
} unit;

/* Prints an error with its line and a caret. A second error at the same place is dropped, and so
 * are all past LIMIT_ERRORS. */
void report(unit *job, span where, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* The source text at `where`, as the user spelt it, shortened if it is long. */
const char *spelling(unit *job, span where);

/* For messages only: takes time in proportion to the offset. */
unsigned line_number(const unit *job, span where);

static inline span span_join(span first, span last) {
    return (span){first.start, last.end};
}

#endif
