/* The report on `.calls`, `.ci` and ELF files: the entry points, and all that they can reach. */
#include "cli/command.h"
#include "cli/layout/buffer.h"
#include "cli/layout/report.h"
#include "formats/firmware/firmware.h"

#include <string.h>

/* What a Cortex-M pushes on taking an exception: 8 words, or 26 with the floating-point registers,
 * and perhaps one more to align them. */
enum { BASIC_EXCEPTION_FRAME = 36, FPU_EXCEPTION_FRAME = 108, X86_64_RED_ZONE = 128 };

enum { UNREACHED = -1, REACHED = 0 };

typedef struct graph_study {
    layout_report *report;
    const layout_options *options;
    routine_table table;
    bool has_firmware;
    firmware_facts firmware;
    ptrdiff_t *numbers; /* of each routine in the report, or UNREACHED */
} graph_study;

static bool read_files(graph_study *study) {
    const char **const *files = study->options->files;
    for (size_t index = 0; index < arrlenu(files[INPUT_CI]); index++) {
        if (!read_ci_file(&study->table, files[INPUT_CI][index])) {
            return false;
        }
    }
    if (study->has_firmware && !read_firmware(&study->table, *files[INPUT_ELF], &study->firmware)) {
        return false;
    }
    routine_table_name(&study->table);
    return read_calls_files(&study->table, files[INPUT_CALLS], arrlenu(files[INPUT_CALLS]));
}

static unsigned doubts_of(const known_routine *routine) {
    return (unsigned)routine->calls_indirectly << DOUBT_INDIRECT_CALL |
           (unsigned)routine->is_dynamic << DOUBT_DYNAMIC_FRAME |
           (unsigned)(routine->size_origin == SIZE_UNKNOWN) << DOUBT_UNKNOWN_SIZE;
}

/* Marks all that `start` can reach and is not marked yet. Returns their doubts. */
static unsigned reach(graph_study *study, size_t start) {
    unsigned doubts = 0;
    size_t *pending = NULL;
    if (study->numbers[start] == UNREACHED) {
        study->numbers[start] = REACHED;
        arrput(pending, start);
    }
    while (arrlenu(pending) > 0) {
        const known_routine *routine = &study->table.routines[arrpop(pending)];
        doubts |= doubts_of(routine);
        for (size_t call = 0; call < arrlenu(routine->callees); call++) {
            if (study->numbers[routine->callees[call]] == UNREACHED) {
                study->numbers[routine->callees[call]] = REACHED;
                arrput(pending, routine->callees[call]);
            }
        }
    }
    arrfree(pending);
    return doubts;
}

/* Until the routines are copied, an entry holds its routine's place in the table. */
static bool add_named_entry(graph_study *study, const char *name, report_entry entry) {
    ptrdiff_t index = routine_table_find(&study->table, name);
    const char *option = entry.is_interrupt ? "--interrupt" : "--entry";
    if (index == AMBIGUOUS_ROUTINE) {
        command_error("%s: several routines are named '%s'; write %s", option, name,
                      routine_choices(&study->table, name));
    } else if (index == NO_SUCH_ROUTINE) {
        command_error("%s: no routine is named '%s'", option, name);
    } else {
        entry.routine = (size_t)index;
        bool is_alias = name_index_find(&study->table.globals, name) == index;
        entry.alias = is_alias ? name : NULL;
        study->table.routines[index].is_handler &= !entry.is_interrupt; /* it needs no note */
        arrput(study->report->entries, entry);
        reach(study, entry.routine);
    }
    return index >= 0;
}

static bool add_named_entries(graph_study *study) {
    const layout_options *options = study->options;
    bool is_good = true;
    for (size_t index = 0; is_good && index < arrlenu(options->entries); index++) {
        is_good = add_named_entry(study, options->entries[index], (report_entry){0});
    }
    for (size_t index = 0; is_good && index < arrlenu(options->interrupts); index++) {
        const interrupt_option *given = &options->interrupts[index];
        report_entry entry = {
            .is_interrupt = true, .has_priority = given->has_priority, .priority = given->priority};
        is_good = add_named_entry(study, given->name, entry);
    }
    return is_good;
}

/* A library's function, or a size that a `.calls` file only supplies, matters if it is called. */
static bool is_part_of_program(const graph_study *study, const known_routine *routine) {
    return study->report->kind == REPORT_CALLS || routine->defined.path != NULL ||
           strcmp(routine->name, "main") == 0 ||
           (routine->stated.path != NULL && routine->callees != NULL &&
            strcmp(routine->name, INDIRECT_CALL) != 0);
}

