/* Static storage planning: where each field of a record lies, which routines' records can share
 * space, and how variables that are declared to overlap are placed. Sizes and alignments are the
 * caller's, so any target can be described. */
#ifndef STRATA_LAYOUT_H
#define STRATA_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strata/api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The space that a value needs, in bytes. An empty record is {0, 1}. */
typedef struct strata_extent {
    uint64_t size;
    uint64_t alignment;
} strata_extent;

/* Records.
 *
 * A record is built by appending its fields in order and then finishing it, which gives the
 * offsets that a C compiler gives a struct. Each call returns false, and changes nothing, when an
 * alignment is not a power of two or a size would pass 2^64 - 1. */

/* Places `field` after all that `record` holds, and stores where in `offset`. */
STRATA_API bool strata_layout_append(strata_extent *record, strata_extent field, uint64_t *offset);

/* Makes `area` large enough to hold `variant` at offset 0, as a C union does. */
STRATA_API bool strata_layout_overlay(strata_extent *area, strata_extent variant);

/* Pads the end of `record`, so that each element of an array of it is aligned. */
STRATA_API bool strata_layout_finish(strata_extent *record);

/* Turns `element` into an array of `count` of it. */
STRATA_API bool strata_layout_repeat(strata_extent *element, uint64_t count);

/* Call graphs.
 *
 * Add the routines and their calls, make a plan, then ask about each routine. The answers describe
 * the last plan, and hold until the graph changes. Planning takes time in proportion to the
 * routines and calls, and uses no recursion.
 *
 * Routines that can all reach each other form a group; any other routine is a group by itself. */
typedef struct strata_call_graph strata_call_graph;

#define STRATA_NO_ROUTINE SIZE_MAX

typedef enum strata_layout_status {
    STRATA_LAYOUT_DONE,
    STRATA_LAYOUT_NO_MEMORY,
    STRATA_LAYOUT_TOO_LARGE, /* a size or an offset does not fit */
    STRATA_LAYOUT_CYCLE,
    STRATA_LAYOUT_CONTRADICTION
} strata_layout_status;

/* NULL if memory runs out. */
STRATA_API strata_call_graph *strata_call_graph_create(void);
STRATA_API void strata_call_graph_destroy(strata_call_graph *graph);

/* Routines are numbered from 0 in the order added. False if memory runs out or the alignment is
 * not a power of two. */
STRATA_API bool strata_call_graph_add_routine(strata_call_graph *graph, strata_extent record);

/* A call may be repeated. False if memory runs out or either routine has not been added. */
STRATA_API bool strata_call_graph_add_call(strata_call_graph *graph, size_t caller, size_t callee);

/* Lays the records end to end, in the order added, and stores the space they need in `area`. */
STRATA_API strata_layout_status strata_call_graph_plan_sequential(strata_call_graph *graph,
                                                                  strata_extent *area);

/* Starts each record above those of all the routines that it can reach, so that routines which are
 * never active together share space. The size of `area` is also the deepest that a stack of these
 * records can get.
 *
 * The records of a recursive group lie end to end, `depth` times over: space for each of its
 * routines to be active `depth` times at once. A depth of 0 allows no recursion: a cycle then gives
 * STRATA_LAYOUT_CYCLE, and leaves the plan for a depth of 1. */
STRATA_API strata_layout_status strata_call_graph_plan_layered(strata_call_graph *graph,
                                                               uint64_t depth, strata_extent *area);

/* Where the routine's (first) record starts. */
STRATA_API uint64_t strata_call_graph_offset(const strata_call_graph *graph, size_t routine);

/* The rest need a layered plan. */

/* The space that a call of the routine needs, with all that it can call. */
STRATA_API uint64_t strata_call_graph_need(const strata_call_graph *graph, size_t routine);

/* The next step of the heaviest path: of the routines outside this one's group that the group
 * calls, the one that needs most. STRATA_NO_ROUTINE if there is none. */
STRATA_API size_t strata_call_graph_heaviest_callee(const strata_call_graph *graph, size_t routine);

/* The number of the routine's group. Groups count from 0, and call only lower numbers. */
STRATA_API size_t strata_call_graph_group(const strata_call_graph *graph, size_t routine);

STRATA_API bool strata_call_graph_is_recursive(const strata_call_graph *graph, size_t routine);

/* Stores a shortest cycle that starts with the routine: each calls the next, and the last calls the
 * first. Returns its length, or 0 if the routine is not recursive. `cycle` needs room for every
 * routine of the graph. Takes time in proportion to the calls that the group makes. */
STRATA_API size_t strata_call_graph_cycle(strata_call_graph *graph, size_t routine, size_t *cycle);

/* Storage association.
 *
 * Variables that are tied together, as FORTRAN's EQUIVALENCE ties them, form a set in which each
 * has a fixed place. At first each variable is a set by itself. */
typedef struct strata_association strata_association;

/* The variables are numbered from 0. NULL if memory runs out. */
STRATA_API strata_association *strata_association_create(size_t variables);
STRATA_API void strata_association_destroy(strata_association *association);

/* Makes `second` start `distance` bytes after `first` starts. Nothing changes if that contradicts
 * earlier ties, or would put two starts more than INT64_MAX bytes apart. */
STRATA_API strata_layout_status strata_association_tie(strata_association *association,
                                                       size_t first, size_t second,
                                                       int64_t distance);

/* The variable that stands for this one's set, until the next tie. */
STRATA_API size_t strata_association_set(const strata_association *association, size_t variable);

/* How far the variable starts after the lowest start in its set. */
STRATA_API uint64_t strata_association_offset(const strata_association *association,
                                              size_t variable);

#ifdef __cplusplus
}
#endif

#endif
