/* Making closures and tasks, and their faults. */
#include "pascal/runtime/control/activation.h"
#include "pascal/runtime/heap/heap_kind.h"
#include "pascal/runtime/state.h"

typedef struct spawning {
    void (*starter)(void);
    strata_frame *link;
    void *arguments;
    uint32_t site;
} spawning;

pas_pointer pas_new_closure(pas_at at, void (*code)(void), strata_frame *lasting) {
    strata_routine *closure = strata_closure_new(&pas_control, &pas_returned, code, lasting);
    if (closure == NULL) {
        pas_fault_heap(at, sizeof *closure);
    }
    return (pas_pointer)closure;
}

void pas_fault_closure(pas_at at) {
    pas_fault(at, "cannot call '%s': it is nil", pas_subject(at).text);
}

/* Under a collector the starter's parameter is an offset and then a base, as every reference is.
 * The arguments lie in the spawner's storage, which stays alive and in place, so the base is nil.
 */
static void begin(void *argument) {
    const spawning *task = argument;
    pas_activation *chain = pas_chain_start();
    chain[-1].site = task->site;
    if (pas_running.program->heap_kind->is_collected) {
        ((void (*)(pas_activation *, strata_frame *, void *, pas_pointer))task->starter)(
            chain, task->link, task->arguments, NULL);
    } else {
        ((void (*)(pas_activation *, strata_frame *, void *))task->starter)(chain, task->link,
                                                                            task->arguments);
    }
}

/* The task runs at once, but only until its starter has copied the arguments. */
pas_pointer pas_spawn(pas_at at, void (*starter)(void), strata_frame *lasting, void *arguments) {
    spawning start = {starter, lasting, arguments, at.site};
    strata_task *task = strata_task_new(&pas_control, &pas_returned, begin, &start, lasting);
    if (task == NULL) {
        pas_fault(at, "heap exhausted: there is no room for another task and its stack");
    }
    strata_task_resume(&pas_control, task);
    return (pas_pointer)task;
}

void pas_fault_task(pas_at at, pas_pointer task) {
    if (task == NULL) {
        pas_fault(at, "the task '%s' is nil", pas_subject(at).text);
    }
    bool has_finished = strata_task_get_state((strata_task *)task) == STRATA_TASK_FINISHED;
    pas_fault(at, "cannot resume '%s': it %s", pas_subject(at).text,
              has_finished ? "has finished" : "is already running");
}

void pas_fault_suspend(pas_at at) {
    pas_fault(at, "'suspend' needs a task, and none is running");
}
