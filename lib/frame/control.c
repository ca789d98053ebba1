/* Starting and ending a thread's control. */
#include "lib/frame/state.h"
#include "lib/os/memory.h"
#include "lib/os/reserve.h"

#include <strata/malloc.h>
#include <string.h>

enum { DEFAULT_TASK_MACHINE_BYTES = 256 << 10 };

/* A core file takes as much of a control stack as it would of a C program's usual stack. */
enum { DUMPED_STACK_BYTES = 8 << 20 };

/* No machine has more address space, and sums of such sizes cannot overflow. */
static const size_t LARGEST_SIZE = (size_t)1 << 56;

static bool are_possible(const strata_control_options *options) {
    return (options->heap == NULL) == (options->mutator == NULL) &&
           (options->allocate == NULL) == (options->release == NULL) &&
           options->stack_bytes <= LARGEST_SIZE && options->display_depth <= LARGEST_SIZE &&
           options->task_machine_bytes <= LARGEST_SIZE && options->task_stack_bytes <= LARGEST_SIZE;
}

static void fill_in_defaults(strata_control_options *options) {
    if (options->task_machine_bytes == 0) {
        options->task_machine_bytes = DEFAULT_TASK_MACHINE_BYTES;
    }
    if (options->allocate == NULL) {
        options->allocate = strata_malloc;
        options->release = strata_free;
    }
}

/* Records are pushed inline, so all of the stack must be writable from the start. */
static char *map_control_stack(size_t bytes) {
    char *stack = strata_os_map_stacks(bytes);
    if (stack != NULL && bytes > DUMPED_STACK_BYTES) {
        strata_os_omit_from_cores(stack + DUMPED_STACK_BYTES, bytes - DUMPED_STACK_BYTES);
    }
    return stack;
}

static bool allocate_areas(control_state *state) {
    const strata_control_options *options = &state->options;
    if (options->stack_bytes > 0) {
        state->stack = map_control_stack(options->stack_bytes);
    }
    if (options->display_depth > 0) {
        state->display = strata_calloc(options->display_depth + 1, sizeof *state->display);
    }
    if (options->shallow_names > 0) {
        state->newest = strata_calloc(options->shallow_names, sizeof *state->newest);
    }
    return (options->stack_bytes == 0 || state->stack != NULL) &&
           (options->display_depth == 0 || state->display != NULL) &&
           (options->shallow_names == 0 || state->newest != NULL);
}

bool strata_control_start_sized(strata_control *control, const strata_control_options *options,
                                size_t size) {
    control_state *state = strata_calloc(1, sizeof *state);
    *control = (strata_control){.state = state};
    if (state == NULL) {
        return false;
    }
    memcpy(&state->options, options, size < sizeof *options ? size : sizeof *options);
    bool is_possible = are_possible(&state->options);
    fill_in_defaults(&state->options);
    if (!is_possible || !allocate_areas(state) || !strata_closures_start(state) ||
        !strata_tasks_start(state)) {
        strata_control_end(control);
        return false;
    }
    if (state->stack != NULL) {
        control->top = state->stack;
        control->limit = state->stack + state->options.stack_bytes;
    }
    control->display = state->display;
    control->mutator = state->options.mutator;
    return true;
}

void strata_control_end(strata_control *control) {
    control_state *state = control->state;
    if (state == NULL || control->task != NULL) {
        return;
    }
    strata_stack_pool_end(&state->stacks);
    while (state->record_parts != NULL) {
        record_parts *next = state->record_parts->next;
        strata_free(state->record_parts);
        state->record_parts = next;
    }
    if (state->stack != NULL) {
        strata_os_unmap(state->stack, state->options.stack_bytes);
    }
    strata_free(state->display);
    strata_free(state->newest);
    strata_free(state);
    *control = (strata_control){0};
}
