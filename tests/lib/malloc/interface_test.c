/* The rules of C, POSIX and glibc for each call. */
#include "tests/lib/malloc/support.h"

#include <errno.h>
#include <string.h>

/* These tests make calls that the analyser warns of on purpose.
 * NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI) */

#define assert_fails(call, error)                                                                  \
    do {                                                                                           \
        errno = 0;                                                                                 \
        assert_null(call);                                                                         \
        assert_int_equal(errno, error);                                                            \
    } while (0)

static size_t next_size(size_t size) {
    return size < 1100 ? size + 1 : size + size / 9;
}

static bool all_are(const char *bytes, size_t size, char value) {
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void every_size_is_aligned_and_fits_closely(void **state) {
    (void)state;
    for (size_t size = 0; size < 200 * MIB; size = next_size(size)) {
        char *block = CALL(malloc)(size);
        char *other = CALL(malloc)(size);
        size_t usable = CALL(malloc_usable_size)(block);
        assert_true(block != NULL && other != NULL);
        assert_int_equal((uintptr_t)block % 16, 0);
        assert_in_range(usable, size, size + size / 2 + 16);
        assert_true(other >= block + usable || other + size <= block);
        block[0] = block[usable - 1] = 1;
        CALL(free)(other);
        CALL(free_sized)(block, size);
    }
    assert_int_equal(CALL(malloc_usable_size)(NULL), 0);
}

static void calloc_zeroes_reused_memory(void **state) {
    (void)state;
    for (size_t size = 1; size < 12 * MIB; size += size / 3 + 1) {
        CALL(free)(memset(CALL(malloc)(size), 0xff, size));
        char *block = CALL(calloc)(size, 1);
        assert_true(all_are(block, size, 0));
        CALL(free)(block);
    }
}

static void realloc_keeps_the_contents_both_ways(void **state) {
    (void)state;
    static const size_t sizes[] = {1,       17,  1000,    1025,     40000,    30000,   300000,
                                   9 * MIB, 100, 5 * MIB, 11 * MIB, 70 * KIB, 6 * MIB, 20};
    char *block = NULL;
    size_t filled = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        block = CALL(realloc)(block, sizes[i]);
        assert_true(all_are(block, smaller(filled, sizes[i]), (char)i));
        assert_in_range(CALL(malloc_usable_size)(block), sizes[i], 2 * sizes[i] + 16);
        filled = sizes[i];
        memset(block, (char)(i + 1), filled);
    }
    CALL(free)(block);
}

static void realloc_to_zero_frees(void **state) {
    (void)state;
    size_t before = statistics().live_bytes;
    errno = 0;
    assert_null(CALL(realloc)(CALL(malloc)(100), 0));
    assert_null(CALL(reallocarray)(CALL(malloc)(MIB), 0, 8));
    assert_int_equal(errno, 0);
    assert_int_equal(statistics().live_bytes, before);
    void *fresh = CALL(realloc)(NULL, 0);
    assert_non_null(fresh);
    CALL(free)(fresh);
}

static void impossible_sizes_fail_and_change_nothing(void **state) {
    (void)state;
    static const size_t sizes[] = {
        SIZE_MAX,    SIZE_MAX - 15, SIZE_MAX - 4096,    (size_t)PTRDIFF_MAX + 1,
        PTRDIFF_MAX, MAX_REQUEST,   MAX_REQUEST / 2 + 2};
    char *volatile blocks[] = {CALL(malloc)(10), CALL(malloc)(MIB), CALL(malloc)(70 * MIB)};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        size_t size = sizes[i];
        assert_fails(CALL(malloc)(size), ENOMEM);
        assert_fails(CALL(calloc)(size, 1), ENOMEM);
        assert_fails(CALL(calloc)(size, 16), ENOMEM);
        assert_fails(CALL(aligned_alloc)(64, size), ENOMEM);
        assert_fails(CALL(memalign)(MIB, size), ENOMEM);
        assert_fails(CALL(valloc)(size), ENOMEM);
        assert_fails(CALL(pvalloc)(size), ENOMEM);
        void *untouched = &size;
        assert_int_equal(CALL(posix_memalign)(&untouched, 64, size), ENOMEM);
        assert_ptr_equal(untouched, &size);
        for (size_t j = 0; j < 3; j++) {
            blocks[j][9] = 42;
            assert_fails(CALL(realloc)(blocks[j], size), ENOMEM);
            assert_fails(CALL(reallocarray)(blocks[j], size, 16), ENOMEM);
            assert_int_equal(blocks[j][9], 42);
        }
    }
    for (size_t j = 0; j < 3; j++) {
        CALL(free)(blocks[j]);
    }
}

static void every_alignment_is_met(void **state) {
    (void)state;
    static const size_t sizes[] = {0, 1, 48, 1000, 1024, 5000, 32768, 33000, 5 * MIB};
    for (size_t alignment = sizeof(void *); alignment <= 128 * MIB; alignment *= 2) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            void *blocks[3] = {CALL(aligned_alloc)(alignment, sizes[i]),
                               CALL(memalign)(alignment - 1, sizes[i])};
            assert_int_equal(CALL(posix_memalign)(&blocks[2], alignment, sizes[i]), 0);
            for (size_t j = 0; j < 3; j++) {
                assert_non_null(blocks[j]);
                assert_int_equal((uintptr_t)blocks[j] % larger(alignment, 16), 0);
                assert_true(CALL(malloc_usable_size)(blocks[j]) >= sizes[i]);
                CALL(free)(blocks[j]);
            }
        }
    }
}

