#include "pascal/lower/export/export.h"

#include "pascal/lower/export/exporter.h"

#include <stb/stb_ds.h>

static void choose_runtime(const compilation *job, ir_program *made) {
    const plan *whole = job->plan;
    made->runtime = (ir_runtime){.has_chain = whole->has_chain,
                                 .is_collected = whole->is_collected,
                                 .is_counted = whole->is_counted,
                                 .has_tags = whole->has_tags,
                                 .is_watched = whole->is_watched,
                                 .has_extents = whole->has_extents,
                                 .is_instrumented = job->options->instruments,
                                 .is_turbo = is_turbo(job),
                                 .has_jumps = whole->has_nonlocal_goto,
                                 .stack_reserve = whole->stack_reserve};
    made->is_unaligned = made->puns_types =
        (whole->untyped & UNTYPED_ACCESS) != 0 || job->program->has_absolute;
    made->puns_all = made->puns_types && (job->options->trace || job->options->instruments);
    FOR_EACH(each, whole->shapes) {
        made->is_unaligned |= each->is_irregular;
        made->runtime.has_stored_forms |=
            each->type->is_bitpacked || each->type->real_bytes > sizeof(double);
    }
}

static void export_debug_names(const compilation *job, ir_program *made) {
    size_t count = 0;
    FOR_EACH(each, job->lowered->debug_names) {
        count++;
    }
    made->debug_names = arena_allocate(made->memory, count * sizeof *made->debug_names);
    FOR_EACH(each, job->lowered->debug_names) {
        made->debug_names[made->debug_name_count++] = each->text;
    }
}

/* The program's own body comes last, as it does in the source. */
static void export_routines(exporter *x) {
    const routine *routines = x->job->program->routines;
    FOR_EACH(each, routines) {
        declare_routine(x, each);
    }
    FOR_EACH(each, routines) {
        describe_routine(x, each);
    }
    FOR_EACH(each, routines->next) {
        define_routine(x, each);
    }
    define_routine(x, routines);
    x->ir->body = x->routines[routines->number].routine;
}

ir_program *export_program(compilation *job) {
    arena *memory = &job->memory;
    const program *whole = job->program;
    exporter x = {.job = job, .plan = job->plan, .ir = ir_new_program(memory)};
    x.types = arena_allocate(memory, ((size_t)job->type_count + 1) * sizeof *x.types);
    x.routines = arena_allocate(memory, (size_t)whole->routine_count * sizeof *x.routines);
    x.ir->source_path = job->source->path;
    choose_runtime(job, x.ir);

    make_basic_types(&x);
    FOR_EACH(each, job->plan->shapes) {
        if (each->type->kind != TYPE_CONFORMANT) {
            export_type(&x, each->type);
            define_actions(&x, each->type);
            describe_for_heap(&x, each->type);
        }
    }
    export_statics(&x);
    export_routines(&x);
    describe_program(&x);
    export_debug_names(job, x.ir);
    hmfree(x.members);

    return x.ir;
}
