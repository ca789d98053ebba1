/* The names, types and lines of a Pascal program, as its author wrote them. */
#include "cli/layout/pascal.h"
#include "pascal/runtime/control/excerpt.h"

#include <inttypes.h>
#include <strings.h>

/* The compiler's line_number counts from the top, which is too slow for every name. */
void find_lines(pascal_study *study) {
    const pascal_source *source = study->job->source;
    arrput(study->line_starts, 0);
    for (uint32_t offset = 0; offset < source->length; offset++) {
        if (source->text[offset] == '\n') {
            arrput(study->line_starts, offset + 1);
        }
    }
}

static size_t lines_before(const pascal_study *study, uint32_t offset) {
    size_t low = 0;
    size_t high = arrlenu(study->line_starts);
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(study->line_starts[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

static pas_source_file file_of(const pascal_study *study, span where) {
    return pas_file_at(whole_source(study->job), where.start);
}

uint64_t line_of(const pascal_study *study, span where) {
    return lines_before(study, where.start) - lines_before(study, file_of(study, where).start) + 1;
}

const char *source_of(const pascal_study *study, span where) {
    return pool_format(study->report->pool, "%s:%" PRIu64, file_of(study, where).path,
                       line_of(study, where));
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
