/* A firmware's tasks, handlers and start, each with what its stack holds besides frames. */
#include "cli/layout/graph_study.h"

#include <string.h>

/* A kernel that is not known is taken to save at least r4-r11 and lr, and s16-s31. */
enum { LEAST_CONTEXT = 36, LEAST_FLOAT_CONTEXT = 100 };

typedef bool code_test(const routine_code *code);

static bool uses_float(const routine_code *code) {
    return code->uses_float;
}

static bool enables_traps(const routine_code *code) {
    return code->enables_traps;
}

/* A routine that `start` can reach and that passes the test, or NO_SUCH_ROUTINE. */
static ptrdiff_t find_reached(const routine_table *table, size_t start, code_test *passes) {
    bool *is_seen = NULL;
    size_t *pending = NULL;
    ptrdiff_t found = NO_SUCH_ROUTINE;
    memset(arraddnptr(is_seen, arrlenu(table->routines)), 0, arrlenu(table->routines));
    arrput(pending, start);
    while (arrlenu(pending) > 0 && found == NO_SUCH_ROUTINE) {
        size_t index = arrpop(pending);
        const known_routine *routine = &table->routines[index];
        found = passes(routine->code) ? (ptrdiff_t)index : found;
        for (size_t call = 0; call < arrlenu(routine->callees); call++) {
            if (!is_seen[routine->callees[call]]) {
                is_seen[routine->callees[call]] = true;
                arrput(pending, routine->callees[call]);
            }
        }
    }
    arrfree(is_seen);
    arrfree(pending);
    return found;
}

static uint64_t context_of(const graph_study *study, bool has_floats) {
    const firmware_facts *facts = &study->firmware;
    uint64_t measured = has_floats ? facts->float_context : facts->context;
    uint64_t least =
        facts->float_frame > facts->frame && has_floats ? LEAST_FLOAT_CONTEXT : LEAST_CONTEXT;
    if (study->options->task_context != 0) {
        least = study->options->task_context;
    } else if (facts->kernel != NULL || facts->frame == 0) {
        least = 0;
    }
    return measured > least ? measured : least;
}

/* The kernel's wrapper is on every task's stack, and there it calls only that task. */
static size_t wrap(graph_study *study, size_t task) {
    routine_table *table = &study->table;
    size_t original = (size_t)study->firmware.task_wrapper;
    size_t index =
        routine_table_add(table,
                          pool_format(table->pool, "%s[%s]", table->routines[original].name,
                                      table->routines[task].name),
                          NULL);
    const known_routine *wrapper = &table->routines[original];
    known_routine *copy = &table->routines[index];
    routine_code *code = routine_add_code(copy);
    copy->size = wrapper->size;
    copy->size_origin = wrapper->size_origin;
    copy->source = wrapper->source;
    arrput(code->calls, ((known_call){.callee = task, .depth = wrapper->size}));
    for (size_t each = 0; each < arrlenu(wrapper->code->calls); each++) {
        arrput(code->calls, wrapper->code->calls[each]);
    }
    for (size_t each = 0; each < arrlenu(code->calls); each++) {
        arrput(copy->callees, code->calls[each].callee);
    }
    for (size_t each = 0; each < arrlenu(wrapper->code->obstacles); each++) {
        arrput(code->obstacles, wrapper->code->obstacles[each]);
    }
    return index;
}

static report_entry task_entry(graph_study *study, firmware_task task) {
    const firmware_facts *facts = &study->firmware;
    bool has_floats = !facts->starts_without_floats ||
                      find_reached(&study->table, task.routine, uses_float) != NO_SUCH_ROUTINE;
    report_entry entry = {.routine = task.routine,
                          .alias = study->table.routines[task.routine].name,
                          .is_task = true,
                          .task_name = task.name,
                          .stack_size = task.size};
    entry.extras[EXTRA_RESERVED] = facts->reserved;
    entry.extras[EXTRA_EXCEPTION_FRAME] = has_floats ? facts->float_frame : facts->frame;
    entry.extras[EXTRA_CONTEXT] = context_of(study, has_floats);
    if (facts->task_wrapper >= 0) {
        entry.routine = wrap(study, task.routine);
    }
    return entry;
}

