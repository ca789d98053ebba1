/* Escape analysis: which activation records must outlive their calls.
 *
 * A closure or a task may run after the routine around it has returned, and still use that
 * routine's variables: the upward funarg problem. Such records cannot be on a stack.
 *
 * A routine's `reach` is the depth of the outermost record that it uses. check/ gives the reach of
 * its own text, and follow_uses adds that of all that it calls, up to a fixed point. Then, for each
 * closure or task, the records from its parent's out to its reach move to the heap, and no others.
 *
 * A var parameter or a label cannot be kept alive like that, since it belongs to a caller. To use
 * one is to borrow it, and a closure that borrows is refused. */
#include "pascal/plan/planner.h"

/* Naming a routine needs its access link, and all that it needs from there. A starter only hands on
 * the link that it was given. */
static bool take_in(const compilation *job, const routine *user, const routine *used) {
    routine_plan *own = plan_of(job, user);
    const routine_plan *other = plan_of(job, used);
    int reach_before = own->reach;
    int borrowed_before = own->borrows.depth;
    if (user->kind != ROUTINE_STARTER) {
        own->reach = reach_with(own->reach, used->parent);
    }
    if (other->reach < used->depth && other->reach < own->reach) {
        own->reach = other->reach;
    }
    own->borrows = outermost_borrowing(user, own->borrows, other->borrows);
    return own->reach != reach_before || own->borrows.depth != borrowed_before;
}

/* Reaches only fall and are at least 1, so this ends. */
static void follow_uses(const compilation *job) {
    const program *whole = job->program;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < whole->call_count; i++) {
            const call_fact *use = &whole->calls[i];
            if (use->callee != NULL && use->callee->routine != NULL) {
                has_changed |= take_in(job, use->within, use->callee->routine);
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
    borrowing use = plan_of(job, outliving)->borrows;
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
    int reach = plan_of(job, outliving)->reach;
    bool is_static = frames == FRAMES_STATIC || frames == FRAMES_SEQUENTIAL;
    if (is_static && (outliving->kind == ROUTINE_STARTER || reach < outliving->depth)) {
        report(job, outliving->symbol->identifier.where,
               "static frames give each routine one record, but '%s' %s", name_of(job, outliving),
               outliving->kind == ROUTINE_STARTER ? "is a task, which needs records of its own"
                                                  : "is a closure, which keeps one after its call");
    }
    for (const routine *outer = outliving->parent; outer != NULL && outer->depth >= reach;
         outer = outer->parent) {
        plan_of(job, outer)->record_home = RECORD_LASTING;
    }
}

/* The display needs the reaches too: see adopt_display. */
void plan_escapes(compilation *job) {
    static const record_home homes[] = {[FRAMES_NATIVE] = RECORD_NONE,
                                        [FRAMES_STACK] = RECORD_STACK,
                                        [FRAMES_STATIC] = RECORD_STATIC,
                                        [FRAMES_SEQUENTIAL] = RECORD_STATIC,
                                        [FRAMES_HEAP] = RECORD_HEAP};
    const program *whole = job->program;
    FOR_EACH(each, whole->routines) {
        routine_plan *planned = plan_of(job, each);
        planned->reach = each->reach;
        planned->borrows = each->borrows;
        if (each->parent != NULL) {
            record_home usual = homes[job->options->frames];
            planned->record_home = usual == RECORD_NONE && each->has_inner ? RECORD_NATIVE : usual;
        }
    }
    if (whole->has_closures || whole->has_tasks || job->options->uses_display) {
        follow_uses(job);
    }
    FOR_EACH(each, whole->routines) {
        if (each->outlives && plan_of(job, each)->borrows.depth != 0) {
            refuse_borrowing(job, each);
        } else if (each->outlives) {
            make_lasting(job, each);
        }
    }
}
