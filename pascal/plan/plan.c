/* The order of the plan's decisions. */
#include "pascal/plan/planner.h"

#include "pascal/runtime/jump.h"

/* Room below the stack's limit for the run time and the C library, a fault's report included. */
enum { RUNTIME_RESERVE_BYTES = 256 << 10 };

enum { UNROLLED_STATEMENTS = 12 };

/* A call checks for room only if it can repeat without bound or takes much at once. The reserve
 * below the stack's limit has room for one frame of every other routine. */
static void plan_stack_checks(unit *job, const routine *caller, step *steps) {
    FOR_EACH(each, steps) {
        if (each->kind == STEP_CALL) {
            const routine_plan *callee = callee_plan(job, each->callee);
            caller->plan->is_unrolled |= each->callee == caller && !caller->is_passed &&
                                         caller->body->statements <= UNROLLED_STATEMENTS;
            each->checks_stack = callee->is_large || callee->cycle == caller->plan->cycle;
        }
        plan_stack_checks(job, caller, each->body);
        plan_stack_checks(job, caller, each->otherwise);
        FOR_EACH(branch, each->arms) {
            plan_stack_checks(job, caller, branch->body);
        }
    }
}

static void plan_stack(unit *job) {
    job->plan->stack_reserve = RUNTIME_RESERVE_BYTES;
    FOR_EACH(each, job->program->routines) {
        plan_stack_checks(job, each, each->plan->steps);
        if (!each->plan->is_large || each->is_passed || each->parent == NULL) {
            job->plan->stack_reserve += 2 * each->plan->frame_bytes;
        }
    }
}

static void start_plan(unit *job) {
    plan *made = job->plan = NEW(&job->memory, plan);
    made->next_shape = &made->shapes;
    made->next_site = &made->sites;
    made->cleanup_type = runtime_type(job, "pas_cleanup", sizeof(pas_cleanup));
    made->landing_type = runtime_type(job, "pas_landing", sizeof(pas_landing));
    made->selector_type = new_type(job, TYPE_INTEGER, (span){0, 0});
    made->selector_type->low = INT32_MIN;
    made->selector_type->high = INT32_MAX;
}

bool plan_program(unit *job) {
    start_plan(job);
    FOR_EACH(each, job->program->routines) {
        each->plan = NEW(&job->memory, routine_plan);
        plan_variables(job, each);
    }
    if (job->errors > 0) {
        return false;
    }
    plan_effects(job);
    FOR_EACH(each, job->program->routines) {
        lower_routine(job, each);
        plan_frame(job, each);
    }
    plan_stack(job);
    return job->errors == 0;
}
