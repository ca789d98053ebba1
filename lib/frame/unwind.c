/* Stack unwinding, for a non-local goto or an exception. A mark remembers the top of everything
 * that an activation can push. Unwinding to it does what each newer activation's return would
 * have done. */
#include "lib/base/assert.h"
#include "lib/frame/state.h"

#include <string.h>

void strata_mark_set(strata_control *control, strata_mark *mark, strata_frame **display) {
    *mark = (strata_mark){
        .top_sp = control->top_sp,
        .top = control->top,
        .cleanups = control->cleanups,
        .scope = control->scope,
        .roots = control->mutator == NULL ? NULL : strata_gc_top(control->mutator),
    };
    if (control->display != NULL && display != NULL) {
        size_t depth = control->state->options.display_depth;
        mark->display = memcpy(display, control->display + 1, depth * sizeof *display);
    }
}

/* Each entry comes off before it runs, so one that unwinds in its turn does not run twice. */
static void run_cleanups(strata_control *control, const strata_cleanup *last_kept) {
    while (control->cleanups != last_kept) {
        const strata_cleanup *entry = control->cleanups;
        STRATA_REQUIRE(entry != NULL); /* or the mark is stale, or another task's */
        strata_cleanup_pop(control, entry);
        entry->drop(entry->object);
    }
}

static void free_records(strata_control *control, const strata_frame *last_kept) {
    while (control->top_sp != last_kept) {
        const strata_frame *frame = control->top_sp;
        control->top_sp = frame->control;
        if (frame->shape->home == STRATA_FRAME_HEAP) {
            strata_frame_free(control, strata_frame_record(frame));
        }
    }
}

/* Records go last, since clean-ups, scopes and frames of roots may lie in them. */
void strata_unwind(strata_control *control, const strata_mark *mark) {
    run_cleanups(control, mark->cleanups);
    strata_scope_switch(control, mark->scope);
    if (control->mutator != NULL) {
        strata_gc_unwind(control->mutator, mark->roots);
    } else {
        free_records(control, mark->top_sp);
    }
    control->top_sp = mark->top_sp;
    control->top = mark->top;
    if (mark->display != NULL) {
        size_t depth = control->state->options.display_depth;
        memcpy(control->display + 1, mark->display, depth * sizeof *mark->display);
    }
}