static void valloc_and_pvalloc_use_the_page_size(void **state) {
    (void)state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    void *aligned = CALL(valloc)(10);
    void *rounded = CALL(pvalloc)(page + 1);
    assert_int_equal(((uintptr_t)aligned | (uintptr_t)rounded) % page, 0);
    assert_true(CALL(malloc_usable_size)(rounded) >= 2 * page);
    CALL(free)(aligned);
    CALL(free)(rounded);
}

static void bad_alignments_are_refused(void **state) {
    (void)state;
    static const volatile size_t bad[] = {0, 3, 24, SIZE_MAX};
    void *block = NULL;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_fails(CALL(aligned_alloc)(bad[i], 8), EINVAL);
        assert_int_equal(CALL(posix_memalign)(&block, bad[i], 8), EINVAL);
    }
    assert_int_equal(CALL(posix_memalign)(&block, sizeof(void *) / 2, 8), EINVAL);
    assert_fails(CALL(memalign)(bad[3], 8), EINVAL);
    assert_fails(CALL(memalign)(bad[3] / 2 + 1, 8), ENOMEM);
}

static void success_leaves_errno_alone(void **state) {
    (void)state;
    errno = EDOM;
    CALL(free)(NULL);
    for (size_t size = 1; size < 300 * MIB; size *= 3) {
        CALL(free)(CALL(realloc)(CALL(malloc)(size), 2 * size));
    }
    assert_int_equal(errno, EDOM);
}

static void trimming_tells_whether_memory_went_back(void **state) {
    (void)state;
    CALL(free)(memset(CALL(malloc)(8 * MIB), 1, 8 * MIB));
    assert_true(statistics().kept_bytes >= 8 * MIB);
    assert_true(CALL(malloc_trim)(0));
    assert_in_range(statistics().kept_bytes, 0, MIB);
    assert_false(CALL(malloc_trim)(0));
}

static void statistics_fill_the_size_given(void **state) {
    (void)state;
    strata_malloc_statistics pair[2];
    memset(pair, 0xff, sizeof pair);
    strata_malloc_get_statistics(pair, sizeof pair[0].live_bytes);
    assert_int_equal(pair[0].live_bytes, statistics().live_bytes);
    assert_int_equal(pair[0].footprint, SIZE_MAX);
    strata_malloc_get_statistics(pair, sizeof pair);
    assert_int_equal(pair[0].heaps, 1);
    assert_int_equal(pair[1].heaps, 0);
}

#ifdef C_NAMES
static void mallinfo2_follows_the_heap(void **state) {
    (void)state;
    struct mallinfo2 before = mallinfo2();
    void *blocks[] = {malloc(96), malloc(MIB), malloc(100 * MIB)};
    struct mallinfo2 during = mallinfo2();
    assert_int_equal(during.uordblks - before.uordblks, MIB + 96);
    assert_int_equal(during.hblks - before.hblks, 1);
    assert_int_equal(during.hblkhd - before.hblkhd, 100 * MIB);
    assert_int_equal(during.arena, during.uordblks + during.fordblks);
    for (size_t i = 0; i < 3; i++) {
        free(blocks[i]);
    }
    assert_int_equal(mallinfo2().uordblks, before.uordblks);
}

static size_t mappings_for(size_t size) {
    void *block = malloc(size);
    size_t mappings = mallinfo2().hblks;
    free(block);
    return mappings;
}

static void mallopt_sets_the_thresholds(void **state) {
    (void)state;
    assert_int_equal(mappings_for(MIB), 0);
    assert_int_equal(mallopt(M_MMAP_THRESHOLD, 128 * KIB), 1);
    assert_int_equal(mappings_for(MIB), 1);
    assert_int_equal(mallopt(M_MMAP_MAX, 0), 1);
    assert_int_equal(mappings_for(100 * MIB), 0);
    assert_int_equal(mallopt(M_TRIM_THRESHOLD, -1), 1);
    mappings_for(100 * MIB);
    assert_true(mallinfo2().keepcost >= 100 * MIB);
    assert_int_equal(mallopt(M_TRIM_THRESHOLD, MIB), 1);
    assert_in_range(mallinfo2().keepcost, 0, 4 * MIB);
    assert_int_equal(mallopt(M_ARENA_MAX, 2), 1);
    assert_int_equal(mallopt(M_PERTURB, 0x55), 0);
}
#endif

/* NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI) */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_is_aligned_and_fits_closely),
        cmocka_unit_test(calloc_zeroes_reused_memory),
        cmocka_unit_test(realloc_keeps_the_contents_both_ways),
        cmocka_unit_test(realloc_to_zero_frees),
        cmocka_unit_test(impossible_sizes_fail_and_change_nothing),
        cmocka_unit_test(every_alignment_is_met),
        cmocka_unit_test(valloc_and_pvalloc_use_the_page_size),
        cmocka_unit_test(bad_alignments_are_refused),
        cmocka_unit_test(success_leaves_errno_alone),
        cmocka_unit_test(trimming_tells_whether_memory_went_back),
        cmocka_unit_test(statistics_fill_the_size_given),
#ifdef C_NAMES
        cmocka_unit_test(mallinfo2_follows_the_heap),
        cmocka_unit_test(mallopt_sets_the_thresholds),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
