#include "cli/layout/summary.h"

#include "cli/layout/phrases.h"

#include <inttypes.h>

static report_total layered_total(const layout_report *report) {
    report_total total = {report->kind == REPORT_C ? "Worst-case stack" : "Layered", "no bound",
                          ""};
    if (report->doubts == 1U << DOUBT_RECURSION) {
        total.detail =
            pool_format(report->pool, "recursion: %s", cycle_phrase(report, &report->cycles[0]));
    } else if (report->doubts != 0) {
        total.detail = doubts_phrase(report, report->doubts);
    } else {
        total.value = bound_phrase(report, report->layered, 0);
        if (report->options->interrupts != NULL) {
            total.detail = sum_phrase(report);
        } else if (report->entries != NULL) {
            total.detail = names_phrase(report, report->entries[0].path, " -> ");
        }
    }
    return total;
}

report_total *report_totals(const layout_report *report) {
    report_total *totals = NULL;
    const char *sequential = bound_phrase(report, report->sequential, 0);
    if (report->kind == REPORT_FORTRAN) {
        arrput(totals, ((report_total){"All areas", sequential, "each block at its largest"}));
        return totals;
    }
    if (report->kind != REPORT_C) {
        arrput(totals, ((report_total){"Sequential", sequential, ""}));
    }
    arrput(totals, layered_total(report));
    return totals;
}

bool shows_entries(const layout_report *report) {
    const layout_options *options = report->options;
    return report->kind == REPORT_C || options->entries != NULL || options->interrupts != NULL;
}

static void add_fixed_step(const layout_report *report, path_step **steps, uint64_t size,
                           const char *name, const char *remarks) {
    if (size > 0) {
        arrput(*steps, ((path_step){pool_format(report->pool, "%" PRIu64, size), name, remarks}));
    }
}

path_step *path_steps(const layout_report *report, const report_entry *entry) {
    path_step *steps = NULL;
    add_fixed_step(report, &steps, entry->is_interrupt ? report->exception_frame : 0,
                   "(exception frame)", "pushed by the processor");
    for (size_t index = 0; index < arrlenu(entry->path); index++) {
        const report_routine *routine = &report->routines[entry->path[index]];
        if (entry->is_path_cut && index + 1 == arrlenu(entry->path)) {
            add_fixed_step(report, &steps, routine->need, routine->name, "and on, as above");
        } else {
            const char *size = frame_phrase(report, routine, step_size(report, entry->path[index]));
            arrput(steps, ((path_step){size, routine->name, routine_remarks(report, routine)}));
        }
    }
    add_fixed_step(report, &steps, report->red_zone, "(red zone)", "below the stack pointer");
    return steps;
}

static void add_doubt(const layout_report *report, doubt kind, const char ***remarks) {
    static const char *const openings[DOUBT_KINDS] = {
        [DOUBT_INDIRECT_CALL] = "Indirect calls, whose targets a .calls file can list",
        [DOUBT_DYNAMIC_FRAME] = "Dynamic frames, whose largest size a .calls file can give",
        [DOUBT_UNKNOWN_SIZE] = "Functions of unknown size, which a .calls file can give"};
    size_t *culprits = NULL;
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        if (has_doubt(report->routines[index].own_doubts, kind)) {
            arrput(culprits, index);
        }
    }
    if (culprits != NULL) {
        arrput(*remarks, pool_format(report->pool, "%s: %s", openings[kind],
                                     names_phrase(report, culprits, ", ")));
    }
    arrfree(culprits);
}

const char **graph_remarks(const layout_report *report) {
    const char **remarks = NULL;
    uint64_t depth = report->options->recursion_depth;
    const char *opening =
        depth == 0 ? "Recursion" : pool_format(report->pool, "Recursion, %" PRIu64 " deep", depth);
    for (size_t index = 0; index < arrlenu(report->cycles); index++) {
        arrput(remarks, pool_format(report->pool, "%s: %s", opening,
                                    cycle_phrase(report, &report->cycles[index])));
    }
    for (doubt kind = DOUBT_INDIRECT_CALL; kind < DOUBT_KINDS; kind++) {
        add_doubt(report, kind, &remarks);
    }
    for (size_t index = 0; index < arrlenu(report->notes); index++) {
        arrput(remarks, report->notes[index]);
    }
    return remarks;
}
