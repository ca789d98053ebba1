/* The order of the plan's decisions. Each needs the ones before it: the heap says whether anything
 * collects, escapes say where records lie, and effects say which variables need roots or copies. */
#include "pascal/plan/planner.h"

#include "pascal/plan/survey.h"
#include "pascal/runtime/control/jump.h"
#include "pascal/runtime/control/strict.h"
#include "pascal/runtime/heap/collected.h"
#include "pascal/runtime/heap/heap.h"
#include "pascal/runtime/values/text.h"

#include <string.h>

/* Headroom below the stack's limit for the run time and the C library, a fault's report included.
 */
enum { RUNTIME_RESERVE_BYTES = 256 << 10 };

/* The reserve below the stack's limit holds one frame of every routine that is called with
 * no check. */
static void plan_stack(compilation *job) {
    job->plan->stack_reserve = RUNTIME_RESERVE_BYTES;
    FOR_EACH(each, job->program->routines) {
        if (!plan_of(job, each)->is_large || each->is_passed || each->parent == NULL) {
            job->plan->stack_reserve += 2 * plan_of(job, each)->frame_bytes;
        }
    }
}

/* Closures and tasks are never disposed, so a program that has any gets a collector by default. */
static void choose_heap(compilation *job) {
    const pascal_options *options = job->options;
    const program *whole = job->program;
    plan *made = job->plan;
    strata_gc_collector collector = STRATA_GC_GENERATIONAL;
    made->heap = options->heap;
    if (made->heap == NULL) {
        made->heap =
            whole->has_closures || whole->has_tasks ? strata_gc_collector_name(collector) : "pages";
    }
    made->is_collected = strata_gc_collector_named(made->heap, &collector);
    if (made->is_collected && made->may_pun && whole->first_pun != NULL) {
        report(
            job, whole->first_pun->identifier.where,
            "this variant lays a pointer over other data, but closures and tasks need a collector, "
            "which must tell the two apart; give the variant part a tag field, or choose a --heap");
    }
    if (options->stress && options->heap == NULL && !made->is_collected) {
        warn_briefly(job, (span){0, 0}, false, IDLE_STRESS_ADVICE);
    }
    made->is_counted = made->is_collected && collector == STRATA_GC_REFCOUNT;
    made->is_generational = made->is_collected && collector == STRATA_GC_GENERATIONAL;
    made->has_tags = options->checks || whole->has_weak || whole->has_unique ||
                     (made->is_collected && made->has_extents);
    made->is_watched = options->stats || options->leaks || made->counts_objects ||
                       (!made->is_collected && (options->trace || options->instruments ||
                                                strcmp(made->heap, "pages") != 0));
}

#define RUNTIME_TYPE(job, name) runtime_type(job, #name, sizeof(name) / sizeof(void *))

static void start_plan(compilation *job) {
    const pascal_options *options = job->options;
    plan *made = job->plan;
    made->has_chain = options->checks || options->stats || options->frames != FRAMES_NATIVE ||
                      job->program->has_tasks || options->instruments;
    made->has_control_stack = options->frames == FRAMES_STACK;
    made->address_type = RUNTIME_TYPE(job, void *);
    made->cleanup_type = RUNTIME_TYPE(job, strata_cleanup);
    made->array_cleanup_type = RUNTIME_TYPE(job, pas_array_cleanup);
    made->header_type = RUNTIME_TYPE(job, strata_frame);
    made->landing_type = RUNTIME_TYPE(job, pas_landing);
    made->roots_type = RUNTIME_TYPE(job, strata_gc_frame);
    made->text_type = RUNTIME_TYPE(job, pas_text);
    made->tag_type = RUNTIME_TYPE(job, uintptr_t);
    made->variable_type = RUNTIME_TYPE(job, pas_variable);
    made->loan_type = RUNTIME_TYPE(job, pas_loan);
    made->jump_point_type = RUNTIME_TYPE(job, pas_jump_point);
    made->variant_hold_type = RUNTIME_TYPE(job, pas_variant_hold);
    made->selector_type = integer_subrange(job, (range){INT32_MIN, INT32_MAX}, (span){0, 0});
    made->counts_objects = job->program->counts_objects;
    made->untyped = job->program->untyped;
    FOR_EACH(each, job->program->routines) {
        made->has_thunks |= each->kind == ROUTINE_THUNK;
        if (options->uses_display && options->record.count == 0 &&
            each->depth > made->display_depth) {
            made->display_depth = each->depth;
        }
    }
}

bool plan_program(compilation *job) {
    start_plan(job);
    survey_program(job);
    choose_heap(job);

    plan_escapes(job);
    plan_effects(job);
    FOR_EACH(each, job->program->routines) {
        plan_variables(job, each);
    }
    if (job->errors > 0) {
        return false;
    }
    plan_extents(job);
    plan_local_objects(job);
    return true;
}

bool finish_plan(compilation *job) {
    plan_owned_objects(job);
    plan_views(job);
    plan_units(job);
    if (job->errors == 0) {
        plan_static_records(job);
    }
    plan_stack(job);
    return job->errors == 0;
}
