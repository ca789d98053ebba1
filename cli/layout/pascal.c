/* The report on Pascal: the compiler's own plan. */
#include "cli/layout/report.h"

static void set_target(pascal_options *options, layout_abi abi) {
    static const struct target {
        uint64_t pointer_bytes, widest_alignment;
    } targets[] = {
        [ABI_X86_64] = {8, 8}, [ABI_I386] = {4, 4}, [ABI_ARM32] = {4, 8}, [ABI_NOT_GIVEN] = {8, 8}};
    options->pointer_bytes = targets[abi].pointer_bytes;
    options->widest_alignment = targets[abi].widest_alignment;
}

/* As under --frames=static, a routine that nothing calls still has a place. */
static bool total_routines(layout_report *report) {
    if (!overlay_routines(report)) {
        return false;
    }
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        if (report->routines[index].is_root) {
            arrput(report->entries, ((report_entry){.routine = index}));
        }
    }
    return total_entries(report);
}

/* Takes over all that `found` holds. */
static void take_storage(layout_report *report, storage_report *found) {
    for (size_t index = 0; index < arrlenu(found->routines); index++) {
        const storage_routine *each = &found->routines[index];
        report_routine shown = {.name = each->name,
                                .source = each->source,
                                .record = each->record,
                                .callees = each->callees};
        arrput(report->routines, shown);
    }
    for (size_t index = 0; index < arrlenu(found->areas); index++) {
        add_padded_area(report, found->areas[index]);
    }
    report->notes = found->notes;
    arrfree(found->routines);
    arrfree(found->areas);
}

static bool study_program(layout_report *report, const pascal_source *source,
                          const pascal_options *options) {
    storage_report found = {.pool = report->pool};
    report_release(report);
    *report =
        (layout_report){.pool = report->pool, .options = report->options, .kind = REPORT_PASCAL};
    bool is_accepted = pascal_report_storage(source, options, &found);
    take_storage(report, &found);
    return is_accepted && total_routines(report);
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
