/* Finds the code that provably runs only a few times.
 *
 * The program's body runs once. Within such a routine a step is cold unless it is in a loop, or
 * after a label that a jump can come back to. Another routine is cold if every mention of it is a
 * call from a cold step. That is a topological sort of the call graph (Kahn, 1962): a routine is
 * taken up when its last mention has been accounted for, which a recursive one's never is. */
#include "pascal/ir/cold.h"

#include "pascal/ir/walk.h"

#include <stb/stb_ds.h>

enum {
    /* Unoptimised, a step takes some 10 ns. So many runs of it cost less than optimising it. */
    MOST_COLD_RUNS = 1000,
    /* A routine with fewer cold steps, some 50 statements, compiles quickly as it is. */
    LEAST_WORTH_SPLITTING = 400,
    /* A part is no shorter, so that it saves more than its call costs, and not much longer, since
     * an unoptimised frame has a slot for every temporary and must fit in the stack's reserve. */
    SHORTEST_PART = 8,
    USUAL_PART = 400,
    /* Each level of branches surveys all that it holds again, so the deepest are left alone. */
    DEEPEST_BRANCH = 16,
};

typedef struct routine_use {
    const ir_routine *key;
    int mentions_left;
    int runs; /* so far; at most MOST_COLD_RUNS + 1 */
} routine_use;

typedef struct splitter {
    routine_use *uses;  /* an stb_ds table */
    ir_routine **ready; /* an stb_ds array of those found to be cold */

    /* Of the routine in hand. */
    int runs;
    struct {
        int key;
        bool value;
    } * looping_labels; /* an stb_ds table of the labels seen so far: whether a goto comes back */
    bool may_repeat;    /* the walk has passed one that does */
    int *last_uses;     /* of each slot, as the number of a step in the list in hand */
    int step_number;
    int depth; /* of the branches around that list */
    ir_run *found;
    int steps_found;
} splitter;

static routine_use *use_of(splitter *s, const ir_routine *routine) {
    if (hmgeti(s->uses, routine) < 0) {
        hmputs(s->uses, (routine_use){.key = routine});
    }
    return hmgetp(s->uses, routine);
}

static void count_mention(void *context, ir_value *value) {
    if (value->kind == IR_CODE) {
        use_of(context, value->routine)->mentions_left++;
    }
}

static void count_constant_mentions(splitter *s, const ir_constant *constant) {
    if (constant != NULL && constant->kind == IR_CONSTANT_CODE) {
        use_of(s, constant->routine)->mentions_left++;
    }
    FOR_EACH(each,
             constant != NULL && constant->kind == IR_CONSTANT_LIST ? constant->first : NULL) {
        count_constant_mentions(s, each);
    }
}

static void account_for_call(splitter *s, const ir_routine *callee) {
    routine_use *use = use_of(s, callee);
    use->runs = use->runs + s->runs > MOST_COLD_RUNS ? MOST_COLD_RUNS + 1 : use->runs + s->runs;
    if (--use->mentions_left == 0 && use->runs <= MOST_COLD_RUNS) {
        arrput(s->ready, (ir_routine *)callee);
    }
}

/* A landing comes before its labels, but is reached from anywhere after them. */
static void note_landing_goto(void *context, ir_step *step) {
    splitter *s = context;
    if (step->kind == IR_GOTO) {
        hmput(s->looping_labels, step->label, true);
    }
}

static void find_looping_label(void *context, ir_step *step) {
    splitter *s = context;
    bool is_seen = (step->kind == IR_LABEL || step->kind == IR_GOTO) &&
                   hmgeti(s->looping_labels, step->label) >= 0;
    if (step->kind == IR_LANDING) {
        ir_walk_steps(&(ir_visitor){note_landing_goto, NULL, s}, step->body);
    } else if (step->kind == IR_LABEL ? !is_seen : is_seen) {
        hmput(s->looping_labels, step->label, is_seen);
    }
}

/* What one step of a list holds. */
typedef struct step_survey {
    splitter *s;
    ir_step *step;
    int size;
    bool must_stay; /* it holds a loop or a jump, or may run often */
} step_survey;

static bool is_return_point(splitter *s, const ir_step *step) {
    return step->kind == IR_LABEL ? hmget(s->looping_labels, step->label)
                                  : step->kind == IR_SERVE && step->service == SERVICE_set_jump;
}

static void survey_step(void *context, ir_step *step) {
    step_survey *survey = context;
    bool is_plain = step->kind <= IR_IF || step->kind == IR_SWITCH;
    survey->size++;
    survey->must_stay |= !is_plain || is_return_point(survey->s, step);
}

static void survey_value(void *context, ir_value *value) {
    const step_survey *survey = context;
    if (value->kind == IR_SLOT && value->slot->kind == IR_TEMPORARY) {
        survey->s->last_uses[value->slot->number] = survey->s->step_number;
    }
}

