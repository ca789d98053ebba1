/* Keeps the live activations for --at, and counts the arrivals at its line. */
#include "pascal/runtime/trace/snapshot.h"

#include "pascal/runtime/state.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

/* The program's own stack, or a task's. */
typedef struct call_stack {
    const strata_task *task;
    pas_call_state *newest;
} call_stack;

static void *stacks;
static int64_t *first_slots; /* by routine, and one more */
static const char **static_addresses;
static int64_t arrivals;

static const pas_trace_tables *tables(void) {
    return pas_running.program->tables;
}

static int compare_stacks(const void *left, const void *right) {
    uintptr_t one = (uintptr_t)((const call_stack *)left)->task;
    uintptr_t other = (uintptr_t)((const call_stack *)right)->task;
    return (one > other) - (one < other);
}

static call_stack *stack_of(const strata_task *task) {
    call_stack **found = tfind(&(call_stack){.task = task}, &stacks, compare_stacks);
    if (found != NULL) {
        return *found;
    }
    call_stack *added = pas_snapshot_room(sizeof *added);
    added->task = task;
    if (tsearch(added, &stacks, compare_stacks) == NULL) {
        pas_fail("the system is out of memory");
    }
    return added;
}

pas_call_state *pas_newest_call(const strata_task *task) {
    return stack_of(task)->newest;
}

/* The line is one of the program's own file. */
static bool is_on_line(const pas_traced_site *site) {
    pas_source source = pas_running.program->source;
    return site->line == tables()->at_line &&
           (source.file_count == 0 || site->start < source.files[0].start);
}

static void report_arrivals(void) {
    const char *path = pas_running.program->source.path;
    int64_t line = tables()->at_line;
    bool has_statement = false;
    for (int64_t i = 0; i < tables()->site_count; i++) {
        has_statement |= is_on_line(&tables()->sites[i]);
    }
    if (arrivals == 0) {
        fprintf(stderr, "%s:%" PRId64 ": this line is never reached%s\n", path, line,
                has_statement ? "" : ": no statement starts on it");
    } else if (arrivals < tables()->at_count) {
        fprintf(stderr,
                "%s:%" PRId64 ": this line is never reached for time %" PRId64
                ": it runs only %" PRId64 " time%s\n",
                path, line, tables()->at_count, arrivals, arrivals == 1 ? "" : "s");
    }
}

void pas_snapshot_start(void) {
    first_slots = pas_snapshot_room((size_t)(tables()->routine_count + 1) * sizeof *first_slots);
    static_addresses = pas_snapshot_room((size_t)tables()->slot_count * sizeof *static_addresses);
    for (int64_t i = 0; i < tables()->slot_count; i++) {
        first_slots[tables()->slots[i].routine + 1]++;
    }
    for (int64_t i = 0; i < tables()->routine_count; i++) {
        first_slots[i + 1] += first_slots[i];
    }
    atexit(report_arrivals);
}

const pas_traced_slot *pas_first_slot(const pas_traced_routine *routine) {
    return tables()->slots + first_slots[routine - tables()->routines];
}

const pas_traced_slot *pas_end_slot(const pas_traced_routine *routine) {
    return pas_first_slot(routine + 1);
}

const pas_traced_slot *pas_slot_numbered(const pas_traced_routine *routine, int64_t number) {
    for (const pas_traced_slot *slot = pas_first_slot(routine); slot < pas_end_slot(routine);
         slot++) {
        if (slot->number == number) {
            return slot;
        }
    }
    return NULL;
}

const char *pas_slot_address(const pas_call_state *call, const pas_traced_slot *slot) {
    if (slot->flags & PAS_SLOT_IS_STATIC) {
        return static_addresses[slot - tables()->slots];
    }
    if (slot->flags & PAS_SLOT_IS_LOOSE) {
        return call->loose != NULL ? call->loose[slot - pas_first_slot(call->routine)] : NULL;
    }
    return call->record + slot->offset;
}

