/* Tasks: asymmetric, stackful coroutines (Conway; de Moura and Ierusalimschy). Resuming one saves
 * the registers and switches to its stack, and suspending switches back.
 *
 * All that a task needs only until it finishes is in its FIBER, above its machine stack:
 *
 *   low | machine stack, growing down | fiber | display | high
 *
 * EXCHANGED: a suspended task's fiber holds the task's registers, and a running one's holds its
 *            resumer's. So resuming and suspending are the same exchange.
 * HELD:      a running task is in a root on its resumer's stack. The thread's own stack is always
 *            traced, so the whole chain of resumers stays alive. */
#include "lib/frame/context.h"
#include "lib/frame/sanitizer.h"
#include "lib/frame/state.h"
#include "lib/os/checker.h"

#include <string.h>

enum {
    STACK_ALIGNMENT = 16,
    /* What a task is taken to cost outside the heap. Most touch a page or two of their stacks. */
    RESIDENT_BYTES = 16 << 10,
    COUNTED_TOGETHER = 16,
};

/* The part of a strata_control that each task has for itself. */
typedef struct {
    strata_frame *top_sp;
    char *top;
    char *limit;
    strata_frame **display;
    strata_cleanup *cleanups;
    strata_scope *scope;
    strata_task *task;
} registers;

_Static_assert(sizeof(registers) == offsetof(strata_control, mutator), "all but the last two");

typedef struct {
    registers other; /* EXCHANGED */
    void *context;
    strata_control *control;
    strata_task *task;
    strata_gc_frame holder; /* HELD */
    void *held;

    void (*body)(void *argument);
    void *argument;
    control_state *state;
    stack_slice slice;
    bool is_sanitized;
    unsigned checked_stack; /* a memory checker's number for it */
    sanitizer_stack sanitizer;
    void (*after)(void *self); /* the sanitized switch that is under way */
    strata_frame *display[];
} fiber;

struct strata_task {
    strata_gc_stack roots;
    void *record; /* the slot that keeps its access link's record alive */
    fiber *fiber; /* NULL once it has finished */
    char *stack_end;
    strata_task_state state;
};

/* ---- Switching ---- */

#define EXCHANGE(type, name)                                                                       \
    type name = control->name;                                                                     \
    control->name = other->name;                                                                   \
    other->name = name

static inline void exchange_registers(strata_control *control, registers *other) {
    EXCHANGE(strata_frame *, top_sp);
    EXCHANGE(char *, top);
    EXCHANGE(char *, limit);
    EXCHANGE(strata_frame **, display);
    EXCHANGE(strata_cleanup *, cleanups);
    EXCHANGE(strata_scope *, scope);
    EXCHANGE(strata_task *, task);
    if (STRATA_UNLIKELY(scope != control->scope) && control->state->newest != NULL) {
        strata_scope_rebind(control->state, scope, control->scope);
    }
}

static inline void enter_task(fiber *self) {
    strata_control *control = self->control;
    strata_gc_mutator *mutator = control->mutator;
    self->task->state = STRATA_TASK_RUNNING;
    exchange_registers(control, &self->other);
    if (mutator != NULL) {
        strata_gc_push(mutator, &self->holder, &self->held, 1);
        strata_gc_switch(mutator, self->task);
    }
}

/* Under refcount this may reclaim the task. */
static inline void leave_task(fiber *self, strata_task_state state) {
    strata_control *control = self->control;
    strata_gc_mutator *mutator = control->mutator;
    self->task->state = state;
    exchange_registers(control, &self->other);
    if (mutator != NULL) {
        strata_gc_switch(mutator, control->task);
        strata_gc_pop(mutator, &self->holder);
    }
}

static void release_stacks(fiber *self) {
    if (self->is_sanitized) {
        strata_sanitizer_forget(&self->sanitizer, self->context);
    }
    if (checker_is_present()) {
        strata_checker_forget_stack(self->checked_stack);
    }
    strata_stack_pool_give(&self->state->stacks, self->slice);
}

static void finish_task(fiber *self) {
    strata_task *task = self->task;
    if (self->control->mutator != NULL) {
        strata_gc_store(self->control->mutator, task, &task->record, NULL);
    }
    task->fiber = NULL;
    leave_task(self, STRATA_TASK_FINISHED);
    release_stacks(self);
}

