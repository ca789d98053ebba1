#include "pascal/ir/weight.h"

#include "pascal/ir/walk.h"

/* Beside the step itself. A check is a branch, and a call with several arguments. */
enum { FUNCTION_WEIGHT = 1, SERVICE_WEIGHT = 2 };
/* How many times quicker such a routine is to compile. */
enum { LIGHT_SAVING = 2, COLD_SAVING = 4 };
/* Some twenty statements. */
enum { SHORT_LOOP = 200 };

/* What the longer inline functions of the run time add to that. Each does enough work that a call
 * of it would cost little. */
static const uint8_t expansions[SERVICE_COUNT] = {
    [SERVICE_new] = 24,         [SERVICE_dispose] = 24,      [SERVICE_hold] = 6,
    [SERVICE_let_go] = 4,       [SERVICE_put_short] = 8,     [SERVICE_put_long] = 6,
    [SERVICE_end_long] = 3,     [SERVICE_extend] = 6,        [SERVICE_retain] = 3,
    [SERVICE_release] = 2,      [SERVICE_slice] = 4,         [SERVICE_array_text] = 3,
    [SERVICE_texts_differ] = 8, [SERVICE_compare_texts] = 6, [SERVICE_write_char] = 6,
    [SERVICE_give_char] = 10,   [SERVICE_read_char] = 8,     [SERVICE_take_char] = 10,
    [SERVICE_text_eof] = 5,     [SERVICE_eoln] = 5,          [SERVICE_text_buffer] = 6,
    [SERVICE_text_ends] = 8,    [SERVICE_line_ends] = 8,     [SERVICE_set_move] = 4,
    [SERVICE_set_union] = 6,    [SERVICE_set_common] = 6,    [SERVICE_set_without] = 6,
    [SERVICE_set_within] = 6,   [SERVICE_move] = 8,          [SERVICE_fill_bytes] = 4,
    [SERVICE_bytes_left] = 16,
};

bool ir_is_bulky(ir_service service) {
    return expansions[service] != 0;
}

static void add_step(void *context, ir_step *step) {
    int *weight = context;
    *weight += 1;
    if (step->kind == IR_SERVE) {
        *weight += SERVICE_WEIGHT + (step->is_out_of_line ? 0 : expansions[step->service]);
    }
}

static void add_value(void *context, ir_value *value) {
    int *weight = context;
    if (value->kind == IR_FUNCTION) {
        *weight += FUNCTION_WEIGHT + (value->is_out_of_line ? 0 : expansions[value->service]);
    }
}

int ir_weigh_step(ir_step *step) {
    int weight = 0;
    ir_walk_step(&(ir_visitor){add_step, add_value, &weight}, step);
    return weight;
}

int ir_weigh_steps(ir_step *first) {
    int weight = 0;
    ir_walk_steps(&(ir_visitor){add_step, add_value, &weight}, first);
    return weight;
}

bool ir_is_short_loop(ir_step *step) {
    return step->kind == IR_LOOP && ir_weigh_step(step) <= SHORT_LOOP;
}

int ir_weigh_routine(const ir_routine *routine) {
    int saving = routine->inlining == IR_COLD    ? COLD_SAVING
                 : routine->inlining == IR_LIGHT ? LIGHT_SAVING
                                                 : 1;
    return ir_weigh_steps(routine->steps) / saving;
}
