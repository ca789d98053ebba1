/* Runs the report's routines through lib/layout, and adds up its entry points. */
#include "cli/command.h"
#include "cli/layout/report.h"

#include <stdlib.h>

/* The paths of many entry points may share one long tail. Past its share of this many steps, a
 * path stops where it meets an earlier one, so that the report grows no faster than the graph. */
enum { REPEATED_STEPS = 100000 };

/* Arrays with an item for each group, but for `next_members`, which has one for each routine. */
typedef struct group_facts {
    size_t *first_members; /* one more than the routine's number, so that 0 ends a list */
    size_t *next_members;
    uint8_t *doubts;
    bool *is_called;
} group_facts;

static bool fail_to_plan(strata_layout_status status) {
    command_error(status == STRATA_LAYOUT_NO_MEMORY ? "out of memory"
                                                    : "the total is too large: over 2^53 bytes");
    return false;
}

static bool fill_graph(const layout_report *report, strata_call_graph *graph) {
    bool has_room = graph != NULL;
    for (size_t index = 0; has_room && index < arrlenu(report->routines); index++) {
        has_room = strata_call_graph_add_routine(graph, report->routines[index].record);
    }
    for (size_t index = 0; has_room && index < arrlenu(report->routines); index++) {
        const size_t *callees = report->routines[index].callees;
        for (size_t call = 0; has_room && call < arrlenu(callees); call++) {
            has_room = strata_call_graph_add_call(graph, index, callees[call]);
        }
    }
    return has_room || fail_to_plan(STRATA_LAYOUT_NO_MEMORY);
}

static bool plan_sequential(layout_report *report, strata_call_graph *graph) {
    strata_extent area;
    strata_layout_status status = strata_call_graph_plan_sequential(graph, &area);
    if (status != STRATA_LAYOUT_DONE || area.size > LARGEST_TOTAL) {
        return fail_to_plan(status);
    }
    report->sequential = area.size;
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        report->routines[index].sequential_offset = strata_call_graph_offset(graph, index);
    }
    return true;
}

static bool plan_layered(layout_report *report, strata_call_graph *graph) {
    strata_extent area;
    strata_layout_status status =
        strata_call_graph_plan_layered(graph, report->options->recursion_depth, &area);
    if ((status != STRATA_LAYOUT_DONE && status != STRATA_LAYOUT_CYCLE) ||
        area.size > LARGEST_TOTAL) {
        return fail_to_plan(status);
    }
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        report_routine *routine = &report->routines[index];
        routine->offset = strata_call_graph_offset(graph, index);
        routine->need = strata_call_graph_need(graph, index);
        routine->heaviest_callee = strata_call_graph_heaviest_callee(graph, index);
        routine->is_recursive = strata_call_graph_is_recursive(graph, index);
        if (routine->is_recursive && status == STRATA_LAYOUT_CYCLE) {
            routine->own_doubts |= 1U << DOUBT_RECURSION;
        }
    }
    return true;
}

static void list_members(const strata_call_graph *graph, size_t count, const group_facts *groups) {
    for (size_t index = count; index-- > 0;) {
        size_t group = strata_call_graph_group(graph, index);
        groups->next_members[index] = groups->first_members[group];
        groups->first_members[group] = index + 1;
    }
}

/* A group calls only lower ones, so their doubts are known by its turn. */
static void spread_doubts(const layout_report *report, const strata_call_graph *graph,
                          const group_facts *groups) {
    for (size_t group = 0; groups->first_members[group] != 0; group++) {
        unsigned doubts = 0;
        for (size_t member = groups->first_members[group]; member != 0;
             member = groups->next_members[member - 1]) {
            const report_routine *routine = &report->routines[member - 1];
            doubts |= routine->own_doubts;
            for (size_t call = 0; call < arrlenu(routine->callees); call++) {
                size_t called = strata_call_graph_group(graph, routine->callees[call]);
                doubts |= groups->doubts[called];
                groups->is_called[called] |= called != group;
            }
        }
        groups->doubts[group] = (uint8_t)doubts;
    }
}

static report_cycle cycle_from(strata_call_graph *graph, const group_facts *groups, size_t first,
                               size_t *scratch) {
    report_cycle cycle = {0};
    size_t length = strata_call_graph_cycle(graph, first, scratch);
    for (size_t step = 0; step < length; step++) {
        arrput(cycle.routines, scratch[step]);
    }
    for (size_t member = first + 1; member != 0; member = groups->next_members[member - 1]) {
        cycle.group_size++;
    }
    return cycle;
}

