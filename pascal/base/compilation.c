#include "pascal/base/compilation.h"

#include "pascal/base/limits.h"
#include "pascal/runtime/control/excerpt.h"

#include <stb/stb_ds.h>
#include <stdarg.h>

pas_source whole_source(const compilation *job) {
    return (pas_source){job->source->path, job->source->text, job->source->length, job->files,
                        (uint32_t)arrlenu(job->files)};
}

void report(compilation *job, span where, const char *format, ...) {
    if (job->errors > 0 && where.start == job->last_error) {
        return;
    }
    job->last_error = where.start;
    bool is_first = job->errors++ == 0 || where.start < job->first_error.start;
    job->first_error = is_first ? where : job->first_error;
    va_list arguments;
    if (job->messages == NULL) {
        if (is_first) {
            va_start(arguments, format);
            vsnprintf(job->first_message, sizeof job->first_message, format, arguments);
            va_end(arguments);
        }
        return;
    }
    if (job->errors == LIMIT_ERRORS + 1) {
        fprintf(stderr, "%s: note: only the first %d errors are shown\n", job->source->path,
                LIMIT_ERRORS);
    }
    if (job->errors > LIMIT_ERRORS) {
        return;
    }
    va_start(arguments, format);
    pas_print_error(whole_source(job), where.start, format, arguments);
    va_end(arguments);
}

const char *spelling(compilation *job, span where) {
    char *text = arena_allocate(&job->memory, PAS_QUOTE_BYTES);
    return pas_quote(whole_source(job), where.start, where.end, text);
}

unsigned line_number(const compilation *job, span where) {
    return job->errors > LIMIT_ERRORS ? 0 : pas_locate(whole_source(job), where.start).line;
}
