/* The report on Pascal: the compiler's own plan. */
#include "cli/layout/pascal.h"

#include "pascal/passes.h"

#include <string.h>

static void set_target(pascal_options *options, layout_abi abi) {
    static const struct target {
        uint64_t pointer_bytes, widest_alignment;
    } targets[] = {
        [ABI_X86_64] = {8, 8}, [ABI_I386] = {4, 4}, [ABI_ARM32] = {4, 8}, [ABI_NOT_GIVEN] = {8, 8}};
    options->pointer_bytes = targets[abi].pointer_bytes;
    options->widest_alignment = targets[abi].widest_alignment;
}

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

static bool has_semidynamic_data(const layout_report *report) {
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
    layout_report *report = study->report;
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

static void read_plan(compilation *job, void *context) {
    pascal_study *study = context;
    study->job = job;
    find_lines(study);
    study->is_good = add_pascal_routines(study);
    if (study->is_good) {
        add_pascal_variables(study);
        add_pascal_types(study);
        add_notes(study);
    }
    arrfree(study->line_starts);
    arrfree(study->routine_places);
}

static bool study_program(layout_report *report, const pascal_source *source,
                          const pascal_options *options) {
    pascal_study study = {.report = report};
    report_release(report);
    *report =
        (layout_report){.pool = report->pool, .options = report->options, .kind = REPORT_PASCAL};
    return pascal_plan(source, options, read_plan, &study) && study.is_good;
}

/* Static frames refuse recursion, and such a program is shown with its records on the stack. */
static bool study_static_frames(layout_report *report, const pascal_source *source,
                                const pascal_options *options) {
    pascal_options stacked = *options;
    stacked.frames = FRAMES_STACK;
    if (!study_program(report, source, &stacked)) {
        return false;
    }
    if (report->cycles == NULL) {
        pascal_options again = *options;
        again.omits_warnings = true;
        return study_program(report, source, &again);
    }
    report->notes[0] = "Static frames refuse a recursive program: these are the records of "
                       "--frames=stack.";
    return true;
}

bool report_pascal(layout_report *report) {
    pascal_options options = report->options->pascal;
    pascal_source source;
    set_target(&options, report->options->abi);
    if (!pascal_source_read(*report->options->paths, &source)) {
        return false;
    }
    bool is_static = options.frames == FRAMES_STATIC || options.frames == FRAMES_SEQUENTIAL;
    bool is_good = is_static ? study_static_frames(report, &source, &options)
                             : study_program(report, &source, &options);
    pascal_source_release(&source);
    return is_good;
}
