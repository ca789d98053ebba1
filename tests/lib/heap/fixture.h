/* Memory and hooks for the tests of heaps, stacks and pools. */
#ifndef TESTS_LIB_HEAP_FIXTURE_H
#define TESTS_LIB_HEAP_FIXTURE_H

#include "tests/unit.h"
#include <stdalign.h>
#include <strata/heap.h>
#include <string.h>

enum { MEMORY_SIZE = 8 << 20, HEADER = sizeof(void *) };

static alignas(4096) unsigned char memory[MEMORY_SIZE];

/* What the hooks hand out, and what they have seen. */
typedef struct surroundings {
    size_t given; /* `grow` hands out `memory` from here on */
    size_t gap;   /* and leaves this much unused before each piece */
    int lock_depth;
    int locks;
    int misuses;
    strata_heap_misuse misuse;
    const void *address;
} surroundings;

static inline void *grow_hook(size_t *size, void *context) {
    surroundings *world = context;
    if (*size > MEMORY_SIZE || world->given + world->gap + *size > MEMORY_SIZE) {
        return NULL;
    }
    world->given += world->gap + *size;
    return memory + world->given - *size;
}

static inline void lock_hook(void *context) {
    surroundings *world = context;
    assert_int_equal(world->lock_depth, 0);
    world->lock_depth++;
    world->locks++;
}

static inline void unlock_hook(void *context) {
    surroundings *world = context;
    assert_int_equal(world->lock_depth, 1);
    world->lock_depth--;
}

static inline void misuse_hook(strata_heap_misuse misuse, const void *address, void *context) {
    surroundings *world = context;
    assert_int_equal(world->lock_depth, 0);
    world->misuses++;
    world->misuse = misuse;
    world->address = address;
}

/* Checks that exactly one misuse was reported since the last call. */
static inline void expect_misuse(surroundings *world, strata_heap_misuse misuse,
                                 const void *address) {
    assert_int_equal(world->misuses, 1);
    assert_int_equal(world->misuse, misuse);
    assert_ptr_equal(world->address, address);
    world->misuses = 0;
}

#define FOR_EACH_POLICY(policy)                                                                    \
    for (size_t index_ = 0; ((policy) = strata_heap_policy_at(index_)) != NULL; index_++)

#endif
