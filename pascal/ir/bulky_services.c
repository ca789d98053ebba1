#include "pascal/ir/bulky_services.h"

#include "pascal/ir/walk.h"
#include "pascal/ir/weight.h"

#include <stb/stb_ds.h>

/* Of one service, inside short loops and again outside them. So many take up to half a second. */
enum { MOST_EXPANDED = 64 };

typedef struct survey {
    /* For each service, outside short loops and inside: an stb_ds array of each use's flag. */
    bool **uses[SERVICE_COUNT][2];
    int steps_left_in_loop; /* of the short loop in hand */
    bool is_in_loop;
} survey;

static void note_use(survey *s, ir_service service, bool *is_out_of_line) {
    if (ir_is_bulky(service)) {
        arrput(s->uses[service][s->is_in_loop], is_out_of_line);
    }
}

static void note_step(void *context, ir_step *step) {
    survey *s = context;
    s->is_in_loop = s->steps_left_in_loop > 0;
    if (s->is_in_loop) {
        s->steps_left_in_loop--;
    } else if (ir_is_short_loop(step)) {
        s->steps_left_in_loop = ir_count_steps(step->body);
    }
    if (step->kind == IR_SERVE) {
        note_use(s, step->service, &step->is_out_of_line);
    }
}

static void note_value(void *context, ir_value *value) {
    if (value->kind == IR_FUNCTION) {
        note_use(context, value->service, &value->is_out_of_line);
    }
}

static void call_if_many(ir_program *program, ir_service service, bool **uses) {
    for (size_t i = 0; arrlen(uses) > MOST_EXPANDED && i < arrlenu(uses); i++) {
        *uses[i] = program->is_served_out_of_line[service] = true;
    }
    arrfree(uses);
}

void ir_call_bulky_services(ir_program *program) {
    survey s = {0};
    FOR_EACH(each, program->routines) {
        if (each->inlining != IR_COLD) {
            ir_walk_steps(&(ir_visitor){note_step, note_value, &s}, each->steps);
        }
    }
    for (ir_service each = 0; each < SERVICE_COUNT; each++) {
        call_if_many(program, each, s.uses[each][false]);
        call_if_many(program, each, s.uses[each][true]);
    }
}
