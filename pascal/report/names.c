/* The names, types and lines of a Pascal program, as its author wrote them. */
#include "pascal/report/reporter.h"

#include <string.h>
#include <strings.h>

uint64_t line_of(const pascal_study *study, span where) {
    const char *path = NULL;
    return line_in_file(study->job, where.start, &path);
}

const char *source_of(const pascal_study *study, span where) {
    const char *path = NULL;
    unsigned line = line_in_file(study->job, where.start, &path);
    return pool_format(study->report->pool, "%s:%u", path, line);
}

/* A name that the compiler made is not what stands at its place. */
const char *written_name(const pascal_study *study, const identifier *id) {
    const char *folded = id->name->text;
    const char *written = study->job->source->text + id->where.start;
    size_t length = id->where.end - id->where.start;
    bool is_written = strlen(folded) == length && strncasecmp(folded, written, length) == 0;
    return is_written ? pool_copy_part(study->report->pool, written, length)
                      : pool_copy(study->report->pool, folded);
}

const char *written_type(const pascal_study *study, const type *of) {
    if (of->kind == TYPE_RUNTIME) {
        return "";
    }
    if (of->kind == TYPE_ROUTINE) {
        return of->element != NULL ? "function" : "procedure";
    }
    if (of->name == NULL && of->kind == TYPE_RECORD) {
        return "record";
    }
    if (of->name == NULL && of->where.end != 0 && is_string(of)) {
        return pool_copy(study->report->pool, spelling(study->job, of->where));
    }
    return pool_copy(study->report->pool, describe_type(study->job, of));
}
