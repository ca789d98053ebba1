/* A pool of stacks. A freed stack stays WARM, still resident, so that a loop that makes and ends
 * tasks makes no system call. When too many are warm, the older half go COLD: their memory goes
 * back to the system. */
#include "lib/frame/stack_pool.h"
#include "lib/base/assert.h"

#include "lib/frame/sanitizer.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "lib/os/reserve.h"

#include <stdint.h>
#include <strata/malloc.h>
#include <string.h>

enum {
    MOST_SLICES = 64, /* the bits of `cold` */
    USUAL_CHUNK_BYTES = 128 << 20,
    LOW_END_BYTES = 256,      /* of a machine stack, in the page of its neighbour's top */
    CHECKED_BYTES = 16 << 10, /* at the top of a machine stack; marking it all would take memory */
};

struct stack_chunk {
    stack_chunk *next;
    stack_chunk **link;
    char *start;
    size_t slices;
    uint64_t cold;
    uint64_t cooling; /* the slices that are about to be cold */
    stack_chunk *next_cooling;
};

static size_t round_up(size_t size, size_t page) {
    return (size + page - 1) & ~(page - 1);
}

static uint64_t all_slices(const stack_chunk *chunk) {
    return UINT64_MAX >> (MOST_SLICES - chunk->slices);
}

static size_t chunk_bytes(const stack_pool *pool, const stack_chunk *chunk) {
    return pool->page_bytes + chunk->slices * (pool->machine_bytes + pool->control_bytes);
}

char *strata_stack_pool_machine(const stack_pool *pool, stack_slice slice) {
    char *first = slice.chunk->start + pool->page_bytes - LOW_END_BYTES;
    return first + slice.index * pool->machine_bytes;
}

char *strata_stack_pool_control(const stack_pool *pool, stack_slice slice) {
    size_t machine_stacks = slice.chunk->slices * pool->machine_bytes;
    char *first = slice.chunk->start + pool->page_bytes + machine_stacks;
    return first + slice.index * pool->control_bytes;
}

/* Tells a memory checker, if there is one, whether the slice is in use. */
static void mark_slice(const stack_pool *pool, stack_slice slice,
                       void (*mark)(const void *, size_t)) {
    if (checker_is_present()) {
        size_t bytes = pool->machine_bytes < CHECKED_BYTES ? pool->machine_bytes : CHECKED_BYTES;
        mark(strata_stack_pool_machine(pool, slice) + pool->machine_bytes - bytes, bytes);
    }
}

/* ---- Chunks ---- */

static void link_chunk(stack_chunk **list, stack_chunk *chunk) {
    chunk->next = *list;
    chunk->link = list;
    if (*list != NULL) {
        (*list)->link = &chunk->next;
    }
    *list = chunk;
}

static void unlink_chunk(stack_chunk *chunk) {
    *chunk->link = chunk->next;
    if (chunk->next != NULL) {
        chunk->next->link = chunk->link;
    }
}

/* A stack must be writable before it is used, and so all of a chunk is dumped, locked by mlockall
 * and charged under strict overcommit. Chunks therefore grow with the number of tasks. */
static bool add_chunk(stack_pool *pool) {
    stack_chunk *chunk = strata_calloc(1, sizeof *chunk);
    if (chunk == NULL) {
        return false;
    }
    size_t slices = 1 + pool->taken / 4;
    chunk->slices = slices < pool->most_slices ? slices : pool->most_slices;
    chunk->start = strata_os_map_stacks(chunk_bytes(pool, chunk));
    if (chunk->start == NULL) {
        strata_free(chunk);
        return false;
    }
    chunk->cold = all_slices(chunk);
    link_chunk(&pool->open, chunk);
    return true;
}

static void free_chunk(const stack_pool *pool, stack_chunk *chunk) {
    for (size_t index = 0; index < chunk->slices; index++) {
        mark_slice(pool, (stack_slice){chunk, index}, strata_checker_allow);
    }
    strata_os_unmap(chunk->start, chunk_bytes(pool, chunk));
    strata_free(chunk);
}

static void free_chunks(const stack_pool *pool, stack_chunk *chunk) {
    while (chunk != NULL) {
        stack_chunk *next = chunk->next;
        if (pool->taken > 0 && strata_sanitizer_is_present()) {
            strata_sanitizer_clear(chunk->start, chunk_bytes(pool, chunk));
        }
        free_chunk(pool, chunk);
        chunk = next;
    }
}

/* ---- Giving memory back ---- */

