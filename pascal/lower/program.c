/* Lowers each routine, and decides which calls check the stack. */
#include "pascal/lower/lowering.h"

enum { UNROLLED_STATEMENTS = 12 };

/* A call checks the stack only if it can repeat without bound or takes much at once. */
static void add_stack_checks(compilation *job, const routine *caller, step *steps) {
    FOR_EACH(each, steps) {
        if (each->kind == IR_CALL) {
            bool is_large = each->callee != NULL && plan_of(job, each->callee)->is_large;
            bool recurses =
                job->plan->effects[each->node].cycle == plan_of(job, caller)->effects.cycle;
            each->checks_stack = job->options->checks && (is_large || recurses);
            plan_of(job, caller)->is_unrolled |= each->callee == caller && !caller->is_passed &&
                                                 caller->body->statements <= UNROLLED_STATEMENTS;
        }
        add_stack_checks(job, caller, each->body);
        add_stack_checks(job, caller, each->otherwise);
        FOR_EACH(branch, each->arms) {
            add_stack_checks(job, caller, branch->body);
        }
    }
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
    FOR_EACH(each, job->program->routines) {
        add_stack_checks(job, each, made->routines[each->number].steps);
    }
    settle_debug_names(job);
    return finish_plan(job);
}