/* A stated size serves where none was found, and otherwise only if it is the smaller. Returns false
 * if a name is wrong. */
static bool add_stated_tasks(graph_study *study, bool *adds_any) {
    for (size_t index = 0; index < arrlenu(study->options->tasks); index++) {
        sized_name given = study->options->tasks[index];
        ptrdiff_t routine = routine_for_option(study, "--task", given.name);
        bool is_found = false;
        if (routine < 0) {
            return false;
        }
        for (size_t each = 0; each < arrlenu(study->firmware.tasks); each++) {
            firmware_task *task = &study->firmware.tasks[each];
            if (task->routine == (size_t)routine) {
                is_found = true;
                task->size = task->size == 0 || (given.size != 0 && given.size < task->size)
                                 ? given.size
                                 : task->size;
            }
        }
        if (!is_found) {
            arrput(study->firmware.tasks, ((firmware_task){(size_t)routine, NULL, given.size}));
            *adds_any = true;
        }
    }
    return true;
}

static bool is_start(const graph_study *study, size_t routine) {
    for (size_t index = 0; index < arrlenu(study->firmware.starts); index++) {
        if (study->firmware.starts[index] == routine) {
            return true;
        }
    }
    return strcmp(study->table.routines[routine].name, "main") == 0;
}

/* An entry point that is named and is no task may still run in one. */
static void add_tasks(graph_study *study) {
    layout_report *report = study->report;
    const firmware_facts *facts = &study->firmware;
    size_t named = arrlenu(study->options->entries);
    for (size_t index = 0; named == 0 && index < arrlenu(facts->tasks); index++) {
        report_entry entry = task_entry(study, facts->tasks[index]);
        arrput(report->entries, entry);
    }
    for (size_t index = named; index-- > 0;) {
        size_t routine = report->entries[index].routine;
        size_t count = arrlenu(report->entries);
        for (size_t each = 0; each < arrlenu(facts->tasks); each++) {
            if (facts->tasks[each].routine == routine) {
                report_entry entry = task_entry(study, facts->tasks[each]);
                arrput(report->entries, entry);
            }
        }
        if (arrlenu(report->entries) > count) {
            arrdel(report->entries, index);
        } else if ((facts->has_context_switch || facts->kernel != NULL) &&
                   !is_start(study, routine)) {
            report->entries[index].extras[EXTRA_CONTEXT] = context_of(study, true);
        }
    }
}

/* Each time that --interrupt names a handler stands for one of its vectors. */
static void add_handler(graph_study *study, firmware_handler handler) {
    layout_report *report = study->report;
    report_entry entry = {.routine = handler.routine, .is_interrupt = true};
    uint64_t named = 0;
    entry.is_fixed = handler.is_fixed;
    entry.is_on_task_stack = handler.is_on_task_stack;
    entry.extras[EXTRA_WRAPPER] = handler.wrapper;
    for (size_t index = 0; index < arrlenu(report->entries); index++) {
        report_entry *given = &report->entries[index];
        if (given->is_interrupt && given->routine == handler.routine) {
            given->is_fixed = entry.is_fixed;
            given->is_on_task_stack = entry.is_on_task_stack;
            given->extras[EXTRA_WRAPPER] = handler.wrapper;
            named++;
        }
    }
    if (named < handler.copies) {
        entry.more_copies = handler.copies - named - 1;
        arrput(report->entries, entry);
    }
}

