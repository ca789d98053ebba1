/* The plan, as a report for `strata layout`. */
#include "pascal/passes.h"
#include "pascal/report/reporter.h"

#include <string.h>

static const char *frames_note(pascal_frames frames) {
    static const char *const notes[] = {
        [FRAMES_NATIVE] = "With --frames=native a record holds only what inner routines or a "
                          "collector must find. The C compiler places the rest, which the totals "
                          "leave out.",
        [FRAMES_STACK] = "This is the plan for --frames=stack: the layered total is the most that "
                         "the records take of the stack.",
        [FRAMES_STATIC] = "With --frames=static the records lie in the static area, at their "
                          "layered places.",
        [FRAMES_SEQUENTIAL] = "With --frames=sequential the records lie in the static area, at "
                              "their sequential places.",
        [FRAMES_HEAP] = "With --frames=heap each record is an object on the heap: the layered "
                        "total is the most that the active ones take."};
    return notes[frames];
}

static bool has_semidynamic_data(const storage_report *report) {
    for (size_t index = 0; index < arrlenu(report->areas); index++) {
        const report_variable *variables = report->areas[index].variables;
        for (size_t each = 0; each < arrlenu(variables); each++) {
            if (variables[each].class != NULL &&
                strcmp(variables[each].class, "semidynamic") == 0) {
                return true;
            }
        }
    }
    return false;
}

static void add_notes(const pascal_study *study) {
    storage_report *report = study->report;
    arrput(report->notes, frames_note(study->job->options->frames));
    arrput(report->notes, "The static area is shown in the order of declaration; the linker may "
                          "choose another.");
    if (has_semidynamic_data(report)) {
        arrput(report->notes, "The totals leave out the elements of semidynamic arrays.");
    }
    if (study->job->program->has_closures) {
        arrput(report->notes, "The totals leave out the records that closures keep after a call.");
    }
    if (study->job->program->has_tasks) {
        arrput(report->notes, "A task counts once, as if `spawn` called it; it has its own stack.");
    }
}

static void read_plan(compilation *job, void *report) {
    pascal_study study = {.report = report, .job = job};
    add_pascal_routines(&study);
    add_pascal_variables(&study);
    add_pascal_types(&study);
    add_notes(&study);
    arrfree(study.routine_places);
}

bool pascal_report_storage(const pascal_source *source, const pascal_options *options,
                           storage_report *report) {
    return pascal_plan(source, options, read_plan, report);
}