static bool has_header_at(const pas_call_state *call, const strata_frame *link) {
    return call->record != NULL &&
           call->record + call->routine->header_offset == (const char *)link;
}

const pas_call_state *pas_call_linked(const strata_frame *link) {
    const strata_task *task = pas_control.task;
    for (bool is_last = false; !is_last; task = is_last ? NULL : strata_task_resumer(task)) {
        for (const pas_call_state *call = pas_newest_call(task); call; call = call->caller) {
            if (has_header_at(call, link)) {
                return call;
            }
        }
        is_last = task == NULL;
    }
    return NULL;
}

/* A sequential record keeps its locals from the last call. */
static void add_record(const pas_traced_routine *routine, const char *record) {
    enum { SEQUENTIAL_FRAMES = 3 };
    const pas_region *before = pas_region_at(record);
    if (tables()->frames != SEQUENTIAL_FRAMES || before == NULL) {
        pas_add_region(record, (uint64_t)routine->bytes)->routine = routine;
    }
}

void pas_snapshot_enter(int64_t routine, const void *record, const void *access) {
    call_stack *stack = stack_of(pas_control.task);
    pas_call_state *call = pas_snapshot_room(sizeof *call);
    call->routine = &tables()->routines[routine];
    while (call->routine->kind == PAS_IS_STARTER && stack->newest != NULL) {
        pas_snapshot_leave(); /* of a task that was collected, and had the same address */
    }
    call->caller = call->dynamic_parent = stack->newest;
    call->callers = call->caller != NULL ? call->caller->callers + 1 : 0;
    call->record = record;
    call->access = access;
    while (call->dynamic_parent != NULL && call->dynamic_parent->scope != pas_control.scope) {
        call->dynamic_parent = call->dynamic_parent->caller;
    }
    if (call->dynamic_parent == NULL) {
        call->dynamic_parent = call->caller;
    }
    stack->newest = call;
    if (record != NULL) {
        add_record(call->routine, record);
    }
}

void pas_snapshot_place(int64_t routine, int64_t number, const void *address, uint64_t bytes) {
    const pas_traced_routine *owner = &tables()->routines[routine];
    const pas_traced_slot *slot = pas_slot_numbered(owner, number);
    pas_call_state *call = pas_newest_call(pas_control.task);
    pas_snapshot_array(address, bytes);
    if (slot->flags & PAS_SLOT_IS_STATIC) {
        static_addresses[slot - tables()->slots] = address;
        return;
    }
    if (call->loose == NULL) {
        size_t count = (size_t)(pas_end_slot(owner) - pas_first_slot(owner));
        call->loose = pas_snapshot_room(count * sizeof *call->loose);
    }
    call->loose[slot - pas_first_slot(owner)] = address;
}

void pas_snapshot_bind(void) {
    pas_call_state *call = pas_newest_call(pas_control.task);
    call->scope = pas_control.scope;
    pas_keep_arguments(call);
}

void pas_snapshot_leave(void) {
    call_stack *stack = stack_of(pas_control.task);
    pas_call_state *left = stack->newest;
    stack->newest = left->caller;
    free(left->loose);
    free(left->arguments);
    free(left);
}

void pas_snapshot_unwind(uint64_t callers) {
    while (pas_newest_call(pas_control.task)->callers > callers) {
        pas_snapshot_leave();
    }
}

/* A line is reached once each time control comes to it, however many statements it has. */
bool pas_snapshot_at(pas_at at) {
    pas_call_state *call = pas_newest_call(pas_control.task);
    const pas_traced_site *last = call->site;
    const pas_traced_site *site = call->site = &tables()->sites[at.site];
    bool goes_along = last != NULL && last->line == site->line && last->start < site->start;
    if (!is_on_line(site) || goes_along) {
        return false;
    }
    if (++arrivals != tables()->at_count && tables()->at_count != 0) {
        return false;
    }
    pas_flush_output();
    fprintf(stderr, "%s:%" PRId64 ": about to run, time %" PRId64 "\n",
            pas_running.program->source.path, site->line, arrivals);
    pas_print_snapshot(call);
    return true;
}
