/* Source in, C out. */
#include "pascal/compiler.h"

#include "pascal/emit/emit.h"
#include "pascal/passes.h"

static void write_program(unit *job, void *out) {
    emit_program(job, out);
}

bool pascal_compile(const pascal_source *source, const pascal_options *options, FILE *out) {
    return pascal_plan(source, options, write_program, out);
}
