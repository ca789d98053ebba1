/* Static allocation, as in FORTRAN 77: each routine has one record, at a fixed address.
 *
 * Sequential allocation lays the records end to end, so a local keeps its value between calls.
 * Layered allocation, or overlaying, starts each record above those of its callees, so routines
 * that are never active together use the same bytes. lib/layout has both algorithms.
 *
 * Either way a routine cannot be active twice, so a cycle in the call graph is refused. */
#include "pascal/plan/planner.h"

#include "pascal/base/limits.h"

#include <stb/stb_ds.h>
#include <string.h>

/* A longer cycle is shown with its middle left out. */
enum { SHOWN_CALLS = 12 };

static span call_between(const program *whole, size_t caller, size_t callee) {
    const call_fact *call = whole->calls;
    while (call->callee == NULL || (size_t)call->caller->node != caller + 1 ||
           (size_t)call->callee->node != callee + 1) {
        call++;
    }
    return call->where;
}

static void refuse_cycle(compilation *job, strata_call_graph *graph, const routine *first) {
    const program *whole = job->program;
    size_t nodes = (size_t)whole->node_count;
    const routine **by_node = arena_allocate(&job->memory, nodes * sizeof *by_node);
    FOR_EACH(each, whole->routines) {
        by_node[each->symbol->node - 1] = each;
    }
    size_t *cycle = arena_allocate(&job->memory, nodes * sizeof *cycle);
    size_t length = strata_call_graph_cycle(graph, (size_t)first->symbol->node - 1, cycle);
    const char *path = "";
    for (size_t i = 0; i < length && i < SHOWN_CALLS; i++) {
        const routine *next = by_node[cycle[i]];
        if (next != NULL && next->kind != ROUTINE_BLOCK) {
            path = arena_format(&job->memory, "%s%s%s -> ", path,
                                next->kind == ROUTINE_THUNK ? "a thunk in " : "",
                                spelling(job, next->written->symbol->identifier.where));
        }
    }
    report(job, call_between(whole, cycle[0], cycle[length > 1 ? 1 : 0]),
           "static frames allow no recursion, and this call starts the cycle %s%s%s", path,
           length > SHOWN_CALLS ? "... -> " : "",
           spelling(job, first->written->symbol->identifier.where));
}

static const routine *first_recursive(const compilation *job, const strata_call_graph *graph) {
    FOR_EACH(each, job->program->routines) {
        if (strata_call_graph_is_recursive(graph, (size_t)each->symbol->node - 1)) {
            return each;
        }
    }
    return NULL;
}

void plan_static_records(compilation *job) {
    pascal_frames frames = job->options->frames;
    if (frames != FRAMES_STATIC && frames != FRAMES_SEQUENTIAL) {
        return;
    }
    strata_call_graph *graph = make_call_graph(job);
    strata_extent area = {0, 1};
    bool fits = strata_call_graph_plan_layered(graph, 1, &area) == STRATA_LAYOUT_DONE;
    const routine *recursive = fits ? first_recursive(job, graph) : NULL;
    if (recursive != NULL) {
        refuse_cycle(job, graph, recursive);
    } else if (fits && frames == FRAMES_SEQUENTIAL) {
        fits = strata_call_graph_plan_sequential(graph, &area) == STRATA_LAYOUT_DONE;
    }
    if (!fits || area.size > LIMIT_STATIC_RECORD_BYTES) {
        report(job, job->program->routines->symbol->identifier.where,
               "the static records pass the limit of 512 MiB");
    } else {
        FOR_EACH(each, job->program->routines) {
            plan_of(job, each)->record_offset =
                strata_call_graph_offset(graph, (size_t)each->symbol->node - 1);
        }
        job->plan->static_record_bytes = area.size;
        job->plan->static_bytes += area.size;
    }
    strata_call_graph_destroy(graph);
}
