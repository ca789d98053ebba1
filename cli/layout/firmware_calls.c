/* Each call of a routine with its own depth, source line and limit on recursion. */
#include "cli/command.h"
#include "cli/layout/graph_study.h"

#include <inttypes.h>
#include <string.h>

/* A stated depth, with the routines that its function became. */
typedef struct named_depth {
    sized_name given;
    size_t *routines;
    size_t limit; /* in the report, for the routine that is being copied; as in report_call */
} named_depth;

static const char *place_phrase(const graph_study *study, code_place place) {
    return place.source != NULL ? place.source
                                : pool_format(study->report->pool, "0x%" PRIx32, place.address);
}

void report_obstacle_at(graph_study *study, size_t routine, obstacle found) {
    const char *name = innermost_name(&study->table.routines[routine], found.place.address);
    arrput(study->report->obstacles,
           ((report_obstacle){found.kind, name, place_phrase(study, found.place), found.reason}));
}

bool check_depths(graph_study *study) {
    for (size_t index = 0; index < arrlenu(study->options->depths); index++) {
        const char *name = study->options->depths[index].name;
        bool is_ambiguous = false;
        size_t *found = routines_named(&study->table, name, &is_ambiguous);
        bool is_known = (found != NULL && !is_ambiguous) ||
                        (found == NULL && is_inlined_anywhere(&study->table, name));
        arrfree(found);
        if (!is_known && routine_for_option(study, "--recursion-depth", name) < 0) {
            return false;
        }
    }
    return true;
}

static named_depth *list_depths(graph_study *study) {
    named_depth *depths = NULL;
    for (size_t index = 0; index < arrlenu(study->options->depths); index++) {
        arrput(depths, ((named_depth){.given = study->options->depths[index]}));
    }
    for (size_t index = 0; index < arrlenu(study->firmware.depths); index++) {
        known_depth shipped = study->firmware.depths[index];
        arrput(depths, ((named_depth){.given = {shipped.name, shipped.depth}}));
    }
    for (size_t index = 0; index < arrlenu(depths); index++) {
        bool is_ambiguous = false;
        depths[index].routines =
            routines_named(&study->table, depths[index].given.name, &is_ambiguous);
    }
    return depths;
}

static bool is_among(const size_t *routines, size_t routine) {
    for (size_t index = 0; index < arrlenu(routines); index++) {
        if (routines[index] == routine) {
            return true;
        }
    }
    return false;
}

/* A function that is active N times has at most N calls open, whichever routines it became. Each of
 * those gets the whole count, since one activation may pass through several. */
static size_t limit_of(graph_study *study, named_depth *depths, size_t caller, code_place place) {
    for (size_t index = 0; index < arrlenu(depths); index++) {
        named_depth *named = &depths[index];
        bool is_whole = is_among(named->routines, caller);
        if (!is_whole && inlining_depth(&study->table, &study->table.routines[caller],
                                        place.address, named->given.name) == 0) {
            continue;
        }
        if (named->limit == 0) {
            arrput(study->report->limits,
                   ((recursion_limit){named->given.name, named->given.size, is_whole}));
            named->limit = arrlenu(study->report->limits);
        }
        return named->limit;
    }
    return 0;
}

static void add_call(graph_study *study, named_depth *depths, size_t caller, known_call call) {
    arrput(study->report->routines[study->numbers[caller]].calls,
           ((report_call){(size_t)study->numbers[call.callee], call.depth, call.place.source,
                          limit_of(study, depths, caller, call.place), call.is_guess}));
}

static void add_target(graph_study *study, report_pointer_call *shown, size_t target) {
    size_t number = (size_t)study->numbers[target];
    if (!is_among(shown->targets, number)) {
        arrput(shown->targets, number);
    }
}

static void add_pointer_call(graph_study *study, const known_routine *routine,
                             const pointer_call *call) {
    report_pointer_call shown = {innermost_name(routine, call->place.address),
                                 place_phrase(study, call->place), call->how, NULL};
    const routine_set *others = call->others != NO_SET ? &study->table.sets[call->others] : NULL;
    for (size_t index = 0; index < arrlenu(call->targets); index++) {
        arrput(shown.targets, (size_t)study->numbers[call->targets[index]]);
    }
    if (others != NULL && others->stand_in != NO_SUCH_ROUTINE) {
        add_target(study, &shown, (size_t)others->stand_in);
    } else {
        for (size_t index = 0; others != NULL && index < arrlenu(others->members); index++) {
            add_target(study, &shown, others->members[index]);
        }
    }
    arrput(study->report->pointer_calls, shown);
}

static void copy_calls_of(graph_study *study, named_depth *depths, size_t index) {
    const known_routine *routine = &study->table.routines[index];
    const routine_code *code = routine->code;
    for (size_t each = 0; each < arrlenu(depths); each++) {
        depths[each].limit = 0;
    }
    if (code == NULL) {
        for (size_t each = 0; each < arrlenu(routine->callees); each++) {
            add_call(study, depths, index,
                     (known_call){.callee = routine->callees[each], .depth = routine->size});
        }
        return;
    }
    for (size_t each = 0; each < arrlenu(code->calls); each++) {
        add_call(study, depths, index, code->calls[each]);
    }
    for (size_t each = 0; each < arrlenu(code->pointer_calls); each++) {
        add_pointer_call(study, routine, &code->pointer_calls[each]);
    }
    for (size_t each = 0; each < arrlenu(code->obstacles); each++) {
        report_obstacle_at(study, index, code->obstacles[each]);
    }
}

void copy_calls(graph_study *study) {
    named_depth *depths = list_depths(study);
    for (size_t index = 0; index < arrlenu(study->numbers); index++) {
        if (study->numbers[index] != UNREACHED) {
            copy_calls_of(study, depths, index);
        }
    }
    for (size_t index = 0; index < arrlenu(depths); index++) {
        arrfree(depths[index].routines);
    }
    arrfree(depths);
}
