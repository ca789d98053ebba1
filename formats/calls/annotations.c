/* What `.calls` files say of a firmware. A stated list of targets is held against what the code
 * shows, so that it fails when it goes stale. */
#include "formats/calls/routines.h"

#include <inttypes.h>
#include <string.h>

/* A larger set of targets gets a routine that stands for it. */
enum { MOST_EXPANDED = 48, MOST_MISSING_SHOWN = 8 };

/* A line with its names looked up. The arrays are stb_ds's. */
typedef struct statement {
    const annotation *line;
    size_t *routines; /* that its function became */
    size_t *callees;
    size_t *ruled_out;
    bool is_list;
    bool is_shared; /* it is the line for INDIRECT_CALL */
} statement;

typedef struct annotator {
    routine_table *table;
    statement *statements;
    bool *is_mentioned; /* after the colon of any line */
} annotator;

static bool holds(const size_t *routines, size_t routine) {
    for (size_t index = 0; index < arrlenu(routines); index++) {
        if (routines[index] == routine) {
            return true;
        }
    }
    return false;
}

static bool fail_as_ambiguous(routine_table *table, const char *name, text_place place) {
    return fail_at(place, "several routines are named '%s'; write %s", name,
                   routine_choices(table, name));
}

static bool is_called_by_a_line(const annotation *lines, const char *name) {
    for (size_t index = 0; index < arrlenu(lines); index++) {
        for (size_t each = 0; each < arrlenu(lines[index].callees); each++) {
            if (strcmp(lines[index].callees[each], name) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* A line with a size may describe a function outside the image, as in a ROM. */
static bool find_subject(routine_table *table, const annotation *lines, statement *stated) {
    const annotation *line = stated->line;
    bool is_ambiguous = false;
    for (const annotation *earlier = lines; earlier < line; earlier++) {
        if (strcmp(earlier->name, line->name) == 0) {
            return fail_at(line->place, "'%s' is repeated; it was first given at %s:%" PRIu64,
                           line->name, earlier->place.path, earlier->place.line);
        }
    }
    stated->routines = routines_named(table, line->name, &is_ambiguous);
    if (stated->is_shared || stated->routines != NULL || is_inlined_anywhere(table, line->name)) {
        return !is_ambiguous || fail_as_ambiguous(table, line->name, line->place);
    }
    const char *message = pool_format(table->pool, "'%s' is not in the build%s", line->name,
                                      nearest_name_phrase(table, line->name));
    if (!line->has_size) {
        return fail_at(line->place, "%s", message);
    }
    if (is_called_by_a_line(lines, line->name)) {
        size_t added = global_routine(table, line->name);
        routine_add_code(&table->routines[added]);
        arrput(stated->routines, added);
    } else {
        arrput(table->warnings, ((text_warning){line->place, message}));
    }
    return true;
}

static bool find_callees(annotator *state, statement *stated) {
    routine_table *table = state->table;
    const annotation *line = stated->line;
    for (size_t index = 0; index < arrlenu(line->callees); index++) {
        bool is_ruled_out = line->callees[index][0] == '!';
        const char *name = line->callees[index] + is_ruled_out;
        bool is_ambiguous = false;
        size_t *found = routines_named(table, name, &is_ambiguous);
        bool is_found = found != NULL;
        for (size_t each = 0; each < arrlenu(found); each++) {
            state->is_mentioned[found[each]] = true;
            if (is_ruled_out) {
                arrput(stated->ruled_out, found[each]);
            } else {
                arrput(stated->callees, found[each]);
            }
        }
        arrfree(found);
        if (is_ambiguous) {
            return fail_as_ambiguous(table, name, line->place);
        }
        if (!is_found && !is_inlined_anywhere(table, name)) {
            return fail_at(line->place, "'%s' calls '%s', which is not in the build%s", line->name,
                           name, nearest_name_phrase(table, name));
        }
    }
    return true;
}

/* 0 if the line is not about the instruction, and more the nearer its function is to it. */
static size_t closeness(routine_table *table, const statement *stated, size_t routine,
                        uint32_t address) {
    size_t depth = inlining_depth(table, &table->routines[routine], address, stated->line->name);
    return depth > 0 ? depth + 1 : holds(stated->routines, routine);
}

static const statement *list_for(annotator *state, size_t routine, const pointer_call *call) {
    const statement *best = NULL;
    size_t nearest = 0;
    for (size_t index = 0; index < arrlenu(state->statements); index++) {
        const statement *stated = &state->statements[index];
        size_t near =
            stated->is_list ? closeness(state->table, stated, routine, call->place.address) : 0;
        if (near > nearest ||
            (stated->is_shared && best == NULL && call->how >= RESOLVED_BY_ADDRESSES)) {
            best = stated;
            nearest = near;
        }
    }
    return best;
}

/* A list must name each function that was traced to the call. One that only may get there must be
 * named by some line, so that a new one is noticed. */
static bool check_list(annotator *state, const statement *stated, const pointer_call *call) {
    routine_table *table = state->table;
    const size_t *fitting = call->fitting != NO_SET ? table->sets[call->fitting].members : NULL;
    size_t traced = arrlenu(call->targets);
    const char *names = "";
    const char *first = NULL;
    size_t count = 0;
    for (size_t index = 0; index < traced + arrlenu(fitting); index++) {
        size_t target = index < traced ? call->targets[index] : fitting[index - traced];
        bool is_missing = index < traced
                              ? !holds(stated->callees, target) && !holds(stated->ruled_out, target)
                              : !state->is_mentioned[target] && !holds(call->targets, target);
        if (is_missing && count++ < MOST_MISSING_SHOWN) {
            first = first != NULL ? first : table->routines[target].name;
            names = pool_format(table->pool, "%s, %s", names, table->routines[target].name);
        }
    }
    if (count == 0) {
        return true;
    }
    const char *place = call->place.source != NULL
                            ? call->place.source
                            : pool_format(table->pool, "0x%" PRIx32, call->place.address);
    return fail_at(stated->line->place,
                   "the list for '%s' misses%s%s, which the call at %s may reach; add each, or "
                   "rule it out as in '!%s'",
                   stated->line->name, names + 1, count > MOST_MISSING_SHOWN ? " and more" : "",
                   place, first);
}

/* Returns whether there was any. */
static bool remove_obstacles(routine_code *code, unbounded_reason kind, uint32_t address) {
    size_t count = arrlenu(code->obstacles);
    for (size_t index = count; index-- > 0;) {
        if (code->obstacles[index].kind == kind &&
            code->obstacles[index].place.address == address) {
            arrdel(code->obstacles, index);
        }
    }
    return arrlenu(code->obstacles) < count;
}

static bool apply_lists(annotator *state, size_t index) {
    routine_code *code = state->table->routines[index].code;
    for (size_t each = 0; each < arrlenu(code->pointer_calls); each++) {
        pointer_call *call = &code->pointer_calls[each];
        const statement *stated = list_for(state, index, call);
        if (stated == NULL) {
            continue;
        }
        if (!check_list(state, stated, call)) {
            return false;
        }
        arrfree(call->targets);
        for (size_t callee = 0; callee < arrlenu(stated->callees); callee++) {
            arrput(call->targets, stated->callees[callee]);
        }
        call->how = RESOLVED_BY_STATEMENT;
        call->others = NO_SET;
        remove_obstacles(code, UNBOUNDED_INDIRECT_CALL, call->place.address);
    }
    return true;
}

/* A stated size is that of the function's whole frame; an inlined function's adds to its host's. It
 * never lowers what was measured, and answers nothing unless it covers that. */
static void apply_size(routine_table *table, const statement *stated, size_t index) {
    known_routine *routine = &table->routines[index];
    routine_code *code = routine->code;
    uint64_t size = stated->line->size;
    bool is_own = holds(stated->routines, index);
    bool applies = is_own && size >= routine->size;
    for (size_t each = arrlenu(code->obstacles); each-- > 0;) {
        obstacle found = code->obstacles[each];
        if (found.kind != UNBOUNDED_INDIRECT_CALL &&
            (is_own ? applies : closeness(table, stated, index, found.place.address) > 0)) {
            arrdel(code->obstacles, each);
            applies = true;
        }
    }
    if (!applies) {
        return;
    }
    routine->size = is_own ? size : routine->size + size;
    routine->size_origin = SIZE_STATED;
    for (size_t each = 0; each < arrlenu(code->calls); each++) {
        code->calls[each].depth = routine->size;
    }
    for (size_t each = 0; each < arrlenu(code->pointer_calls); each++) {
        code->pointer_calls[each].depth = routine->size;
    }
}

/* Callees that no call through a pointer accounts for are calls that the code does not show. */
static void add_stated_calls(routine_table *table, const statement *stated) {
    for (size_t index = 0; index < arrlenu(stated->routines); index++) {
        known_routine *routine = &table->routines[stated->routines[index]];
        routine->stated = stated->line->place;
        bool is_hidden = stated->line->has_size || routine->code->pointer_calls == NULL;
        for (size_t each = 0; is_hidden && each < arrlenu(stated->callees); each++) {
            arrput(routine->callees, stated->callees[each]);
        }
    }
}

static bool apply_statements(annotator *state) {
    routine_table *table = state->table;
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        for (size_t each = 0; each < arrlenu(state->statements); each++) {
            if (state->statements[each].line->has_size) {
                apply_size(table, &state->statements[each], index);
            }
        }
        if (!apply_lists(state, index)) {
            return false;
        }
    }
    for (size_t each = 0; each < arrlenu(state->statements); each++) {
        add_stated_calls(table, &state->statements[each]);
    }
    return true;
}

bool apply_annotations(routine_table *table, const annotation *lines) {
    annotator state = {.table = table};
    bool is_good = true;
    for (size_t index = 0; is_good && index < arrlenu(lines); index++) {
        arrput(state.statements,
               ((statement){.line = &lines[index],
                            .is_list = !lines[index].has_size || lines[index].callees != NULL,
                            .is_shared = strcmp(lines[index].name, INDIRECT_CALL) == 0}));
        is_good = find_subject(table, lines, &arrlast(state.statements));
    }
    for (size_t index = 0; index <= arrlenu(table->routines); index++) {
        arrput(state.is_mentioned, false);
    }
    for (size_t index = 0; is_good && index < arrlenu(state.statements); index++) {
        is_good = find_callees(&state, &state.statements[index]);
    }
    is_good = is_good && apply_statements(&state);
    for (size_t index = 0; index < arrlenu(state.statements); index++) {
        arrfree(state.statements[index].routines);
        arrfree(state.statements[index].callees);
        arrfree(state.statements[index].ruled_out);
    }
    arrfree(state.statements);
    arrfree(state.is_mentioned);
    return is_good;
}

static size_t stand_in_for(routine_table *table, size_t number) {
    routine_set *set = &table->sets[number];
    if (set->stand_in == NO_SUCH_ROUTINE) {
        const char *name = pool_format(table->pool, "(any of %zu functions, set %zu)",
                                       arrlenu(set->members), number + 1);
        set->stand_in = (ptrdiff_t)routine_table_add(table, name, NULL);
        known_routine *routine = &table->routines[set->stand_in];
        routine->size_origin = SIZE_FROM_CODE;
        routine_add_code(routine);
        for (size_t index = 0; index < arrlenu(set->members); index++) {
            arrput(routine->code->calls, ((known_call){.callee = set->members[index]}));
        }
    }
    return (size_t)set->stand_in;
}

static void add_calls(routine_code *code, const pointer_call *call, const size_t *callees,
                      size_t count) {
    for (size_t index = 0; index < count; index++) {
        bool is_guess = callees != call->targets &&
                        (call->how == RESOLVED_BY_ADDRESSES || call->how == RESOLVED_BY_TYPE);
        arrput(code->calls, ((known_call){callees[index], call->depth, call->place, is_guess}));
    }
}

void join_pointer_calls(routine_table *table) {
    for (size_t index = 0; index < arrlenu(table->routines); index++) {
        routine_code *code = table->routines[index].code;
        for (size_t each = 0; each < arrlenu(code->pointer_calls); each++) {
            const pointer_call *call = &code->pointer_calls[each];
            const size_t *others =
                call->others != NO_SET ? table->sets[call->others].members : NULL;
            add_calls(code, call, call->targets, arrlenu(call->targets));
            if (arrlenu(others) > MOST_EXPANDED) {
                add_calls(code, call, &(size_t){stand_in_for(table, (size_t)call->others)}, 1);
            } else {
                add_calls(code, call, others, arrlenu(others));
            }
        }
        known_routine *routine = &table->routines[index];
        for (size_t each = 0; each < arrlenu(routine->callees); each++) {
            arrput(code->calls,
                   ((known_call){.callee = routine->callees[each], .depth = routine->size}));
        }
        arrsetlen(routine->callees, 0);
        for (size_t each = 0; each < arrlenu(code->calls); each++) {
            arrput(routine->callees, code->calls[each].callee);
        }
    }
}
