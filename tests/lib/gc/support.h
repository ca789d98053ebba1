/* The conformance suite's frame: each test runs on a fresh heap of every collector. */
#ifndef TESTS_LIB_GC_SUPPORT_H
#define TESTS_LIB_GC_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <strata/gc.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIB ((size_t)1 << 20)

typedef struct pair {
    struct pair *left;
    struct pair *right;
    long number;
} pair;

#define PAIR_SLOTS (STRATA_GC_SLOT(pair, left) | STRATA_GC_SLOT(pair, right))

typedef struct vector {
    size_t length;
    pair *items[];
} vector;

typedef struct text {
    size_t length;
    char bytes[];
} text;

enum { ROOT_COUNT = 8 };

/* The heap under test. Its frame of `roots` is pushed. */
extern strata_gc_options options;
extern strata_gc *heap;
extern strata_gc_mutator *mutator;
extern pair *roots[ROOT_COUNT];
extern strata_gc_type pair_type;
extern strata_gc_type vector_type;
extern strata_gc_type text_type;
extern strata_gc_type hooked_type; /* a pair whose reclaim hook adds its number to `reclaimed` */
extern long reclaimed;
extern bool has_neighbours;

/* Replaces the heap with one made from `options` as they now are. */
void reopen_heap(void);

strata_gc_type define(strata_gc_description description);
pair *new_pair(void *slot, long number);
pair *new_hooked(void *slot, long number);

/* Puts a new pair in front of the list in the root `list`. */
void prepend(pair **list, long number);

/* Allocates and drops this many bytes, or a few objects under stress. */
void make_garbage(size_t bytes);

size_t count_objects(void);

/* Collects, verifies, and counts what is left. */
size_t count_survivors(void);

strata_gc_statistics statistics(void);
size_t resident_bytes(void);

static inline bool is_counted(void) {
    return options.collector == STRATA_GC_REFCOUNT;
}

#define STORE(object, field, value) strata_gc_store(mutator, object, &(object)->field, value)
#define SET(slot, value) strata_gc_set(mutator, &(slot), value)

int open_test_heap(void **state);
int close_test_heap(void **state);
#define HEAP_TEST(test) cmocka_unit_test_setup_teardown(test, open_test_heap, close_test_heap)

/* These return the number of failures. The second runs the tests under stress too, and the third
 * also beside other mutators. */
int run_on_every_collector(const struct CMUnitTest *tests, size_t count);
int run_with_and_without_stress(const struct CMUnitTest *tests, size_t count);
int run_in_every_way(const struct CMUnitTest *tests, size_t count);

/* An assertion that any thread may make: it stops the program. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : requirement_failed(#condition, __FILE__, __LINE__))
_Noreturn void requirement_failed(const char *condition, const char *file, int line);

static inline uint32_t random_below(uint64_t *seed, size_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 33) % bound);
}

#endif
