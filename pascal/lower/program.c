/* Lowers each routine, and decides which calls check the stack. */
#include "pascal/lower/lowering.h"

enum { UNROLLED_STATEMENTS = 12 };

/* A call checks the stack only if it can repeat without bound or takes much at once. */
static void add_stack_check(compilation *job, const routine *caller, step *call) {
    routine_plan *planned = plan_of(job, caller);
    bool is_large = call->callee != NULL && plan_of(job, call->callee)->is_large;
    bool recurses = job->plan->effects[call->node].cycle == planned->effects.cycle;
    call->checks_stack = job->options->checks && (is_large || recurses);
    planned->is_unrolled |= !caller->is_passed && call->callee == caller &&
                            caller->body->statements <= UNROLLED_STATEMENTS;
}

bool lower_program(compilation *job) {
    lowered_program *made = job->lowered = NEW(&job->memory, lowered_program);
    made->routines =
        arena_allocate(&job->memory, (size_t)job->program->routine_count * sizeof *made->routines);
    made->next_site = &made->sites;
    FOR_EACH(each, job->program->routines) {
        lower_routine(job, each);
        remove_barriers(job, made->routines[each->number].steps);
        plan_frame(job, each);
    }
    FOR_EACH(each, made->calls) {
        add_stack_check(job, each->caller, each->step);
    }
    settle_debug_names(job);
    return finish_plan(job);
}
