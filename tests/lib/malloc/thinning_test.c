/* Pages that have lost most of their blocks: punching them, and recutting them for other sizes.
 * Each test runs in a child, so that it starts from an empty heap. */
#include "lib/malloc/audit.h"
#include "tests/lib/malloc/churn.h"

#include <string.h>

enum { HIDES_MEMORY = SANITIZED | EMULATED, SLOTS = 400000, THREADS = 4 };

/* A sanitizer is slow, and hides the memory that the larger sizes are there to show. */
enum { SCALE = SANITIZED ? 8 : 1 };

static _Atomic(uint64_t *) slots[SLOTS];
static pthread_barrier_t barrier;

static size_t fill(size_t first, size_t bytes, size_t size) {
    size_t end = smaller(first + bytes / size, SLOTS);
    for (size_t i = first; i < end; i++) {
        verify_and_free(
            atomic_exchange(&slots[i], stamp(memset(strata_malloc(size), 1, size), size, i)));
    }
    return end;
}

static void thin(size_t first, size_t end, uint64_t one_in) {
    uint64_t seed = first + end;
    for (size_t i = first; i < end; i++) {
        if (random_below(&seed, one_in) != 0) {
            verify_and_free(atomic_exchange(&slots[i], NULL));
        }
    }
}

static void require_resident_below(size_t bytes) {
    REQUIRE(HIDES_MEMORY || getpagesize() > 4096 || process_bytes(1) < bytes);
}

static void empty_and_audit(void) {
    REQUIRE(strata_malloc_audit() == NULL);
    empty_slots(slots, SLOTS);
    strata_malloc_trim(0);
    REQUIRE(strata_malloc_audit() == NULL);
    REQUIRE(statistics().live_bytes == 0 && statistics().footprint < MIB);
}

static void trimming_punches_pages(void) {
    static const size_t sizes[] = {320, 1500, 6000, 30000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        size_t end = fill(0, 64 * MIB / SCALE, sizes[i]);
        thin(0, end, 50);
        REQUIRE(strata_malloc_trim(0));
        require_resident_below(28 * MIB);
        REQUIRE(strata_malloc_audit() == NULL);
        fill(end / 2, 32 * MIB / SCALE, sizes[i]);
        empty_and_audit();
    }
}

static void *evict_then_idle(void *unused) {
    thin(0, fill(0, 96 * MIB / SCALE, 6000), 8);
    pthread_barrier_wait(&barrier);
    pause();
    return unused;
}

static void trimming_reaches_an_idle_thread(void) {
    strata_malloc_set_option(STRATA_MALLOC_KEEP_BYTES, SIZE_MAX);
    pthread_barrier_init(&barrier, NULL, 2);
    start_thread(evict_then_idle, NULL);
    pthread_barrier_wait(&barrier);
    strata_malloc_trim(0);
    require_resident_below(40 * MIB);
}

static void shrinking_punches_pages_unasked(void) {
    thin(0, fill(0, 256 * MIB / SCALE, 4500), 6);
    require_resident_below(200 * MIB);
    empty_and_audit();
}

static void free_a_vacant_block(void) {
    size_t end = fill(0, 8 * MIB, 4096);
    void *victim = slots[end - 100];
    for (size_t i = 0; i < end; i++) {
        if (i % 7 != (end - 103) % 7) {
            strata_free(slots[i]);
        }
    }
    strata_malloc_trim(0);
    strata_free(victim);
}

static void a_second_release_is_found_in_a_hole(void **state) {
    (void)state;
    outcome result = in_child(free_a_vacant_block);
    assert_true(WIFSIGNALED(result.status) && strstr(result.errors, "double free") != NULL);
}

/* In some of these pairs every survivor lies at a multiple of the new size. */
static void thinned_pages_serve_other_sizes(void) {
    static const size_t pairs[][2] = {{128, 400}, {128, 512}, {512, 128}, {1008, 208}, {160, 176}};
    for (size_t i = 0; i < (SANITIZED ? 1 : sizeof pairs / sizeof *pairs); i++) {
        size_t end = fill(0, 32 * MIB, pairs[i][0]);
        thin(0, end, 12);
        strata_malloc_trim(0);
        size_t before = statistics().footprint;
        fill(end, 12 * MIB, pairs[i][1]);
        REQUIRE(statistics().footprint < before + 2 * MIB);
        for (size_t slot = 0; slot < end; slot++) {
            REQUIRE(slots[slot] == NULL || strata_malloc_usable_size(slots[slot]) == pairs[i][0]);
        }
        empty_and_audit();
    }
}

static void a_recut_page_can_serve_its_first_size_again(void) {
    size_t end = fill(0, 32 * MIB, 256);
    thin(0, end, 12);
    size_t before = statistics().footprint;
    empty_slots(&slots[end], fill(end, 20 * MIB, 608) - end);
    strata_malloc_trim(0);
    fill(end, 20 * MIB, 256);
    REQUIRE(statistics().footprint < before + 4 * MIB);
    empty_and_audit();
}

/* Blocks of 7.5 KiB leave a whole system page of waste at the end of a recut page. */
static void trimming_spares_survivors_in_the_waste(void) {
    size_t end = fill(0, 24 * MIB, 512);
    thin(0, end, 32);
    thin(end, fill(end, 12 * MIB, 7680), 2);
    strata_malloc_trim(0);
    for (size_t i = 0; i < end; i++) {
        REQUIRE(slots[i] == NULL || slots[i][1] == i);
    }
    empty_and_audit();
}

/* Threads release one another's survivors while the pages are being recut and punched. */
static void *change_phases(void *argument) {
    uint64_t seed = (uintptr_t)argument;
    for (int phase = 0; phase < (SANITIZED ? 2 : 8); phase++) {
        size_t first = random_below(&seed, SLOTS - SLOTS / 4);
        size_t end = fill(first, 20 * MIB, 200 + 16 * random_below(&seed, 64));
        thin(first, end, 10);
        if (random_below(&seed, 3) == 0) {
            strata_malloc_trim(0);
        }
        for (int i = 0; i < 2000; i++) {
            churn(&slots[random_below(&seed, SLOTS)], &seed);
        }
    }
    return NULL;
}

static void threads_change_phases_together(void) {
    for (uintptr_t generation = 0; generation < 2; generation++) {
        pthread_t threads[THREADS];
        for (uintptr_t i = 0; i < THREADS; i++) {
            threads[i] = start_thread(change_phases, (void *)(1 + generation * THREADS + i));
        }
        for (size_t i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
        }
        REQUIRE(strata_malloc_audit() == NULL);
    }
    empty_and_audit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHILD_TEST(trimming_punches_pages),
        CHILD_TEST(trimming_reaches_an_idle_thread),
        CHILD_TEST(shrinking_punches_pages_unasked),
        cmocka_unit_test(a_second_release_is_found_in_a_hole),
        CHILD_TEST(thinned_pages_serve_other_sizes),
        CHILD_TEST(a_recut_page_can_serve_its_first_size_again),
        CHILD_TEST(trimming_spares_survivors_in_the_waste),
        CHILD_TEST(threads_change_phases_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
