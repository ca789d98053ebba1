/* The stacks of tasks. A SLICE is one machine stack and one control stack, cut from a CHUNK, which
 * is one mapping:
 *
 *   low | gap | machine 0 | machine 1 | ... | gap | control 0 | control 1 | ... | high
 *
 * The machine stacks start a little before a page boundary, so the top of one, which is always
 * touched, shares its page with the low end of the next, where a client may keep a few words. */
#ifndef LIB_FRAME_STACK_POOL_H
#define LIB_FRAME_STACK_POOL_H

#include "lib/os/thread.h"

#include <stdbool.h>
#include <stddef.h>

enum { STACK_POOL_MOST_WARM = 1024 };

typedef struct stack_chunk stack_chunk;

typedef struct {
    stack_chunk *chunk;
    size_t index;
} stack_slice;

typedef struct {
    size_t machine_bytes; /* of each slice, in whole pages */
    size_t control_bytes;
    size_t page_bytes;
    size_t most_slices; /* in a chunk */

    strata_os_lock lock; /* another thread's collection may give slices back */
    stack_chunk *open;   /* the chunks with a cold slice: a free one whose memory is given back */
    stack_chunk *full;   /* the others */
    size_t taken;
    size_t warm_count;
    stack_slice warm[STACK_POOL_MOST_WARM]; /* free and still resident, the oldest first */
} stack_pool;

/* `pool` is zeroed. */
void strata_stack_pool_start(stack_pool *pool, size_t machine_bytes, size_t control_bytes);
void strata_stack_pool_end(stack_pool *pool);

bool strata_stack_pool_take(stack_pool *pool, stack_slice *slice);

/* The slice's contents stay as they are at least until the next call. */
void strata_stack_pool_give(stack_pool *pool, stack_slice slice);

size_t strata_stack_pool_taken(stack_pool *pool);

/* The lowest address of each stack. */
char *strata_stack_pool_machine(const stack_pool *pool, stack_slice slice);
char *strata_stack_pool_control(const stack_pool *pool, stack_slice slice);

#endif
