/* From positions in the source to lines, by binary search of the lines' starts. */
#include "pascal/base/compilation.h"
#include "pascal/runtime/control/excerpt.h"

#include <stb/stb_ds.h>
#include <string.h>

static void index_lines(compilation *job) {
    const char *text = job->source->text;
    const char *end = text + job->source->length;
    arrput(job->line_starts, 0);
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))) != NULL;) {
        at++;
        arrput(job->line_starts, (uint32_t)(at - text));
    }
}

unsigned line_in_source(compilation *job, uint32_t position) {
    if (job->line_starts == NULL) {
        index_lines(job);
    }
    /* Most questions are about the last one's line. */
    size_t low = job->last_line_found;
    if (low + 1 < arrlenu(job->line_starts) && job->line_starts[low] <= position &&
        position < job->line_starts[low + 1]) {
        return (unsigned)low + 1;
    }
    low = 0;
    for (size_t count = arrlenu(job->line_starts); count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = job->line_starts[middle] <= position ? middle : low;
    }
    job->last_line_found = low;
    return (unsigned)low + 1;
}

unsigned line_in_file(compilation *job, uint32_t position, const char **path) {
    pas_source_file file = pas_file_at(whole_source(job), position);
    unsigned lines_before = file.start == 0 ? 0 : line_in_source(job, file.start) - 1;
    *path = file.path;
    return line_in_source(job, position) - lines_before;
}
