/* Cuts up a routine that is far longer than those that people write, so that building takes time in
 * proportion to its length. No routine of TeX weighs more than 2,300.
 *
 * A pass through thousands of steps in a row waits for its instructions to be fetched, however they
 * were compiled, so the parts of such a block are optimised only lightly. Loops and the arms of a
 * switch may be where the time goes, and are optimised in full. */
#include "pascal/ir/parts.h"

#include "pascal/ir/build.h"
#include "pascal/ir/walk.h"
#include "pascal/ir/weight.h"

#include <stb/stb_ds.h>

/* Weights: see weight.h. */
enum {
    HEAVIEST_ROUTINE = 6000,
    HEAVIEST_REMAINDER = 9000, /* of a routine, once it is cut */
    HEAVIEST_PIECE = 2500,     /* a loop or a branch that is kept whole */
};

/* In steps. */
enum { LONG_BLOCK = 1500, SHORTEST_PART = 24 };
/* Each level of branches surveys all that it holds again. This many take a fraction of a second. */
enum { MOST_STEPS_SURVEYED = 10000000 };
/* In tests. A shorter chain of `else if` is cut as it stands. */
enum { SHORTEST_CHAIN = 4 };

/* Takes arms from the front of `*arms`, and gives one arm that has all their cases and chooses
 * among them. */
static ir_arm *take_group(ir_program *p, ir_arm **arms, const ir_step *choice) {
    ir_arm *group = NEW(p->memory, ir_arm);
    group->body = NEW(p->memory, ir_step);
    *group->body = ir_step_at(IR_SWITCH, choice->location, NULL);
    group->body->value = ir_slot_place(p, choice->value->slot);
    group->body->arms = *arms;
    ir_arm *last = *arms;
    for (int size = 0; *arms != NULL && size < USUAL_PART; *arms = last->next) {
        last = *arms;
        size += ir_count_steps(last->body);
        FOR_EACH(each, last->cases) {
            ir_case *copy = NEW(p->memory, ir_case);
            *copy = (ir_case){group->cases, each->low, each->high};
            group->cases = copy;
        }
    }
    last->next = NULL;
    return group;
}

/* A switch of many short arms becomes a switch of a few switches, each of which can be a part. Its
 * value is defined first, in the step's own node. */
static void group_arms(ir_program *p, ir_routine *routine, ir_step *step) {
    ir_step *choice = NEW(p->memory, ir_step);
    *choice = *step;
    *step = ir_step_at(IR_DEFINE, choice->location, choice);
    step->value = choice->value;
    step->result = ir_invent_slot(p, routine, IR_TEMPORARY, "Chosen", step->value->type);
    choice->value = ir_slot_place(p, step->result);
    ir_arm *rest = choice->arms;
    for (ir_arm **next = &choice->arms; rest != NULL; next = &(*next)->next) {
        *next = take_group(p, &rest, choice);
    }
}

static ir_step **end_of(ir_step **list) {
    while (*list != NULL) {
        list = &(*list)->next;
    }
    return list;
}

/* The `if` that ends this one's `else`, or null. */
static ir_step *next_test(const ir_step *test) {
    ir_step *last = test->kind == IR_IF ? test->otherwise : NULL;
    while (last != NULL && last->next != NULL) {
        last = last->next;
    }
    return last != NULL && last->kind == IR_IF ? last : NULL;
}

static bool starts_long_chain(ir_step *step) {
    int length = 0;
    for (const ir_step *each = step; each != NULL && length < SHORTEST_CHAIN;
         each = next_test(each)) {
        length++;
    }
    return length == SHORTEST_CHAIN && ir_weigh_step(step) > HEAVIEST_PIECE;
}

static ir_step *new_jump(ir_program *p, ir_step_kind kind, int label, const ir_step *place) {
    ir_step *made = NEW(p->memory, ir_step);
    *made = ir_step_at(kind, place->location, NULL);
    made->label = label;
    return made;
}

/* A chain of `else if` nests too deeply to be cut, and so becomes a list:
 *
 *     if a then begin A; goto End end;  if b then begin B; goto End end;  ...  End: */
static void flatten_chain(ir_program *p, ir_step *test, int label) {
    ir_step *end = new_jump(p, IR_LABEL, label, test);
    end->next = test->next;
    for (ir_step *next = next_test(test); next != NULL; test = next, next = next_test(test)) {
        *end_of(&test->body) = new_jump(p, IR_GOTO, label, test);
        test->next = test->otherwise;
        test->otherwise = NULL;
    }
    test->next = end;
}

