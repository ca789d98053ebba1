/* First-class heaps. */
#include "tests/lib/malloc/support.h"

#include <strata/pages.h>
#include <string.h>

enum { MANY = 262144 };
static void *blocks[MANY];

static size_t fill(strata_pages *heap, size_t size, size_t most) {
    size_t count = 0;
    while (count < most && (blocks[count] = strata_pages_allocate(heap, size)) != NULL) {
        memset(blocks[count++], 0xab, size);
    }
    return count;
}

static void small_blocks_pack_tightly(void **state) {
    (void)state;
    strata_pages *heap = strata_pages_create(0);
    assert_int_equal(strata_pages_footprint(heap), 0);
    assert_int_equal(fill(heap, 32, 1), 1);
    assert_int_equal(strata_pages_footprint(heap), 8 * KIB);
    assert_int_equal(fill(heap, 32, MANY - 1), MANY - 1);
    assert_in_range(strata_pages_footprint(heap), 8 * MIB, 8 * MIB + 64 * KIB);
    for (size_t i = 0; i < MANY - 1; i++) {
        strata_pages_release_sized(heap, blocks[i], 32);
    }
    assert_in_range(strata_pages_footprint(heap), 8 * KIB, 2 * MIB);
    assert_in_range(strata_pages_peak_footprint(heap), 8 * MIB, 8 * MIB + 64 * KIB);
    strata_pages_destroy(heap);
}

static void a_full_heap_refuses_and_then_serves_any_size(void **state) {
    (void)state;
    static const size_t sizes[] = {16, 200, 48, 3000, 20000, 1, 40000, 32};
    for (size_t limit = 64 * KIB; limit <= 4 * MIB; limit *= 4) {
        strata_pages *heap = strata_pages_create(0);
        strata_pages_set_limit(heap, limit);
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            size_t count = fill(heap, sizes[i], MANY);
            assert_in_range(count * ((sizes[i] + 15) / 16 * 16), limit * 6 / 10, limit);
            while (count > 0) {
                strata_pages_release(heap, blocks[--count]);
            }
        }
        assert_in_range(strata_pages_peak_footprint(heap), limit * 9 / 10, limit);
        assert_null(strata_pages_allocate(heap, SIZE_MAX));
        strata_pages_destroy(heap);
    }
}

static void the_fullest_page_is_used_first(void **state) {
    (void)state;
    enum { SIZE = 512, PER_PAGE = 8 * KIB / SIZE, TWO_PAGES = 2 * PER_PAGE };
    for (size_t fuller = 0; fuller < 2; fuller++) {
        strata_pages *heap = strata_pages_create(0);
        fill(heap, SIZE, TWO_PAGES);
        assert_int_equal(strata_pages_footprint(heap), 16 * KIB);
        for (size_t i = 0; i < TWO_PAGES; i++) {
            if (i % PER_PAGE < (i / PER_PAGE == fuller ? 3 : 13)) {
                strata_free(blocks[i]); /* This call passes the heap's bins by. */
            }
        }
        char *page = blocks[fuller * PER_PAGE];
        assert_in_range(strata_pages_allocate(heap, SIZE), page, page + 8 * KIB - 1);
        strata_pages_destroy(heap);
    }
}

static void release_writes_only_the_first_16_bytes(void **state) {
    (void)state;
    strata_pages *heap = strata_pages_create(0);
    size_t count = fill(heap, 48, 20000);
    for (size_t i = 0; i < count; i++) {
        strata_pages_release(heap, blocks[i]);
        assert_int_equal(((unsigned char *)blocks[i])[16], 0xab);
        assert_int_equal(((unsigned char *)blocks[i])[47], 0xab);
    }
    strata_pages_destroy(heap);
}

static void addresses_can_stay_mapped(void **state) {
    (void)state;
    strata_pages *heap = strata_pages_create(STRATA_PAGES_STAY_MAPPED);
    char *first = strata_pages_allocate(heap, 100 * MIB);
    first[0] = first[100 * MIB - 1] = 1;
    strata_pages_release(heap, first);
    assert_null(strata_malloc((size_t)1 << 60)); /* A failure unmaps all that it may. */
    strata_malloc_trim(0);
    assert_int_equal(first[0] + first[100 * MIB - 1], 0);
    strata_pages_destroy(heap);
}

static void destroying_releases_everything(void **state) {
    (void)state;
    size_t before = statistics().live_bytes;
    strata_pages *heap = strata_pages_create(0);
    size_t total = 0;
    for (size_t size = 1; size < 100 * MIB; size += size / 2 + 1) {
        assert_int_equal((uintptr_t)strata_pages_allocate(heap, size) % 16, 0);
        total += size;
    }
    assert_true(statistics().live_bytes >= before + total);
    strata_pages_destroy(heap);
    assert_int_equal(statistics().live_bytes, before);
    assert_null(strata_pages_create(2));
}

static void resizing_stays_in_the_heap_and_its_limit(void **state) {
    (void)state;
    strata_pages *heap = strata_pages_create(0);
    strata_pages_set_limit(heap, MIB);
    char *block = strata_pages_allocate(heap, 10);
    block[9] = 5;
    block = strata_realloc(block, 500 * KIB);
    assert_in_range(strata_pages_footprint(heap), 500 * KIB, MIB);
    assert_null(strata_realloc(block, 2 * MIB));
    assert_int_equal(block[9], 5);
    strata_pages_release(heap, block);
    strata_pages_destroy(heap);
}

static void *free_all(void *unused) {
    for (size_t i = 0; i < MANY; i++) {
        strata_free(blocks[i]);
    }
    return unused;
}

static void another_thread_may_free(void **state) {
    (void)state;
    strata_pages *heap = strata_pages_create(0);
    fill(heap, 64, MANY);
    in_thread(free_all, NULL);
    assert_in_range(strata_pages_footprint(heap), 0, 2 * MIB);
    strata_pages_destroy(heap);
}

static void usable_sizes_and_the_peak_are_reported(void **state) {
    (void)state;
    static const size_t requested[] = {0, 17, 1024, 1025, 40000, 80 * MIB};
    static const size_t usable[] = {16, 32, 1024, 1040, 40 * KIB, 80 * MIB};
    strata_pages *heap = strata_pages_create(0);
    assert_int_equal(strata_pages_usable_size(heap, NULL), 0);
    for (size_t i = 0; i < sizeof requested / sizeof *requested; i++) {
        void *block = strata_pages_allocate(heap, requested[i]);
        assert_int_equal(strata_pages_usable_size(heap, block), usable[i]);
        strata_pages_release(heap, block);
    }
    assert_in_range(strata_pages_footprint(heap), 0, MIB);
    assert_in_range(strata_pages_peak_footprint(heap), 80 * MIB, 81 * MIB);
    strata_pages_destroy(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_blocks_pack_tightly),
        cmocka_unit_test(a_full_heap_refuses_and_then_serves_any_size),
        cmocka_unit_test(the_fullest_page_is_used_first),
        cmocka_unit_test(release_writes_only_the_first_16_bytes),
        cmocka_unit_test(addresses_can_stay_mapped),
        cmocka_unit_test(destroying_releases_everything),
        cmocka_unit_test(resizing_stays_in_the_heap_and_its_limit),
        cmocka_unit_test(another_thread_may_free),
        cmocka_unit_test(usable_sizes_and_the_peak_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
