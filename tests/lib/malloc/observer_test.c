/* With an observer, no call takes a fast path past it. */
#include "lib/malloc/audit.h"
#include "lib/malloc/observer.h"
#include "tests/lib/malloc/churn.h"

enum { SLOTS = 500 };

static size_t allocations, resizes, releases;
static strata_pages *last_heap;
static size_t last_size;

static void allocated(strata_pages *heap, void *block, size_t size, size_t alignment) {
    REQUIRE((uintptr_t)block % alignment == 0);
    allocations++;
    last_heap = heap;
    last_size = size;
}

static void resized_in_place(strata_pages *heap, void *block, size_t size) {
    REQUIRE(strata_malloc_usable_size(block) >= size);
    resizes++;
    last_heap = heap;
    last_size = size;
}

static void releasing(strata_pages *heap, void *block) {
    REQUIRE(strata_malloc_usable_size(block) > 0);
    releases++;
    last_heap = heap;
}

static void every_general_call_is_seen(void **state) {
    (void)state;
    static _Atomic(uint64_t *) slots[SLOTS];
    uint64_t seed = 1;
    for (size_t step = 1; step <= 20000; step++) {
        _Atomic(uint64_t *) *slot = &slots[random_below(&seed, SLOTS)];
        assert_true(churn(slot, &seed));
        assert_int_equal(allocations + resizes, step);
        assert_int_equal(last_size, (*slot)[0]);
        assert_null(last_heap);
    }
    assert_null(strata_malloc_audit());
    empty_slots(slots, SLOTS);
    assert_true(resizes > 0);
    assert_int_equal(releases, allocations);
}

static void inline_calls_are_seen(void **state) {
    (void)state;
    strata_pages *heap = strata_pages_create(0);
    allocations = releases = 0;
    for (size_t step = 1; step <= 100; step++) {
        strata_pages_release_sized(heap, strata_pages_allocate(heap, 24), 24);
        assert_int_equal(allocations, step);
        assert_int_equal(releases, step);
        assert_ptr_equal(last_heap, heap);
    }
    strata_pages_destroy(heap);
}

int main(void) {
    static const malloc_observer observer = {allocated, resized_in_place, releasing};
    strata_malloc_observe(&observer);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_general_call_is_seen),
        cmocka_unit_test(inline_calls_are_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
