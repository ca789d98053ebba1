/* Where the pointers of each type and activation record lie, as the collectors want to be told. */
#ifndef PASCAL_PLAN_POINTER_MAP_H
#define PASCAL_PLAN_POINTER_MAP_H

#include "pascal/plan/plan.h"

/* Values of one type, side by side: pointers, or records with a map of their own. */
typedef struct pointer_run {
    struct pointer_run *next;
    uint64_t offset, count;
    const type *type;
} pointer_run;

typedef struct pointer_map {
    uint64_t bytes;
    uint64_t words;               /* bit n is set if word n is a pointer */
    pointer_run *runs, *last_run; /* all the others */
} pointer_map;

pointer_map map_type(compilation *job, const type *of);
pointer_map map_record(compilation *job, const routine_plan *planned);

#endif
