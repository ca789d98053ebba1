/* The stack depot: each distinct call stack is stored once, and known by a small number. */
#ifndef CHECKER_STACKS_DEPOT_H
#define CHECKER_STACKS_DEPOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A stack's offset in the depot, in granules. A newer stack has a higher one; 0 is no stack. */
typedef uint32_t stack_id;

enum { STACK_ID_BITS = 22, DEPOT_GRANULE = 64, DEFAULT_DEPTH = 16, MOST_DEPTH = 64 };

/* One frame, and the way to the next. The offsets count from a base, which starts as the innermost
 * stack pointer and becomes the frame pointer of each function that needs one. */
typedef struct stack_step {
    uintptr_t pc;
    int32_t new_base;       /* where the frame pointer is saved, or one of these: */
    int32_t return_address; /* where the next step's pc is */
} stack_step;

enum { SAME_BASE = INT32_MIN, BASE_IN_REGISTER };

typedef struct stored_stack {
    stack_id next_in_bucket;
    uint32_t parent; /* the stack that it branches from, or for a root the depot's generation */
    uint32_t branch; /* the first step in which the two differ */
    uint32_t depth;
    stack_step steps[];
} stored_stack;

typedef struct stack_depot {
    char *start;
    size_t size;
    stack_id end; /* the next stack's id */
} stack_depot;

extern stack_depot depot;

/* The registers of a function at a call. */
typedef struct call_site {
    uintptr_t pc, stack_pointer, frame_pointer;
} call_site;

/* The call that entered the function in which this stands. */
#define THIS_CALL()                                                                                \
    ((call_site){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(),         \
                 *(uintptr_t *)__builtin_frame_address(0)})

/* Returns false if there is no address space. */
bool depot_start(unsigned depth);

/* Identifies the stack of a call that is still active. Sets `is_new` if it had to be stored. */
stack_id depot_capture(const call_site *call, bool *is_new);

/* Gives new ids to all stacks from now on, and forgets what it knew of the program's code. */
void depot_begin_generation(void);

static inline const stored_stack *depot_stack(stack_id id) {
    return (const stored_stack *)(depot.start + (size_t)id * DEPOT_GRANULE);
}

#endif
