/* Keeps extents in registers through a loop in which none can end.
 *
 * check_reach looks its pointer's tag up in a cache in memory, which any store might have changed.
 * In such a loop each pointer variable has a *window* instead: a local copy of the entry that it
 * last found. An access inside the window costs a subtraction and a comparison, and any other makes
 * the whole check and moves the window. Windows are opened afresh before the loop. */
#include "pascal/ir/pointer_checks.h"

#include "pascal/ir/build.h"
#include "pascal/ir/jumps.h"
#include "pascal/ir/walk.h"

#include <stb/stb_ds.h>

/* The arguments of check_reach. */
enum { POINTER, PLACE, BYTES, WRITES };

enum {
    /* More would not stay in registers, and would make the loop slow to start. */
    MOST_WINDOWS = 8,
    /* Each level of loops surveys all that it holds again, so the deepest are left alone. */
    DEEPEST_LOOP = 16,
};

/* Any check could use any window of its size and direction. They are told apart by the variable
 * that the pointer comes from only so that each seldom moves. */
typedef struct window {
    const ir_slot *source;
    int64_t bytes, writes;
    ir_slot *slot;
} window;

typedef struct window_maker {
    ir_program *program;
    ir_routine *routine;
    ir_type *window_type, *pointer_type, *integer_type;
    ir_jump_count *jumps;
    struct {
        const ir_slot *key, *value;
    } * sources; /* an stb_ds table: the variable that each temporary pointer comes from */
    struct {
        const ir_slot *key;
        bool value;
    } * is_stepped; /* an stb_ds table of the pointers that move along a row of records */
    window windows[MOST_WINDOWS];
    int count;
} window_maker;

static const ir_slot *source_of(window_maker *w, const ir_value *pointer) {
    while (pointer->kind != IR_SLOT) {
        bool has_first = pointer->kind == IR_FUNCTION && pointer->arguments.count > 0;
        if (!has_first && !ir_has_operands(pointer)) {
            return NULL;
        }
        pointer = has_first ? pointer->arguments.items[0] : pointer->left;
    }
    const ir_slot *source = hmget(w->sources, pointer->slot);
    return source != NULL ? source : pointer->slot;
}

/* Null if there are too many. */
static const ir_slot *window_for(window_maker *w, window wanted) {
    for (int i = 0; i < w->count; i++) {
        const window *each = &w->windows[i];
        if (each->source == wanted.source && each->bytes == wanted.bytes &&
            each->writes == wanted.writes) {
            return each->slot;
        }
    }
    if (w->count == MOST_WINDOWS) {
        return NULL;
    }
    wanted.slot = ir_invent_slot(w->program, w->routine, IR_LOCAL, "Window", w->window_type);
    w->windows[w->count++] = wanted;
    return wanted.slot;
}

static void use_window(void *context, ir_step *step) {
    window_maker *w = context;
    ir_program *p = w->program;
    if (step->kind == IR_DEFINE && step->result->type->kind == IR_TYPE_POINTER) {
        const ir_slot *source = step->value->kind == IR_SLOT || step->value->kind == IR_FUNCTION
                                    ? source_of(w, step->value)
                                    : NULL;
        hmput(w->sources, step->result, source);
    }
    ir_value **own = step->arguments.items;
    bool is_in_row = step->kind == IR_SERVE && step->service == SERVICE_check_node &&
                     hmget(w->is_stepped, source_of(w, own[POINTER]));
    if (!is_in_row && (step->kind != IR_SERVE || step->service != SERVICE_check_reach)) {
        return;
    }
    if (own[BYTES]->kind != IR_INTEGER || own[BYTES]->integer <= 0) {
        return;
    }
    const ir_slot *slot = window_for(
        w, (window){source_of(w, own[POINTER]), own[BYTES]->integer, own[WRITES]->integer, NULL});
    if (slot != NULL) {
        w->pointer_type = own[POINTER]->type;
        w->integer_type = own[BYTES]->type;
        step->service = SERVICE_check_window;
        step->arguments = IR_VALUES(p, ir_address(p, ir_slot_place(p, slot)), own[POINTER],
                                    own[PLACE], own[BYTES], own[WRITES]);
    }
}

/* A temporary may not be defined yet, so its window starts from nil. */
static ir_step *opening(const window_maker *w, const window *opened, ir_step *next) {
    ir_program *p = w->program;
    const ir_slot *source = opened->source;
    bool has_pointer =
        source != NULL && source->kind != IR_TEMPORARY && source->type->kind == IR_TYPE_POINTER;
    ir_step *made = NEW(p->memory, ir_step);
    *made = ir_step_at(IR_SERVE, next->location, next);
    made->service = SERVICE_open_window;
    made->arguments =
        IR_VALUES(p, ir_address(p, ir_slot_place(p, opened->slot)),
                  has_pointer ? ir_slot_place(p, source) : ir_integer(p, w->pointer_type, 0),
                  ir_integer(p, w->integer_type, opened->bytes),
                  ir_integer(p, w->integer_type, opened->writes));
    return made;
}

static void note_stepping(void *context, ir_step *step) {
    window_maker *w = context;
    if (step->kind == IR_ASSIGN && step->target->kind == IR_SLOT &&
        step->value->kind == IR_FUNCTION && step->value->service == SERVICE_pointer_plus) {
        hmput(w->is_stepped, step->target->slot, true);
    }
}

static void give_windows(window_maker *w, ir_step **link) {
    w->count = 0;
    ir_walk_step(&(ir_visitor){note_stepping, NULL, w}, *link);
    ir_walk_step(&(ir_visitor){use_window, NULL, w}, *link);
    for (int i = 0; i < w->count; i++) {
        *link = opening(w, &w->windows[i], *link);
    }
}

static void note_ending(void *context, ir_step *step) {
    *(bool *)context |= ir_may_end(step);
}

static bool keeps_extents(window_maker *w, ir_step *loop) {
    bool may_end = false;
    ir_walk_step(&(ir_visitor){note_ending, NULL, &may_end}, loop);
    return !may_end && !ir_is_jumped_into(&w->jumps, loop);
}

static void find_loops(window_maker *w, ir_step **link, int depth) {
    for (ir_step *step = *link; step != NULL && depth < DEEPEST_LOOP;
         link = &step->next, step = *link) {
        if (step->kind == IR_LOOP && keeps_extents(w, step)) {
            give_windows(w, link);
            continue;
        }
        find_loops(w, &step->body, depth + (step->kind == IR_LOOP));
        FOR_EACH(arm, step->arms) {
            find_loops(w, &arm->body, depth);
        }
        find_loops(w, &step->otherwise, depth);
    }
}

void ir_keep_extents_in_loops(ir_program *program) {
    window_maker w = {.program = program,
                      .window_type =
                          ir_runtime_type(program, "pas_extent_window", CLASS_STRUCTURE)};
    FOR_EACH(each, program->routines) {
        w.routine = each;
        w.jumps = ir_count_jumps(each);
        find_loops(&w, &each->steps, 0);
        hmfree(w.jumps);
        hmfree(w.sources);
        hmfree(w.is_stepped);
    }
}