static void note_cold_call(void *context, ir_step *step) {
    if (step->kind == IR_CALL && step->value->kind == IR_CODE) {
        account_for_call(context, step->value->routine);
    }
}

static void note_return_point(void *context, ir_step *step) {
    splitter *s = context;
    s->may_repeat |= is_return_point(s, step);
}

/* A step stays too if its result is used at or after one that does. */
static void keep_definitions(const splitter *s, step_survey *steps) {
    int next_staying = (int)arrlen(steps);
    for (int i = next_staying - 1; i >= 0; i--) {
        const ir_slot *result = steps[i].step->result;
        int last_use = result != NULL ? s->last_uses[result->number] : i;
        steps[i].must_stay |= last_use >= next_staying || last_use - i > USUAL_PART;
        next_staying = steps[i].must_stay ? i : next_staying;
    }
}

/* Returns how many steps from `first` on make one part: it ends where no temporary is live. */
static int take_part(splitter *s, const step_survey *steps, int first, int *size) {
    int end = first;
    for (int live_until = first;
         end < arrlen(steps) && !steps[end].must_stay && (*size < USUAL_PART || end <= live_until);
         end++) {
        const ir_slot *result = steps[end].step->result;
        if (result != NULL && s->last_uses[result->number] > live_until) {
            live_until = s->last_uses[result->number];
        }
        *size += steps[end].size;
    }
    return end - first;
}

static void find_parts(splitter *s, ir_step **list);

/* A branch that holds a loop may hold cold code beside it. */
static void look_inside(splitter *s, ir_step *step) {
    if ((step->kind == IR_IF || step->kind == IR_SWITCH) && s->depth < DEEPEST_BRANCH) {
        s->depth++;
        find_parts(s, &step->body);
        FOR_EACH(arm, step->arms) {
            find_parts(s, &arm->body);
        }
        find_parts(s, &step->otherwise);
        s->depth--;
        return;
    }
    if (step->kind == IR_CALL) {
        note_cold_call(s, step);
    }
    ir_walk_step(&(ir_visitor){note_return_point, NULL, s}, step);
}

static step_survey *survey_list(splitter *s, ir_step *first) {
    step_survey *steps = NULL;
    FOR_EACH(each, first) {
        step_survey survey = {.s = s, .step = each};
        s->step_number = (int)arrlen(steps);
        if (each->result != NULL) {
            s->last_uses[each->result->number] = s->step_number;
        }
        ir_walk_step(&(ir_visitor){survey_step, survey_value, &survey}, each);
        /* One large branch is split like any other list. */
        survey.must_stay |= survey.size > USUAL_PART;
        arrput(steps, survey);
    }
    keep_definitions(s, steps);
    return steps;
}

static void find_parts(splitter *s, ir_step **list) {
    step_survey *steps = survey_list(s, s->may_repeat ? NULL : *list);
    for (int i = 0; i < arrlen(steps) && !s->may_repeat;) {
        int size = 0;
        int count = take_part(s, steps, i, &size);
        if (size >= SHORTEST_PART) {
            arrput(s->found, ((ir_run){i == 0 ? list : &steps[i - 1].step->next, count}));
            s->steps_found += size;
        }
        if (count == 0) {
            look_inside(s, steps[i++].step);
        }
        for (; count > 0; count--) {
            ir_walk_step(&(ir_visitor){note_cold_call, NULL, s}, steps[i++].step);
        }
    }
    arrfree(steps);
}

static void split_routine(splitter *s, ir_program *program, ir_routine *routine) {
    int slots = routine->slots.last != NULL ? routine->slots.last->number + 1 : 0;
    s->last_uses = arena_allocate(program->memory, (size_t)slots * sizeof *s->last_uses);
    s->runs = use_of(s, routine)->runs;
    s->may_repeat = false;
    s->steps_found = 0;
    ir_walk_steps(&(ir_visitor){find_looping_label, NULL, s}, routine->steps);
    find_parts(s, &routine->steps);
    if (s->steps_found >= LEAST_WORTH_SPLITTING) {
        ir_outline(program, routine, s->found);
    }
    hmfree(s->looping_labels);
    arrfree(s->found);
}

void ir_split_cold_code(ir_program *program) {
    splitter s = {0};
    FOR_EACH(each, program->routines) {
        ir_walk_steps(&(ir_visitor){NULL, count_mention, &s}, each->steps);
    }
    FOR_EACH(each, program->statics.first) {
        count_constant_mentions(&s, each->constant);
    }
    use_of(&s, program->body)->runs = 1;
    arrput(s.ready, program->body);
    while (arrlen(s.ready) > 0) {
        split_routine(&s, program, arrpop(s.ready));
    }
    arrfree(s.ready);
    hmfree(s.uses);
}
