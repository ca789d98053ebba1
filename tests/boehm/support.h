/* A conservative collector may keep any one object, so these tests watch many at a time, and let a
 * few of the dead survive. None that is reachable may ever be lost. */
#ifndef TESTS_BOEHM_SUPPORT_H
#define TESTS_BOEHM_SUPPORT_H

#include "tests/unit.h"

#include <gc/gc.h>
#include <stdbool.h>

enum { WATCHED = 200, STRAYS = 10 };

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Its locals are gone when it has returned. */
#define APART static __attribute__((noinline))

/* Forgets all watched objects. As a cmocka set-up, it comes before each test. */
int forget_watched(void **state);

/* Watches an object through a link, and returns it. */
void *watch(void *object);

/* Clears the unused stack, and collects. */
void collect(void);

/* Collects, and counts the watched objects that are left. */
size_t survivors(void);

#define assert_all_survive() assert_int_equal(survivors(), WATCHED)
#define assert_they_die() assert_in_range(survivors(), 0, STRAYS)

/* Allocates and drops objects of many sizes, full of bytes that are not zero. */
void churn(size_t bytes);

#define WATCHING_TEST(test) cmocka_unit_test_setup(test, forget_watched)

#endif
