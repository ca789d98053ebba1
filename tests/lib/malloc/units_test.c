/* The arithmetic of size classes, for every size and every offset. */
#include "lib/malloc/arena/map.h"
#include "lib/malloc/misuse.h"
#include "tests/unit.h"

static void each_size_gets_the_smallest_class_that_fits(void **state) {
    (void)state;
    for (size_t size = 1; size <= MAX_SMALL_SIZE; size++) {
        unsigned size_class = class_of_size(size);
        assert_in_range(size, size_of_class(size_class - 1) + 1, size_of_class(size_class));
        assert_in_range(size_of_class(size_class) - size, 0, larger(15, size / 8));
        assert_int_equal(size_of_class(size_class) % BLOCK_ALIGNMENT, 0);
    }
    assert_int_equal(class_of_size(MAX_SMALL_SIZE), CLASS_COUNT - 1);
}

static void only_the_start_of_a_block_is_a_multiple(void **state) {
    (void)state;
    for (unsigned size_class = 1; size_class < CLASS_COUNT; size_class++) {
        uint32_t size = (uint32_t)size_of_class(size_class);
        uint64_t reciprocal = reciprocal_of(size);
        size_t wrong = 0;
        for (uint32_t offset = 0; offset < MAX_PAGE_BYTES; offset += offset < 65536 ? 1 : 8) {
            wrong += is_multiple(offset, reciprocal) != (offset % size == 0);
        }
        assert_int_equal(wrong, 0);
    }
    assert_false(is_multiple(0, 0));
}

static void an_aligned_class_is_a_multiple_of_the_alignment(void **state) {
    (void)state;
    for (size_t alignment = BLOCK_ALIGNMENT; is_small(0, alignment); alignment *= 2) {
        for (size_t size = 0; is_small(size, alignment); size++) {
            size_t block_size = size_of_class(aligned_class(size, alignment));
            assert_in_range(block_size, larger(size, 1), MAX_SMALL_SIZE);
            assert_int_equal(block_size % alignment, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_size_gets_the_smallest_class_that_fits),
        cmocka_unit_test(an_aligned_class_is_a_multiple_of_the_alignment),
        cmocka_unit_test(only_the_start_of_a_block_is_a_multiple),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
