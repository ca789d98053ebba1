/* Generations of threads that share blocks. STRESS_SEED and STRESS_GENERATIONS vary the run. */
#include "lib/malloc/audit.h"
#include "tests/lib/malloc/churn.h"

enum { THREADS = 12, SLOTS = 12000, STEPS = SANITIZED ? 6000 : 30000, PRIVATE_BLOCKS = 500 };

static _Atomic(uint64_t *) slots[SLOTS];

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text != NULL ? strtoull(text, NULL, 10) : otherwise;
}

static void use_a_first_class_heap(uint64_t *seed) {
    uint64_t *blocks[PRIVATE_BLOCKS];
    strata_pages *heap = strata_pages_create((unsigned)random_below(seed, 2));
    for (size_t i = 0; i < PRIVATE_BLOCKS; i++) {
        size_t size = random_size(seed);
        blocks[i] = stamp(strata_pages_allocate(heap, size), size, *seed);
    }
    for (size_t i = 0; i < PRIVATE_BLOCKS; i++) {
        verify(blocks[i], blocks[i][0]);
        if (i % 3 == 0) {
            strata_pages_release(heap, blocks[i]);
        } else if (i % 3 == 1) {
            strata_free(blocks[i]);
        }
    }
    strata_pages_destroy(heap);
}

/* Bursts over a range of slots fill and drain whole pages, which random slots would not. */
static void *work(void *seed) {
    for (size_t step = 0; step < STEPS;) {
        size_t count = 1 + random_below(seed, SLOTS / 8);
        size_t first = random_below(seed, SLOTS - count);
        uint64_t action = random_below(seed, 20);
        if (action == 0) {
            use_a_first_class_heap(seed);
        } else if (action == 1) {
            strata_malloc_trim(statistics().kept_bytes / 2);
        } else if (action < 8) {
            empty_slots(&slots[first], count);
        } else {
            for (size_t i = 0; i < count; i++) {
                REQUIRE(churn(&slots[first + (action % 2 ? i : random_below(seed, count))], seed));
            }
        }
        step += count;
    }
    return NULL;
}

static void blocks_keep_their_contents(void **state) {
    (void)state;
    uint64_t seed = setting("STRESS_SEED", 1);
    strata_malloc_set_option(STRATA_MALLOC_KEEP_BYTES, 4 * MIB);
    for (uint64_t generation = setting("STRESS_GENERATIONS", 6); generation > 0; generation--) {
        pthread_t threads[THREADS];
        uint64_t seeds[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            seeds[i] = random_below(&seed, UINT32_MAX);
            threads[i] = start_thread(work, &seeds[i]);
        }
        work(&seed);
        for (size_t i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
        }
        const char *broken = strata_malloc_audit();
        assert_string_equal(broken != NULL ? broken : "", "");
    }
    empty_slots(slots, SLOTS);
    strata_malloc_trim(0);
    assert_int_equal(statistics().live_bytes, 0);
    assert_in_range(statistics().footprint, 0, MIB);
}

static void the_audit_sees_damage(void **state) {
    (void)state;
    uintptr_t *block = strata_malloc(32);
    strata_free(block);
    block[1] ^= 1;
    assert_string_equal(strata_malloc_audit(), "SEALED");
    block[1] ^= 1;
    assert_null(strata_malloc_audit());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_contents),
        cmocka_unit_test(the_audit_sees_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