/* A C library's start-up code calls constructors through pointers, and would leave every program
 * without a bound. */
static void reach_start_up_code(graph_study *study) {
    size_t start = (size_t)study->firmware.entry;
    ptrdiff_t *before = NULL;
    for (size_t index = 0; index < arrlenu(study->numbers); index++) {
        arrput(before, study->numbers[index]);
    }
    if (reach(study, start) != 0 && study->options->files[INPUT_CI] != NULL) {
        for (size_t index = 0; index < arrlenu(before); index++) {
            study->numbers[index] = before[index];
        }
        const char *note = pool_format(study->report->pool,
                                       "The start-up code is not counted, because it has no bound; "
                                       "--entry=%s shows why.",
                                       study->table.routines[start].name);
        arrput(study->report->notes, note);
    }
    arrfree(before);
}

/* Most routines are the program's own, and going through those in order is kind to the cache. */
static void reach_program(graph_study *study) {
    const known_routine *routines = study->table.routines;
    for (size_t index = 0; index < arrlenu(study->numbers); index++) {
        if (is_part_of_program(study, &routines[index])) {
            study->numbers[index] = REACHED;
        }
    }
    for (size_t index = 0; index < arrlenu(study->numbers); index++) {
        const size_t *callees = study->numbers[index] == REACHED ? routines[index].callees : NULL;
        for (size_t call = 0; call < arrlenu(callees); call++) {
            reach(study, callees[call]);
        }
    }
    if (study->has_firmware && study->firmware.entry >= 0) {
        reach_start_up_code(study);
    }
}

static report_routine describe(const graph_study *study, const known_routine *routine) {
    static const char *const origins[] = {"unknown", "compiler", "machine code", "stated"};
    bool is_c = study->report->kind == REPORT_C;
    return (report_routine){.name = routine->name,
                            .source = routine->source,
                            .size_origin = is_c ? origins[routine->size_origin] : NULL,
                            .record = {routine->size, 1},
                            .own_doubts = doubts_of(routine)};
}

/* The report takes over each list of callees. */
static void copy_routines(graph_study *study) {
    layout_report *report = study->report;
    size_t *last_callers = NULL;
    for (size_t index = 0; index < arrlenu(study->numbers); index++) {
        arrput(last_callers, STRATA_NO_ROUTINE);
        if (study->numbers[index] != UNREACHED) {
            study->numbers[index] = arrlen(report->routines);
            arrput(report->routines, describe(study, &study->table.routines[index]));
        }
    }
    for (size_t index = 0; index < arrlenu(last_callers); index++) {
        size_t *callees = study->table.routines[index].callees;
        if (study->numbers[index] == UNREACHED || callees == NULL) {
            continue;
        }
        size_t kept = 0;
        for (size_t call = 0; call < arrlenu(callees); call++) {
            if (last_callers[callees[call]] != index) {
                last_callers[callees[call]] = index;
                callees[kept++] = (size_t)study->numbers[callees[call]];
            }
        }
        arrsetlen(callees, kept);
        report->routines[study->numbers[index]].callees = callees;
        study->table.routines[index].callees = NULL;
    }
    arrfree(last_callers);
    for (size_t index = 0; index < arrlenu(report->entries); index++) {
        report->entries[index].routine = (size_t)study->numbers[report->entries[index].routine];
    }
}

static void add_default_entries(layout_report *report) {
    for (size_t index = 0; index < arrlenu(report->entries); index++) {
        report->routines[report->entries[index].routine].is_root = false; /* it is a handler */
    }
    for (size_t index = 0; index < arrlenu(report->routines); index++) {
        const report_routine *routine = &report->routines[index];
        if (routine->is_root || (report->kind == REPORT_C && strcmp(routine->name, "main") == 0)) {
            arrput(report->entries, ((report_entry){.routine = index}));
        }
    }
}

/* gcc writes a weak function as if it were static, so only the ELF file tells which it is. */
static void note_possibly_weak(graph_study *study) {
    for (size_t index = 0; index < arrlenu(study->table.routines); index++) {
        const known_routine *routine = &study->table.routines[index];
        if (routine->unit != NULL && strchr(routine->symbol, '.') == NULL &&
            name_index_find(&study->table.globals, routine->symbol) != NO_SUCH_NAME) {
            arrput(study->report->notes,
                   pool_format(study->report->pool,
                               "%s is taken to be static. If it is weak, it and %s are one "
                               "function, which a .calls file or the ELF file must show.",
                               routine->name, routine->symbol));
        }
    }
}

