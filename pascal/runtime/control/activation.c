/* The stacks, and what --stats says of them. */
#include "pascal/runtime/control/activation.h"

#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { TASK_STACK_BYTES = 256 << 10 };

strata_control pas_control;
strata_frame pas_program_frame;
struct pas_counts pas_counts;

static void *held_addresses;

static uint64_t held_bytes(void) {
    return pas_running.stack_bytes +
           pas_running.stack_bytes / 4; /* the rest is for tasks and files */
}

void pas_hold_control_addresses(void) {
    held_addresses = pas_running.program->has_control_stack ? pas_reserve(held_bytes()) : NULL;
}

void pas_start_control(strata_control_options *options) {
    static const strata_frame_shape program_shape = {.name = "program",
                                                     .home = STRATA_FRAME_ELSEWHERE,
                                                     .depth = 1,
                                                     .size = sizeof(strata_frame)};
    const pas_program *program = pas_running.program;
    options->stack_bytes = program->has_control_stack ? pas_running.stack_bytes : 0;
    options->task_stack_bytes = program->has_control_stack ? TASK_STACK_BYTES : 0;
    options->task_machine_bytes = TASK_STACK_BYTES + program->stack_reserve;
    options->display_depth = program->display_depth;
    options->shallow_names = program->shallow_names;
    if (held_addresses != NULL) {
        munmap(held_addresses, held_bytes());
    }
    if (!strata_control_start(&pas_control, options)) {
        pas_fail("cannot reserve a control stack of %s", pas_show_bytes(options->stack_bytes).text);
    }
    strata_frame_enter(&pas_control, &pas_program_frame, &program_shape);
    if (program->display_depth > 0) {
        pas_enter_display(&pas_program_frame, 1);
    }
}

/* A task's chain has one entry before its start, for its first routine to read as its call site. */
pas_activation *pas_chain_start(void) {
    const strata_task *task = pas_control.task;
    return task != NULL ? (pas_activation *)strata_task_stack_end(task) + 1 : pas_running.chain;
}

static uint64_t stack_bytes(void) {
    return pas_control.task != NULL ? TASK_STACK_BYTES : pas_running.stack_bytes;
}

static const char *overflow_advice(void) {
    return pas_control.task != NULL ? "a task's stack is small, so keep its work shallow"
                                    : "check the recursion, or raise --stack-size";
}

void pas_fault_stack(pas_at at, uint64_t frame_bytes) {
    pas_fault(at,
              "stack overflow: this call, %td deep, needs about %s more than the stack's %s; %s",
              at.chain - pas_chain_start() + 1, pas_show_bytes(frame_bytes).text,
              pas_show_bytes(stack_bytes()).text, overflow_advice());
}

void pas_fault_record(pas_at at, uint64_t record_bytes) {
    bool has_caller = at.chain > pas_chain_start();
    pas_fault_stack(has_caller ? (pas_at){at.chain - 1, at.chain[-1].site} : at, record_bytes);
}

int64_t pas_array_bytes(pas_at at, int64_t low, int64_t high, int64_t element_bytes) {
    size_t bytes = (size_t)element_bytes;
    if (!strata_dope_size(&(strata_bounds){low, high}, 1, &bytes) || bytes > INT64_MAX / 2) {
        pas_fault(at, "'%s' cannot have the bounds %s..%s", pas_subject(at).text,
                  pas_show(at, low).text, pas_show(at, high).text);
    }
    return (int64_t)bytes;
}

void *pas_array_on_stack(pas_at at, int64_t bytes) {
    void *array = strata_frame_reserve(&pas_control, pas_whole_words((uint64_t)bytes));
    if (array == NULL) {
        pas_fault(at, "stack overflow: '%s' needs %s, which does not fit in the stack's %s; %s",
                  pas_subject(at).text, pas_show_bytes((uint64_t)bytes).text,
                  pas_show_bytes(stack_bytes()).text, overflow_advice());
    }
    return array;
}

void pas_count_depth(pas_at at) {
    uint64_t depth = (uint64_t)(at.chain - pas_chain_start()) + 1;
    uint64_t unused = (uint64_t)(pas_control.limit - pas_control.top);
    uint64_t used = pas_control.top != NULL && unused < stack_bytes() ? stack_bytes() - unused : 0;
    if (depth > pas_counts.deepest_chain) {
        pas_counts.deepest_chain = depth;
    }
    if (used > pas_counts.deepest_control_stack) {
        pas_counts.deepest_control_stack = used;
    }
}

void pas_report_activations(void) {
    pas_print_statistic("calls", "%" PRIu64, pas_counts.calls);
    pas_print_statistic("deepest stack", "%" PRIu64 " activations", pas_counts.deepest_chain);
    if (pas_running.program->has_control_stack) {
        pas_print_statistic("deepest control stack", "%" PRIu64 " bytes",
                            pas_counts.deepest_control_stack);
    }
    pas_print_statistic("links followed", "%" PRIu64, pas_counts.links);
    pas_print_statistic("thunks evaluated", "%" PRIu64, pas_counts.thunks);
}
