/* From positions in the source to files and lines. */
#include "pascal/lower/export/exporter.h"
#include "pascal/runtime/control/excerpt.h"

#include <stb/stb_ds.h>

void index_lines(exporter *x) {
    const pascal_source *source = x->job->source;
    arrput(x->line_starts, 0);
    for (uint32_t at = 0; at < source->length; at++) {
        if (source->text[at] == '\n') {
            arrput(x->line_starts, at + 1);
        }
    }
}

unsigned source_line(const exporter *x, uint32_t position) {
    size_t low = 0;
    for (size_t count = arrlenu(x->line_starts); count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = x->line_starts[middle] <= position ? middle : low;
    }
    return (unsigned)low + 1;
}

ir_location locate(const exporter *x, uint32_t position) {
    pas_source_file file = pas_file_at(whole_source(x->job), position);
    unsigned lines_before = file.start == 0 ? 0 : source_line(x, file.start) - 1;
    return (ir_location){file.path, source_line(x, position) - lines_before};
}
