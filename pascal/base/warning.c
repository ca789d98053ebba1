/* Warnings: what is legal, but seldom what the author meant. */
#include "pascal/base/limits.h"
#include "pascal/base/unit.h"
#include "pascal/runtime/excerpt.h"

#include <stb/stb_ds.h>
#include <stdarg.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 512 };

typedef struct warning {
    uint32_t offset;
    uint32_t order; /* keeps the sort stable */
    const char *text;
} warning;

void warn(unit *job, span where, const char *format, ...) {
    if (pas_file_at(whole_source(job), where.start).is_library) {
        return;
    }
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    warning held = {where.start, (uint32_t)arrlenu(job->warnings),
                    arena_format(&job->memory, "%s", text)};
    arrput(job->warnings, held);
}

static int compare_places(const void *left, const void *right) {
    const warning *one = left;
    const warning *other = right;
    if (one->offset != other->offset) {
        return one->offset < other->offset ? -1 : 1;
    }
    return one->order < other->order ? -1 : 1;
}

static void print_warning(pas_source source, warning held) {
    pas_position at = pas_locate(source, held.offset);
    fprintf(stderr, "%s:%u:%u: warning: %s\n", at.path, at.line, at.column, held.text);
    pas_print_excerpt(source, held.offset);
}

void print_warnings(unit *job) {
    size_t count = arrlenu(job->warnings);
    if (count == 0) {
        return;
    }
    qsort(job->warnings, count, sizeof *job->warnings, compare_places);
    int printed = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && job->warnings[i].offset == job->warnings[i - 1].offset) {
            continue;
        }
        if (printed++ == LIMIT_ERRORS) {
            fprintf(stderr, "%s: note: only the first %d warnings are shown\n", job->source->path,
                    LIMIT_ERRORS);
            return;
        }
        print_warning(whole_source(job), job->warnings[i]);
    }
}