/* A `.ci` file does not name its target. On x86-64 each frame holds a return address, and is made
 * of such words. */
static bool may_be_x86_64(const routine_table *table) {
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        const known_routine *routine = &table->routines[index];
        bool is_of_words = routine->size > 0 && routine->size % sizeof(uint64_t) == 0;
        if (routine->size_origin == SIZE_FROM_COMPILER && !is_of_words) {
            return false;
        }
    }
    return true;
}

static void describe_target(graph_study *study) {
    layout_report *report = study->report;
    const layout_options *options = study->options;
    if (study->has_firmware) {
        report->exception_frame =
            study->firmware.uses_fpu ? FPU_EXCEPTION_FRAME : BASIC_EXCEPTION_FRAME;
        if (options->interrupts == NULL) {
            arrput(report->notes, "No interrupt is counted; name the handlers with --interrupt.");
        }
        return;
    }
    arrput(report->notes, "The compiler's helpers are not counted, nor are inline assembly and "
                          "exception frames; for a Cortex-M, give the linked ELF file too.");
    report->red_zone = options->abi == ABI_X86_64 ? X86_64_RED_ZONE : 0;
    if (options->abi == ABI_NOT_GIVEN && may_be_x86_64(&study->table)) {
        arrput(report->notes, "If this is x86-64 code, a leaf may use 128 bytes more than gcc "
                              "reports (the red zone); --abi=x86-64 counts them.");
    }
    note_possibly_weak(study);
}

static void note_names(graph_study *study, const char *opening, char *names) {
    if (names != NULL) {
        arrput(names, '\0');
        arrput(study->report->notes, pool_format(study->report->pool, "%s:%s", opening, names + 1));
    }
    arrfree(names);
}

static void add_listed_name(char **names, const known_routine *routine) {
    buffer_add(names, ", ");
    buffer_add(names, routine->name);
}

/* What the user would have to look up for --interrupt and for a `.calls` file. */
static void note_pointed_routines(graph_study *study) {
    char *handlers = NULL;
    char *targets = NULL;
    bool needs_targets = false;
    for (size_t index = 0; index < arrlenu(study->numbers); index++) {
        const known_routine *routine = &study->table.routines[index];
        needs_targets |= routine->calls_indirectly && study->numbers[index] != UNREACHED;
        if (routine->is_handler) {
            add_listed_name(&handlers, routine);
        }
        if (routine->is_pointed_to) {
            add_listed_name(&targets, routine);
        }
    }
    if (!needs_targets) {
        arrfree(targets);
    }
    note_names(study, "Handlers in the vector table that --interrupt does not name", handlers);
    note_names(study, "Likely targets of indirect calls, since the program holds their addresses",
               targets);
}

static bool study_graph(graph_study *study) {
    layout_report *report = study->report;
    if (!read_files(study)) {
        return false;
    }
    if (study->table.routines == NULL && report->kind == REPORT_CALLS) {
        return fail_at((text_place){*study->options->paths, 0}, "there is no routine in it");
    }
    for (size_t index = 0; index < arrlenu(study->table.routines); index++) {
        arrput(study->numbers, UNREACHED);
    }
    if (!add_named_entries(study)) {
        return false;
    }
    if (report->kind == REPORT_C) {
        describe_target(study);
    }
    if (study->options->entries == NULL) {
        reach_program(study);
    }
    if (study->has_firmware) {
        note_pointed_routines(study);
    }
    copy_routines(study);
    routine_table_release(&study->table);
    if (!overlay_routines(report)) {
        return false;
    }
    if (study->options->entries == NULL) {
        add_default_entries(report);
    }
    return total_entries(report);
}

bool report_call_graph(layout_report *report) {
    const layout_options *options = report->options;
    graph_study study = {.report = report,
                         .options = options,
                         .table = {.pool = report->pool},
                         .has_firmware = options->files[INPUT_ELF] != NULL};
    report->kind = study.has_firmware || options->files[INPUT_CI] ? REPORT_C : REPORT_CALLS;
    bool is_good = study_graph(&study);
    routine_table_release(&study.table);
    arrfree(study.numbers);
    return is_good;
}
