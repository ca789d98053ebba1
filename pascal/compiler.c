/* Source in, C out. */
#include "pascal/compiler.h"

#include "pascal/base/encoding.h"
#include "pascal/check/dump.h"
#include "pascal/emit/emit.h"
#include "pascal/ir/bulky_services.h"
#include "pascal/ir/inlining.h"
#include "pascal/ir/loop_guards.h"
#include "pascal/ir/partitions.h"
#include "pascal/ir/parts.h"
#include "pascal/ir/pointer_checks.h"
#include "pascal/ir/silent_calls.h"
#include "pascal/ir/walk.h"
#include "pascal/lower/export/export.h"
#include "pascal/passes.h"

#include <stb/stb_ds.h>
#include <string.h>

_Static_assert((int)IR_MOST_PARTITIONS == (int)PASCAL_MOST_PARTITIONS,
               "the caller has room for each");

typedef struct translation {
    FILE *out;
    pascal_outcome *outcome;
} translation;

static void cheapen_pointer_checks(ir_program *program) {
    ir_find_endings(program);
    ir_merge_pointer_checks(program);
    if (program->runtime.has_extents) {
        ir_keep_extents_in_loops(program);
    }
}

static void write_program(compilation *job, void *context) {
    const translation *made = context;
    pascal_outcome *outcome = made->outcome;
    if (job->options->output == EMIT_TREE) {
        dump_tree(job, made->out);
        return;
    }
    ir_program *program = export_program(job);
    /* A debugger and the viewer know a routine's variables and code by the routine itself. */
    bool may_change = !job->options->debug && !job->options->instruments;
    if (may_change && job->options->checks) {
        ir_find_addressed_slots(program);
        ir_guard_loops(program);
    }
    if (may_change && job->options->checks && !program->runtime.is_collected) {
        cheapen_pointer_checks(program);
    }
    if (job->options->verifies && !ir_verify(program, stderr)) {
        job->errors++;
        return;
    }
    if (may_change) {
        ir_silence_calls(program);
        ir_split_cold_code(program);
        ir_call_bulky_services(program);
        ir_split_long_code(program);
        ir_advise_inlining(program);
    }
    if (!job->options->instruments) {
        ir_partition(program);
    }
    outcome->partition_count = program->partition_count;
    (job->options->output == EMIT_IR ? ir_dump : emit_program)(program, made->out);
    outcome->has_warnings = has_lasting_warnings(job);
    outcome->has_looked_for_files = job->has_looked_for_files;
    for (size_t i = 0; job->options->shows_source && i < arrlenu(job->encodings); i++) {
        struct encoding_name file = {0};
        stpcpy(file.name, encoding_at(job, job->encodings[i].text.start));
        arrput(outcome->encodings, file);
    }
}

bool pascal_compile(const pascal_source *source, const pascal_options *options, FILE *out,
                    pascal_outcome *outcome) {
    *outcome = (pascal_outcome){0};
    return pascal_plan(source, options, write_program, &(translation){out, outcome});
}
