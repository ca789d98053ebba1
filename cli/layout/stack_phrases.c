/* The words about a firmware's stacks, its calls through pointers and what has no bound. */
#include "cli/layout/phrases.h"

#include <inttypes.h>

enum { MOST_TARGETS_SHOWN = 6 };

const char *resolution_name(resolution how) {
    static const char *const names[] = {
        [RESOLVED_BY_FLOW] = "traced",     [RESOLVED_BY_CLASS] = "virtual",
        [RESOLVED_BY_LIBRARY] = "library", [RESOLVED_BY_ADDRESSES] = "address taken",
        [RESOLVED_BY_TYPE] = "by type",    [RESOLVED_BY_STATEMENT] = "stated",
        [UNRESOLVED] = "unknown"};
    return names[how];
}

const char *remedy_phrase(const layout_report *report, const report_obstacle *found) {
    switch (found->kind) {
    case UNBOUNDED_INDIRECT_CALL:
        return pool_format(report->pool, "list its targets in a .calls file, as '%s: TARGET...'",
                           found->function);
    case UNBOUNDED_UNKNOWN_TASK:
        return "name the tasks with --task=FUNCTION@SIZE";
    case UNBOUNDED_UNKNOWN_HANDLER:
        return "name the handlers with --interrupt";
    case UNBOUNDED_NESTING:
        return "say how many can be active with --nesting=N";
    default:
        return pool_format(report->pool, "give its largest frame in a .calls file, as '%s BYTES:'",
                           found->function);
    }
}

const char *cycle_remedy(const layout_report *report, const report_cycle *cycle) {
    const report_routine *first = &report->routines[cycle->routines[0]];
    const char *depth = pool_format(report->pool, "bound it with --recursion-depth=%s@N",
                                    first->source_name != NULL ? first->source_name : first->name);
    if (!cycle->has_guess) {
        return depth;
    }
    return pool_format(report->pool,
                       "it passes through a pointer that was not traced, so %slist that call's "
                       "targets in a .calls file, or %s",
                       report->options->matches_types ? "" : "try --match-types, ", depth);
}

bool shows_stacks(const layout_report *report) {
    return report->stacks != NULL && (report->stacks[0].is_task || report->stacks[0].size != 0);
}

void stack_cells(const layout_report *report, const report_stack *stack, const char **cells) {
    text_pool *pool = report->pool;
    bool has_margin = stack->reasons == 0 && stack->size != 0;
    cells[0] = stack->name;
    cells[1] = stack->function != NULL ? stack->function : "";
    cells[2] = stack->reasons == 0 ? pool_format(pool, "%" PRIu64, stack->bound) : "no bound";
    cells[3] = stack->size != 0 ? pool_format(pool, "%" PRIu64, stack->size) : "?";
    cells[4] = has_margin
                   ? pool_format(pool, "%" PRId64, (int64_t)stack->size - (int64_t)stack->bound)
                   : "?";
    cells[5] = has_margin && stack->bound > stack->size ? "may overflow"
                                                        : reasons_phrase(report, stack->reasons);
}

const char *targets_phrase(const layout_report *report, const report_pointer_call *call) {
    size_t count = arrlenu(call->targets);
    const char *text = count == 0 ? "none" : "";
    for (size_t index = 0; index < count && index < MOST_TARGETS_SHOWN; index++) {
        text = pool_format(report->pool, "%s%s%s", text, index > 0 ? " " : "",
                           report->routines[call->targets[index]].name);
    }
    return count > MOST_TARGETS_SHOWN
               ? pool_format(report->pool, "%s and %zu more", text, count - MOST_TARGETS_SHOWN)
               : text;
}