static void describe_groups(layout_report *report, strata_call_graph *graph,
                            const group_facts *groups, size_t *scratch) {
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        report_routine *routine = &report->routines[index];
        size_t group = strata_call_graph_group(graph, index);
        bool is_first = groups->first_members[group] == index + 1;
        routine->doubts = groups->doubts[group];
        routine->is_root = is_first && !groups->is_called[group];
        if (is_first && routine->is_recursive) {
            arrput(report->cycles, cycle_from(graph, groups, index, scratch));
        }
    }
}

static bool study_groups(layout_report *report, strata_call_graph *graph) {
    size_t room = arrlenu(report->routines) + 1;
    group_facts groups = {calloc(room, sizeof(size_t)), calloc(room, sizeof(size_t)),
                          calloc(room, sizeof(uint8_t)), calloc(room, sizeof(bool))};
    size_t *scratch = calloc(room, sizeof *scratch);
    bool has_memory = groups.first_members != NULL && groups.next_members != NULL &&
                      groups.doubts != NULL && groups.is_called != NULL && scratch != NULL;
    if (has_memory) {
        list_members(graph, room - 1, &groups);
        spread_doubts(report, graph, &groups);
        describe_groups(report, graph, &groups, scratch);
    }
    free(groups.first_members);
    free(groups.next_members);
    free(groups.doubts);
    free(groups.is_called);
    free(scratch);
    return has_memory || fail_to_plan(STRATA_LAYOUT_NO_MEMORY);
}

bool overlay_routines(layout_report *report) {
    strata_call_graph *graph = strata_call_graph_create();
    bool is_good = fill_graph(report, graph) && plan_sequential(report, graph) &&
                   plan_layered(report, graph) && study_groups(report, graph);
    strata_call_graph_destroy(graph);
    return is_good;
}

static int compare_entries(const void *left, const void *right) {
    const report_entry *first = left;
    const report_entry *second = right;
    if (first->is_interrupt != second->is_interrupt) {
        return first->is_interrupt ? 1 : -1;
    }
    if (first->need != second->need) {
        return first->need > second->need ? -1 : 1;
    }
    return (first->routine > second->routine) - (first->routine < second->routine);
}

/* The heaviest entry point counts, and the heaviest handler of each priority. */
static bool is_counted(const report_entry *entries, size_t index) {
    const report_entry *entry = &entries[index];
    if (!entry->is_interrupt) {
        return index == 0;
    }
    while (entry->has_priority && index-- > 0 && entries[index].is_interrupt) {
        if (entries[index].has_priority && entries[index].priority == entry->priority) {
            return false;
        }
    }
    return true;
}

static void trace_paths(layout_report *report) {
    bool *is_listed = NULL;
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        arrput(is_listed, false);
    }
    for (size_t index = 0; is_listed != NULL && index < arrlenu(report->entries); index++) {
        report_entry *entry = &report->entries[index];
        size_t repeats_left = 1 + REPEATED_STEPS / arrlenu(report->entries);
        size_t step = entry->routine;
        while (step != STRATA_NO_ROUTINE && repeats_left > 0) {
            arrput(entry->path, step);
            repeats_left -= is_listed[step];
            is_listed[step] = true;
            report->routines[step].is_on_worst_path |= entry->is_counted;
            step = report->routines[step].heaviest_callee;
        }
        entry->is_path_cut = step != STRATA_NO_ROUTINE;
    }
    arrfree(is_listed);
}

bool total_entries(layout_report *report) {
    report_entry *entries = report->entries;
    if (entries == NULL) {
        return true;
    }
    for (size_t index = 0; index < arrlenu(entries); index++) {
        report_entry *entry = &entries[index];
        entry->need = report->routines[entry->routine].need + report->red_zone +
                      (entry->is_interrupt ? report->exception_frame : 0);
    }
    qsort(entries, arrlenu(entries), sizeof *entries, compare_entries);
    for (size_t index = 0; index < arrlenu(entries); index++) {
        entries[index].is_counted = is_counted(entries, index);
        report->doubts |= report->routines[entries[index].routine].doubts;
        report->layered += entries[index].is_counted ? entries[index].need : 0;
        if (report->layered > LARGEST_TOTAL) {
            return fail_to_plan(STRATA_LAYOUT_TOO_LARGE);
        }
    }
    trace_paths(report);
    return true;
}