typedef struct reshaper {
    ir_program *program;
    ir_routine *routine;
    int last_label;
} reshaper;

static void note_label(void *context, ir_step *step) {
    reshaper *r = context;
    if (step->kind == IR_LABEL && step->label > r->last_label) {
        r->last_label = step->label;
    }
}

static void reshape_choices(reshaper *r, ir_step *first, int levels) {
    for (ir_step *each = first; each != NULL && levels > 0; each = each->next) {
        if (starts_long_chain(each)) {
            flatten_chain(r->program, each, ++r->last_label);
        }
        int weight = 0;
        reshape_choices(r, each->body, levels - 1);
        FOR_EACH(arm, each->arms) {
            reshape_choices(r, arm->body, levels - 1);
            weight += ir_weigh_steps(arm->body);
        }
        reshape_choices(r, each->otherwise, levels - 1);
        if (weight > HEAVIEST_PIECE) {
            group_arms(r->program, r->routine, each);
            each = each->next;
        }
    }
}

static bool is_too_heavy(void *context, const ir_piece *piece) {
    (void)context;
    return ir_weigh_step(piece->step) > HEAVIEST_PIECE;
}

static bool is_long_block(const ir_piece *pieces) {
    int size = 0;
    for (size_t i = 0; i < arrlenu(pieces); i++) {
        size += pieces[i].size <= SHORTEST_PART ? pieces[i].size : 1;
    }
    return size > LONG_BLOCK;
}

static void find_parts(ir_cutter *cutter, ir_step **list, int levels);

static void look_inside(ir_cutter *cutter, ir_step *step, int levels) {
    find_parts(cutter, &step->body, levels);
    FOR_EACH(arm, step->arms) {
        find_parts(cutter, &arm->body, levels);
    }
    find_parts(cutter, &step->otherwise, levels);
}

static void find_parts(ir_cutter *cutter, ir_step **list, int levels) {
    ir_piece *pieces = ir_survey_list(cutter, *list, is_too_heavy, NULL);
    bool is_block = is_long_block(pieces);
    for (int i = 0; i < arrlen(pieces);) {
        ir_piece whole;
        int count = ir_take_part(pieces, i, &whole);
        if (whole.size >= SHORTEST_PART) {
            ir_run run = {i == 0 ? list : &pieces[i - 1].step->next, count,
                          is_block && !whole.has_loop ? IR_LIGHT : IR_NEVER_INLINE};
            arrput(cutter->found, run);
        } else if (count == 0 && levels > 0 && is_too_heavy(NULL, &pieces[i])) {
            look_inside(cutter, pieces[i].step, levels - 1);
        }
        i += count > 0 ? count : 1;
    }
    arrfree(pieces);
}

static void note_step(void *context, ir_step *step) {
    const reshaper *r = context;
    if (step->kind == IR_SERVE && ir_serves_out_of_line(r->routine, step->service)) {
        r->program->is_served_out_of_line[step->service] = true;
    }
}

static void split_routine(ir_program *program, ir_routine *routine) {
    int affordable = MOST_STEPS_SURVEYED / ir_count_steps(routine->steps);
    int levels = affordable > DEEPEST_CUT ? affordable : DEEPEST_CUT;
    reshaper r = {program, routine, 0};
    ir_walk_steps(&(ir_visitor){note_label, NULL, &r}, routine->steps);
    reshape_choices(&r, routine->steps, levels);
    ir_cutter cutter = ir_start_cutting(program, routine);
    find_parts(&cutter, &routine->steps, levels);
    ir_outline(program, routine, cutter.found);
    ir_end_cutting(&cutter);
    /* A web of gotos cannot be cut, and would take a minute to optimise in full. */
    if (ir_weigh_steps(routine->steps) > HEAVIEST_REMAINDER) {
        routine->inlining = IR_LIGHT;
        ir_walk_steps(&(ir_visitor){note_step, NULL, &r}, routine->steps);
    }
}

void ir_split_long_code(ir_program *program) {
    FOR_EACH(each, program->routines) {
        if (!each->is_part && ir_weigh_steps(each->steps) > HEAVIEST_ROUTINE) {
            split_routine(program, each);
        }
    }
}