/* Where no hardware keeps a handler from interrupting itself, one that enables interrupts may. */
static void check_nesting(graph_study *study, report_entry *entry) {
    ptrdiff_t enabler = find_reached(&study->table, entry->routine, enables_traps);
    if (enabler == NO_SUCH_ROUTINE) {
        return;
    }
    const known_routine *routine = &study->table.routines[enabler];
    study->report->nesting = 0;
    if (study->options->nesting != 0) {
        entry->more_copies = study->options->nesting - 1;
    } else if (!entry->has_priority) {
        entry->reasons |= 1U << UNBOUNDED_NESTING;
        report_obstacle_at(
            study, (size_t)enabler,
            (obstacle){UNBOUNDED_NESTING,
                       {0, routine->source != NULL ? routine->source : routine->origin},
                       "it enables interrupts within a handler, which may then interrupt itself"});
    }
}

static void add_handlers(graph_study *study) {
    layout_report *report = study->report;
    const firmware_facts *facts = &study->firmware;
    bool has_only_tasks = study->options->entries != NULL && study->options->interrupts == NULL;
    for (size_t index = 0; index < arrlenu(report->entries); index++) {
        has_only_tasks &= report->entries[index].is_task;
        report->entries[index].is_on_task_stack =
            facts->is_nesting_manual && report->entries[index].is_interrupt;
    }
    for (size_t index = 0; index < arrlenu(facts->handlers); index++) {
        if (!has_only_tasks || facts->handlers[index].is_on_task_stack) {
            add_handler(study, facts->handlers[index]);
        }
    }
    for (size_t index = 0; index < arrlenu(report->entries); index++) {
        report_entry *entry = &report->entries[index];
        if (entry->is_interrupt) {
            entry->extras[EXTRA_EXCEPTION_FRAME] = facts->float_frame;
        }
        if (entry->is_interrupt && facts->is_nesting_manual) {
            check_nesting(study, entry);
        }
    }
}

/* An image with no `main`, vector table or task may be a library, any of whose functions is called.
 */
static void add_starts(graph_study *study) {
    routine_table *table = &study->table;
    study->is_library = routine_table_find(table, "main") == NO_SUCH_ROUTINE &&
                        !study->firmware.has_vectors && study->firmware.tasks == NULL;
    for (size_t index = 0; index < arrlenu(study->firmware.starts); index++) {
        arrput(study->report->entries, ((report_entry){.routine = study->firmware.starts[index]}));
    }
}

/* Naming what the analysis could not find answers it. */
static void add_obstacles(graph_study *study, bool has_stated_tasks) {
    const firmware_facts *facts = &study->firmware;
    const layout_options *options = study->options;
    bool asks_of_tasks = options->entries == NULL && !has_stated_tasks;
    for (size_t index = 0; index < arrlenu(facts->obstacles); index++) {
        firmware_obstacle each = facts->obstacles[index];
        if (each.found.kind == UNBOUNDED_UNKNOWN_TASK ? asks_of_tasks
                                                      : options->interrupts == NULL) {
            report_obstacle_at(study, each.routine, each.found);
        }
    }
}

bool add_firmware_entries(graph_study *study) {
    layout_report *report = study->report;
    const layout_options *options = study->options;
    const firmware_facts *facts = &study->firmware;
    bool has_stated_tasks = false;
    if (!add_stated_tasks(study, &has_stated_tasks)) {
        return false;
    }
    report->kernel = facts->kernel;
    report->exception_frame = facts->float_frame;
    report->nesting = facts->priority_levels;
    report->main_stack =
        options->main_stack != 0 || options->limit != 0 ? options->main_stack : facts->main_stack;
    report->interrupt_stack = facts->interrupt_stack;
    report->other_state_frame = facts->has_other_state ? facts->float_frame : 0;
    add_tasks(study);
    add_handlers(study);
    if (options->entries == NULL) {
        add_starts(study);
    }
    add_obstacles(study, has_stated_tasks);
    if (options->matches_types) {
        arrput(report->notes, "--match-types was given: a function that is called through a "
                              "pointer of another type, by way of a cast, may be missed.");
    }
    return true;
}