/* These run on the stack that has just been switched to. */

static void after_resume(void *self) {
    enter_task(self);
}

static void after_suspend(void *self) {
    leave_task(self, STRATA_TASK_SUSPENDED);
}

static void after_finish(void *self) {
    finish_task(self);
}

static void after_sanitized_switch(void *argument) {
    fiber *self = argument;
    strata_sanitizer_arrive(&self->sanitizer, self->after == after_resume);
    self->after(self);
}

__attribute__((noinline)) static bool switch_sanitized(fiber *self, void (*after)(void *self)) {
    self->after = after;
    strata_sanitizer_depart(&self->sanitizer, after != after_resume);
    return strata_context_swap(self, &self->context, after_sanitized_switch);
}

static inline bool switch_stacks(fiber *self, void (*after)(void *self)) {
    if (STRATA_UNLIKELY(self->is_sanitized)) {
        return switch_sanitized(self, after);
    }
    return strata_context_swap(self, &self->context, after);
}

bool strata_task_resume(strata_control *control, strata_task *task) {
    if (task->state != STRATA_TASK_SUSPENDED || task->fiber->control != control) {
        return false;
    }
    return switch_stacks(task->fiber, after_resume);
}

bool strata_task_suspend(strata_control *control) {
    if (control->task == NULL) {
        return false;
    }
    return switch_stacks(control->task->fiber, after_suspend);
}

/* ---- Ending ---- */

static void run_task(void *argument) {
    fiber *self = argument;
    self->body(self->argument);
    switch_stacks(self, after_finish);
}

bool strata_task_destroy(strata_control *control, strata_task *task) {
    fiber *self = task->fiber;
    if (task->state == STRATA_TASK_RUNNING || (self != NULL && self->control != control)) {
        return false;
    }
    if (self != NULL) {
        enter_task(self);
        strata_unwind(control, &(strata_mark){0});
        finish_task(self);
    }
    if (control->mutator == NULL) {
        control->state->options.release(task);
    }
    return true;
}

/* A running task comes here only as its heap is destroyed. Its stacks are still in use. */
static void reclaim_task(void *object, void *context) {
    (void)context;
    const strata_task *task = object;
    if (task->state != STRATA_TASK_SUSPENDED || task->fiber == NULL) {
        return;
    }
    for (strata_cleanup *entry = task->fiber->other.cleanups; entry != NULL;
         entry = entry->previous) {
        if (entry->abandon != NULL) {
            entry->abandon(entry->object);
        }
    }
    release_stacks(task->fiber);
}

/* ---- Starting ---- */

static size_t display_bytes(const control_state *state) {
    size_t depth = state->options.display_depth;
    return depth == 0 ? 0 : (depth + 1) * sizeof(strata_frame *);
}

static size_t fiber_bytes(const control_state *state) {
    return (sizeof(fiber) + display_bytes(state) + STACK_ALIGNMENT - 1) & -(size_t)STACK_ALIGNMENT;
}

