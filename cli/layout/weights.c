/* The need of each routine, where a call may be made with only part of the caller's frame in use,
 * and where each cycle has its own depth. */
#include "cli/layout/report.h"

#include <inttypes.h>

/* What is known of one routine of a recursive group. The paths use no call that has a limit. */
typedef struct member {
    uint64_t weight;   /* the most that it has in use at a call within the group */
    uint64_t lead;     /* the longest path from it within the group */
    uint64_t tail;     /* and the longest that may also leave the group */
    size_t open_calls; /* whose callees are not done */
    size_t *callers;
} member;

typedef struct group {
    layout_report *report;
    const size_t *routines; /* in rising order */
    member *members;
} group;

static uint64_t larger(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

/* The routine's place in the group, or -1. */
static ptrdiff_t place_in(const size_t *routines, size_t routine) {
    size_t low = 0;
    size_t high = arrlenu(routines);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (routines[middle] < routine) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < arrlenu(routines) && routines[low] == routine ? (ptrdiff_t)low : -1;
}

/* Its need by its own frame and the calls that leave its group. */
static void weigh_exits(layout_report *report, const size_t *routines, report_routine *routine) {
    routine->need = routine->record.size;
    routine->heaviest_callee = STRATA_NO_ROUTINE;
    for (size_t index = 0; index < arrlenu(routine->calls); index++) {
        const report_call *call = &routine->calls[index];
        uint64_t need = add_sizes(call->depth, report->routines[call->callee].need);
        bool is_first = routine->heaviest_callee == STRATA_NO_ROUTINE;
        if (place_in(routines, call->callee) < 0 &&
            (need > routine->need || (need == routine->need && is_first))) {
            routine->need = need;
            routine->heaviest_callee = call->callee;
            routine->call_source = call->source;
        }
    }
}

static const report_routine *routine_at(const group *cycle, size_t place) {
    return &cycle->report->routines[cycle->routines[place]];
}

static void list_members(group *cycle) {
    for (size_t place = 0; place < arrlenu(cycle->routines); place++) {
        arrput(cycle->members, ((member){.tail = routine_at(cycle, place)->need}));
    }
    for (size_t place = 0; place < arrlenu(cycle->members); place++) {
        const report_call *calls = routine_at(cycle, place)->calls;
        for (size_t index = 0; index < arrlenu(calls); index++) {
            ptrdiff_t callee = place_in(cycle->routines, calls[index].callee);
            if (callee >= 0) {
                cycle->members[place].weight =
                    larger(cycle->members[place].weight, calls[index].depth);
            }
            if (callee >= 0 && calls[index].limit == 0) {
                cycle->members[place].open_calls++;
                arrput(cycle->members[callee].callers, place);
            }
        }
    }
}

static void find_paths_from(group *cycle, size_t place) {
    const report_call *calls = routine_at(cycle, place)->calls;
    member *from = &cycle->members[place];
    for (size_t index = 0; index < arrlenu(calls); index++) {
        ptrdiff_t callee = place_in(cycle->routines, calls[index].callee);
        if (callee >= 0 && calls[index].limit == 0) {
            from->lead =
                larger(from->lead, add_sizes(calls[index].depth, cycle->members[callee].lead));
            from->tail =
                larger(from->tail, add_sizes(calls[index].depth, cycle->members[callee].tail));
        }
    }
}

/* Kahn's topological sort. Returns false if there is a cycle with no limited call in it. */
static bool find_paths(group *cycle) {
    size_t *ready = NULL;
    size_t done = 0;
    for (size_t place = 0; place < arrlenu(cycle->members); place++) {
        if (cycle->members[place].open_calls == 0) {
            arrput(ready, place);
        }
    }
    for (; arrlenu(ready) > 0; done++) {
        size_t place = arrpop(ready);
        const size_t *callers = cycle->members[place].callers;
        find_paths_from(cycle, place);
        for (size_t index = 0; index < arrlenu(callers); index++) {
            if (--cycle->members[callers[index]].open_calls == 0) {
                arrput(ready, callers[index]);
            }
        }
    }
    arrfree(ready);
    return done == arrlenu(cycle->members);
}

/* A stack is a path to the first limited call, then a turn for each such call, and then the way
 * out. This is all but the first, for the limits of one routine's calls. A function that calls only
 * itself has one call fewer open than it has activations. */
static uint64_t weigh_turns(group *cycle, size_t place, uint64_t *way_out, const char **depths) {
    const report_call *calls = routine_at(cycle, place)->calls;
    size_t lowest = SIZE_MAX;
    size_t highest = 0;
    uint64_t sum = 0;
    for (size_t index = 0; index < arrlenu(calls); index++) {
        lowest =
            calls[index].limit != 0 && calls[index].limit < lowest ? calls[index].limit : lowest;
        highest = larger(highest, calls[index].limit);
    }
    for (size_t number = lowest; number <= highest; number++) {
        const recursion_limit *limit = &cycle->report->limits[number - 1];
        bool is_used = false;
        bool calls_itself = limit->is_whole;
        uint64_t turn = 0;
        for (size_t index = 0; index < arrlenu(calls); index++) {
            ptrdiff_t callee =
                calls[index].limit == number ? place_in(cycle->routines, calls[index].callee) : -1;
            if (callee >= 0) {
                const member *next = &cycle->members[callee];
                turn = larger(turn, add_sizes(calls[index].depth, next->lead));
                *way_out = larger(*way_out, next->tail > next->lead ? next->tail - next->lead : 0);
                calls_itself &= (size_t)callee == place;
                is_used = true;
            }
        }
        if (is_used) {
            sum = add_sizes(sum, multiply_size(turn, limit->depth - calls_itself));
            *depths = pool_format(cycle->report->pool, "%s%s%s %" PRIu64 " deep", *depths,
                                  **depths != '\0' ? " and " : "", limit->name, limit->depth);
        }
    }
    return sum;
}

static void weigh_by_limits(group *cycle) {
    uint64_t turns = 0;
    uint64_t way_out = 0;
    const char *depths = "";
    for (size_t place = 0; place < arrlenu(cycle->members); place++) {
        turns = add_sizes(turns, weigh_turns(cycle, place, &way_out, &depths));
    }
    for (size_t place = 0; place < arrlenu(cycle->members); place++) {
        report_routine *routine = &cycle->report->routines[cycle->routines[place]];
        const member *each = &cycle->members[place];
        routine->need = larger(each->tail, add_sizes(add_sizes(each->lead, turns), way_out));
        routine->depths = depths;
    }
}

/* Every routine is active `depth` times. */
static void weigh_evenly(group *cycle, uint64_t depth, const char *depths) {
    uint64_t round = 0;
    uint64_t way_out = 0;
    for (size_t place = 0; place < arrlenu(cycle->members); place++) {
        uint64_t need = routine_at(cycle, place)->need;
        uint64_t weight = cycle->members[place].weight;
        round = add_sizes(round, weight);
        way_out = larger(way_out, need > weight ? need - weight : 0);
    }
    for (size_t place = 0; place < arrlenu(cycle->members); place++) {
        report_routine *routine = &cycle->report->routines[cycle->routines[place]];
        routine->need = add_sizes(multiply_size(round, depth), way_out);
        routine->depths = depths;
        routine->own_reasons |= depths == NULL ? 1U << UNBOUNDED_RECURSION : 0;
    }
}

/* Follows calls among the routines that the sort left, until one comes round again. It prefers a
 * call that closes the cycle, and then one that is sure. */
static report_cycle find_unbounded(const group *cycle) {
    report_cycle found = {.group_size = arrlenu(cycle->routines)};
    size_t *steps = NULL; /* one more than each member's place on the path, or 0 */
    const report_call **taken = NULL;
    size_t place = 0;
    for (size_t each = 0; each < arrlenu(cycle->members); each++) {
        arrput(steps, 0);
        place = cycle->members[place].open_calls == 0 ? each : place;
    }
    while (steps != NULL && steps[place] == 0) {
        const report_call *calls = routine_at(cycle, place)->calls;
        const report_call *best = NULL;
        size_t best_score = 0;
        steps[place] = arrlenu(taken) + 1;
        for (size_t index = 0; index < arrlenu(calls); index++) {
            ptrdiff_t callee =
                calls[index].limit == 0 ? place_in(cycle->routines, calls[index].callee) : -1;
            size_t score = callee >= 0 && cycle->members[callee].open_calls > 0
                               ? 1 + 2 * steps[callee] + !calls[index].is_guess
                               : 0;
            if (score > best_score) {
                best = &calls[index];
                best_score = score;
                place = (size_t)callee;
            }
        }
        arrput(taken, best);
    }
    if (taken != NULL) {
        arrput(found.routines, cycle->routines[place]);
        for (size_t step = steps[place] - 1; step < arrlenu(taken) && taken[step] != NULL; step++) {
            found.has_guess |= taken[step]->is_guess;
            if (step + 1 < arrlenu(taken)) {
                arrput(found.routines, taken[step]->callee);
            }
        }
    }
    arrfree(steps);
    arrfree(taken);
    return found;
}

/* On a path, one routine stands for its group, and leaves it by the heaviest call of any. */
static void give_all_same_exit(layout_report *report, const size_t *routines,
                               report_routine heaviest) {
    for (size_t place = 0; place < arrlenu(routines); place++) {
        report_routine *routine = &report->routines[routines[place]];
        routine->heaviest_callee = heaviest.heaviest_callee;
        routine->call_source = heaviest.call_source;
        routine->need = larger(routine->need, heaviest.need);
    }
}

static report_cycle weigh_recursion(layout_report *report, const size_t *routines) {
    group cycle = {report, routines, NULL};
    report_cycle unbounded = {0};
    report_routine heaviest = report->routines[*routines];
    uint64_t depth = report->options->recursion_depth;
    bool grows = false;
    list_members(&cycle);
    for (size_t place = 0; place < arrlenu(cycle.members); place++) {
        grows |= cycle.members[place].weight > 0;
        heaviest =
            routine_at(&cycle, place)->need > heaviest.need ? *routine_at(&cycle, place) : heaviest;
    }
    if (!grows) {
        weigh_evenly(&cycle, 1, "of tail calls, which take no stack");
    } else if (find_paths(&cycle)) {
        weigh_by_limits(&cycle);
    } else if (depth != 0) {
        weigh_evenly(&cycle, depth, pool_format(report->pool, "%" PRIu64 " deep", depth));
    } else {
        unbounded = find_unbounded(&cycle);
        weigh_evenly(&cycle, 1, NULL);
    }
    give_all_same_exit(report, routines, heaviest);
    for (size_t place = 0; place < arrlenu(cycle.members); place++) {
        arrfree(cycle.members[place].callers);
    }
    arrfree(cycle.members);
    return unbounded;
}

report_cycle weigh_group(layout_report *report, const size_t *members) {
    report_cycle unbounded = {0};
    for (size_t place = 0; place < arrlenu(members); place++) {
        weigh_exits(report, members, &report->routines[members[place]]);
    }
    if (report->routines[*members].is_recursive) {
        unbounded = weigh_recursion(report, members);
    }
    for (size_t place = 0; place < arrlenu(members); place++) {
        report_routine *routine = &report->routines[members[place]];
        routine->offset = routine->need - routine->record.size;
    }
    return unbounded;
}
