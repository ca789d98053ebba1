/* Runs the report's routines through lib/layout, and adds up its entry points. */
#include "cli/command.h"
#include "cli/layout/report.h"

#include <stdlib.h>

/* The paths of many entry points may share one long tail. Past its share of this many steps, a
 * path stops where it meets an earlier one, so that the report grows no faster than the graph. */
enum { REPEATED_STEPS = 100000 };

typedef struct group_facts {
    size_t last_member; /* the members are chained through `earlier_members` */
    size_t first_member;
    size_t size;
    unsigned doubts;
    bool is_called;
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
        routine->group = strata_call_graph_group(graph, index);
        routine->is_recursive = strata_call_graph_is_recursive(graph, index);
        if (routine->is_recursive && status == STRATA_LAYOUT_CYCLE) {
            routine->own_doubts |= 1U << DOUBT_RECURSION;
        }
    }
    return true;
}

/* A group calls only lower ones, so their doubts are known by its turn. */
static void spread_doubts(const report_routine *routines, group_facts *groups,
                          const size_t *earlier_members) {
    for (size_t number = 0; number < arrlenu(routines) && groups[number].size > 0; number++) {
        size_t member = groups[number].last_member;
        for (size_t left = groups[number].size; left > 0; left--) {
            groups[number].doubts |= routines[member].own_doubts;
            for (size_t call = 0; call < arrlenu(routines[member].callees); call++) {
                size_t called = routines[routines[member].callees[call]].group;
                groups[number].doubts |= groups[called].doubts;
                groups[called].is_called |= called != number;
            }
            member = earlier_members[member];
        }
    }
}

static void add_cycle(layout_report *report, const size_t *routines, size_t length, size_t size) {
    report_cycle cycle = {.group_size = size};
    for (size_t step = 0; step < length; step++) {
        arrput(cycle.routines, routines[step]);
    }
    arrput(report->cycles, cycle);
}

static bool study_groups(layout_report *report, strata_call_graph *graph) {
    size_t count = arrlenu(report->routines);
    group_facts *groups = calloc(count + 1, sizeof *groups);
    size_t *scratch = calloc(count + 1, sizeof *scratch);
    bool has_memory = groups != NULL && scratch != NULL;
    for (size_t index = 0; has_memory && index < count; index++) {
        group_facts *group = &groups[report->routines[index].group];
        scratch[index] = group->last_member;
        group->last_member = index;
        group->first_member = group->size++ == 0 ? index : group->first_member;
    }
    if (has_memory) {
        spread_doubts(report->routines, groups, scratch);
    }
    for (size_t index = 0; has_memory && index < count; index++) {
        report_routine *routine = &report->routines[index];
        const group_facts *group = &groups[routine->group];
        routine->doubts = group->doubts;
        routine->is_root = index == group->first_member && !group->is_called;
        if (index == group->first_member && routine->is_recursive) {
            add_cycle(report, scratch, strata_call_graph_cycle(graph, index, scratch), group->size);
        }
    }
    free(groups);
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
