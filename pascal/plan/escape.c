/* Where each routine's records lie, and which of them a closure or a task makes last. */
#include "pascal/plan/planner.h"

/* Naming a routine needs its access link, and all that it needs from there. A starter only hands on
 * the link that it was given. */
static bool take_in(routine *user, const routine *used) {
    routine before = *user;
    if (user->kind != ROUTINE_STARTER) {
        note_reach(user, used->parent);
    }
    if (used->reach < used->depth && used->reach < user->reach) {
        user->reach = used->reach;
    }
    note_borrowing(user, used->borrows);
    return user->reach != before.reach || user->borrows.depth != before.borrows.depth;
}

static void follow_uses(const program *whole) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < whole->call_count; i++) {
            const call_fact *use = &whole->calls[i];
            if (use->callee != NULL && use->callee->routine != NULL) {
                has_changed |= take_in(use->within, use->callee->routine);
            }
        }
    }
}

static const char *name_of(compilation *job, const routine *outliving) {
    bool is_starter = outliving->kind == ROUTINE_STARTER;
    return spelling(
        job, (is_starter ? outliving->expression->symbol : outliving->symbol)->identifier.where);
}

static void refuse_borrowing(compilation *job, const routine *outliving) {
    borrowing use = outliving->borrows;
    const char *role = outliving->kind == ROUTINE_STARTER ? "a task" : "a closure";
    if (use.parameter == NULL) {
        report(job, use.where,
               "'%s' is used as %s, so it cannot leave by goto, even through a call",
               name_of(job, outliving), role);
        return;
    }
    report(job, use.where,
           "'%s' is used as %s, so it cannot use '%s', even through a call: that parameter ends "
           "when its routine returns",
           name_of(job, outliving), role, spelling(job, use.parameter->identifier.where));
}

static void make_lasting(compilation *job, const routine *outliving) {
    pascal_frames frames = job->options->frames;
    bool is_static = frames == FRAMES_STATIC || frames == FRAMES_SEQUENTIAL;
    if (is_static && (outliving->kind == ROUTINE_STARTER || outliving->reach < outliving->depth)) {
        report(job, outliving->symbol->identifier.where,
               "static frames give each routine one record, but '%s' %s", name_of(job, outliving),
               outliving->kind == ROUTINE_STARTER ? "is a task, which needs records of its own"
                                                  : "is a closure, which keeps one after its call");
    }
    for (const routine *outer = outliving->parent; outer->depth >= outliving->reach;
         outer = outer->parent) {
        outer->plan->record_home = RECORD_LASTING;
    }
}

void plan_escapes(compilation *job) {
    static const record_home homes[] = {[FRAMES_NATIVE] = RECORD_NONE,
                                        [FRAMES_STACK] = RECORD_STACK,
                                        [FRAMES_STATIC] = RECORD_STATIC,
                                        [FRAMES_SEQUENTIAL] = RECORD_STATIC,
                                        [FRAMES_HEAP] = RECORD_HEAP};
    const program *whole = job->program;
    FOR_EACH(each, whole->routines->next) {
        each->plan->record_home = homes[job->options->frames];
        if (each->has_inner && each->plan->record_home == RECORD_NONE) {
            each->plan->record_home = RECORD_NATIVE;
        }
    }
    if (whole->has_closures || whole->has_tasks || job->options->uses_display) {
        follow_uses(whole);
    }
    FOR_EACH(each, whole->routines) {
        if (each->outlives && each->borrows.depth != 0) {
            refuse_borrowing(job, each);
        } else if (each->outlives) {
            make_lasting(job, each);
        }
    }
}