bool strata_tasks_start(control_state *state) {
    static const strata_gc_description description = {
        .name = "task",
        .layout = {.size = sizeof(strata_task), .slots = STRATA_GC_SLOT(strata_task, record)},
        .flags = STRATA_GC_OWNS_STACK,
        .reclaim = reclaim_task,
    };
    const strata_control_options *options = &state->options;
    strata_stack_pool_start(&state->stacks, options->task_machine_bytes + fiber_bytes(state),
                            options->task_stack_bytes);
    return options->heap == NULL ||
           strata_gc_define(options->heap, &description, &state->task_type);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Counts new tasks' stacks toward the next collection. The heap does not know that the stacks of
 * live tasks are live data too, so as many again go uncounted: otherwise making n tasks would take
 * a number of collections in proportion to n. */
static void count_stacks(strata_control *control) {
    task_census *census = &control->state->census;
    size_t tasks = strata_stack_pool_taken(&control->state->stacks);
    census->fewest = smaller(census->fewest, tasks);
    census->lasting = smaller(census->lasting, tasks);
    if (tasks <= 2 * census->lasting || tasks % COUNTED_TOGETHER != 0) {
        return;
    }
    strata_gc_statistics statistics;
    strata_gc_get_statistics(control->mutator, &statistics, sizeof statistics);
    if (statistics.collections == census->collections) {
        strata_gc_count_outside(control->mutator, (size_t)COUNTED_TOGETHER * RESIDENT_BYTES);
    } else {
        census->collections = statistics.collections;
        census->lasting = census->fewest;
    }
    census->fewest = tasks;
}

static bool take_stacks(strata_control *control, stack_slice *slice) {
    stack_pool *pool = &control->state->stacks;
    if (control->mutator == NULL) {
        return strata_stack_pool_take(pool, slice);
    }
    count_stacks(control);
    if (strata_stack_pool_take(pool, slice)) {
        return true;
    }
    strata_gc_collect(control->mutator);
    return strata_stack_pool_take(pool, slice);
}

static strata_task *allocate_task(strata_control *control, void *slot, const strata_frame *access) {
    strata_gc_mutator *mutator = control->mutator;
    if (mutator == NULL) {
        return control->state->options.allocate(sizeof(strata_task));
    }
    strata_task *task = strata_gc_allocate(mutator, slot, control->state->task_type);
    if (task != NULL) {
        strata_gc_store(mutator, task, &task->record, strata_frame_reference(control, access));
    }
    return task;
}

static registers first_registers(fiber *self) {
    const control_state *state = self->state;
    registers first = {.task = self->task};
    if (state->options.task_stack_bytes > 0) {
        first.top = strata_stack_pool_control(&state->stacks, self->slice);
        first.limit = first.top + state->options.task_stack_bytes;
    }
    if (state->display != NULL) {
        first.display = memset(self->display, 0, display_bytes(state));
        first.display[1] = self->control->display[1];
    }
    return first;
}

static void make_fiber(strata_control *control, strata_task *task, stack_slice slice) {
    control_state *state = control->state;
    char *stack_end = strata_stack_pool_machine(&state->stacks, slice);
    size_t stack_bytes = state->stacks.machine_bytes - fiber_bytes(state);
    fiber *self = (fiber *)(void *)(stack_end + stack_bytes);
    uintptr_t tag = control->mutator == NULL ? 0 : control->mutator->tag;
    *self = (fiber){
        .context = strata_context_make(self, run_task, self),
        .control = control,
        .task = task,
        .held = (void *)((uintptr_t)task | tag),
        .state = state,
        .slice = slice,
        .is_sanitized = strata_sanitizer_is_present(),
        .checked_stack =
            checker_is_present() ? strata_checker_note_stack(stack_end, stack_bytes) : 0,
        .sanitizer = {.lowest = stack_end, .bytes = stack_bytes},
    };
    self->other = first_registers(self);
    task->fiber = self;
    task->stack_end = stack_end;
    task->state = STRATA_TASK_SUSPENDED;
}

strata_task *strata_task_new(strata_control *control, void *slot, void (*body)(void *argument),
                             void *argument, strata_frame *access) {
    stack_slice slice;
    if (!take_stacks(control, &slice)) {
        return NULL;
    }
    strata_task *task = allocate_task(control, slot, access);
    if (task == NULL) {
        strata_stack_pool_give(&control->state->stacks, slice);
        return NULL;
    }
    make_fiber(control, task, slice);
    task->fiber->body = body;
    task->fiber->argument = argument;
    return task;
}

/* ---- Asking ---- */

strata_task_state strata_task_get_state(const strata_task *task) {
    return task->state;
}

void *strata_task_stack_end(const strata_task *task) {
    return task->stack_end;
}

strata_task *strata_task_resumer(const strata_task *task) {
    return task->state == STRATA_TASK_RUNNING ? task->fiber->other.task : NULL;
}

strata_frame *strata_task_top_sp(const strata_control *control, const strata_task *task) {
    if (task == control->task) {
        return control->top_sp;
    }
    if (task != NULL && task->state != STRATA_TASK_RUNNING) {
        return task->fiber == NULL ? NULL : task->fiber->other.top_sp;
    }
    const strata_task *resumed = control->task;
    while (resumed != NULL && strata_task_resumer(resumed) != task) {
        resumed = strata_task_resumer(resumed);
    }
    return resumed == NULL ? NULL : resumed->fiber->other.top_sp; /* EXCHANGED */
}