static void discard_pages_within(const stack_pool *pool, const char *start, const char *end) {
    uintptr_t first = round_up((uintptr_t)start, pool->page_bytes);
    uintptr_t last = (uintptr_t)end & ~(pool->page_bytes - 1);
    if (first < last) {
        strata_os_discard((void *)first, last - first);
    }
}

/* Works on whole runs of cold slices, since neighbours share a page. */
static void discard_cooling(const stack_pool *pool, stack_chunk *chunk) {
    for (size_t index = 0; index < chunk->slices; index++) {
        stack_slice first = {chunk, index};
        bool is_resident = false;
        for (; index < chunk->slices && (chunk->cold >> index & 1); index++) {
            is_resident |= chunk->cooling >> index & 1;
        }
        if (is_resident) {
            stack_slice past = {chunk, index};
            discard_pages_within(pool, strata_stack_pool_machine(pool, first),
                                 strata_stack_pool_machine(pool, past));
            discard_pages_within(pool, strata_stack_pool_control(pool, first),
                                 strata_stack_pool_control(pool, past));
        }
    }
}

static void cool_chunk(stack_pool *pool, stack_chunk *chunk) {
    unlink_chunk(chunk);
    chunk->cold |= chunk->cooling;
    if (chunk->cold == all_slices(chunk)) {
        free_chunk(pool, chunk);
        return;
    }
    discard_cooling(pool, chunk);
    chunk->cooling = 0;
    link_chunk(&pool->open, chunk);
}

static void cool_older_half(stack_pool *pool) {
    size_t count = pool->warm_count / 2;
    stack_chunk *chunks = NULL;
    for (size_t i = 0; i < count; i++) {
        stack_chunk *chunk = pool->warm[i].chunk;
        if (chunk->cooling == 0) {
            chunk->next_cooling = chunks;
            chunks = chunk;
        }
        chunk->cooling |= (uint64_t)1 << pool->warm[i].index;
    }
    while (chunks != NULL) {
        stack_chunk *next = chunks->next_cooling;
        cool_chunk(pool, chunks);
        chunks = next;
    }
    pool->warm_count -= count;
    memmove(pool->warm, pool->warm + count, pool->warm_count * sizeof *pool->warm);
}

/* ---- The pool ---- */

void strata_stack_pool_start(stack_pool *pool, size_t machine_bytes, size_t control_bytes) {
    strata_checker_find();
    pool->lock = (strata_os_lock)STRATA_OS_UNLOCKED;
    pool->page_bytes = strata_os_page_size();
    pool->machine_bytes = round_up(machine_bytes, pool->page_bytes);
    pool->control_bytes = round_up(control_bytes, pool->page_bytes);
    size_t slices = 1 + USUAL_CHUNK_BYTES / (pool->machine_bytes + pool->control_bytes);
    pool->most_slices = slices < MOST_SLICES ? slices : MOST_SLICES;
}

void strata_stack_pool_end(stack_pool *pool) {
    free_chunks(pool, pool->open);
    free_chunks(pool, pool->full);
}

static bool take_cold(stack_pool *pool, stack_slice *slice) {
    if (pool->open == NULL && !add_chunk(pool)) {
        return false;
    }
    stack_chunk *chunk = pool->open;
    *slice = (stack_slice){chunk, (size_t)__builtin_ctzll(chunk->cold)};
    chunk->cold &= chunk->cold - 1;
    if (chunk->cold == 0) {
        unlink_chunk(chunk);
        link_chunk(&pool->full, chunk);
    }
    return true;
}

bool strata_stack_pool_take(stack_pool *pool, stack_slice *slice) {
    bool found = true;
    strata_os_acquire(&pool->lock);
    if (pool->warm_count > 0) {
        *slice = pool->warm[--pool->warm_count];
    } else {
        found = take_cold(pool, slice);
    }
    pool->taken += found;
    strata_os_release(&pool->lock);
    if (found) {
        mark_slice(pool, *slice, strata_checker_allow);
    }
    return found;
}

void strata_stack_pool_give(stack_pool *pool, stack_slice slice) {
    mark_slice(pool, slice, strata_checker_forbid);
    strata_os_acquire(&pool->lock);
    if (pool->warm_count == STACK_POOL_MOST_WARM) {
        cool_older_half(pool);
    }
    STRATA_ASSERT(pool->taken > 0 && !(slice.chunk->cold >> slice.index & 1));
    pool->warm[pool->warm_count++] = slice;
    pool->taken--;
    strata_os_release(&pool->lock);
}

size_t strata_stack_pool_taken(stack_pool *pool) {
    strata_os_acquire(&pool->lock);
    size_t taken = pool->taken;
    strata_os_release(&pool->lock);
    return taken;
}
