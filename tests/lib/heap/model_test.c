/* Drives every policy with seeded random calls beside a table of the blocks that should exist. */
#include "tests/lib/heap/fixture.h"

enum { SLOTS = 300, STEPS = 2500 };

typedef struct model_block {
    unsigned char *address;
    size_t size;
    unsigned char fill;
} model_block;

typedef struct model {
    strata_heap *heap;
    uint64_t seed;
    model_block blocks[SLOTS];
    size_t refusals;
} model;

static size_t random_size(model *run) {
    static const uint64_t bounds[] = {16, 64, 64, 64, 300, 300, 1200, 5000};
    return (size_t)random_below(&run->seed, bounds[random_below(&run->seed, 8)]);
}

static void expect_fill(const model_block *block, size_t size) {
    assert_true(size == 0 || (block->address[0] == block->fill &&
                              memcmp(block->address, block->address + 1, size - 1) == 0));
}

/* Fills every usable byte, so that a block that claims too many damages its neighbour. */
static void adopt(model *run, model_block *block, void *address, size_t requested) {
    block->address = address;
    block->size = strata_heap_usable_size(run->heap, address);
    block->fill = (unsigned char)random_below(&run->seed, 256);
    assert_true(block->size >= requested);
    assert_int_equal((uintptr_t)address % 8, 0);
    memset(address, block->fill, block->size);
}

static void allocate(model *run, model_block *block) {
    size_t size = random_size(run);
    size_t alignment = (size_t)1 << random_below(&run->seed, 10);
    bool is_aligned = random_below(&run->seed, 5) == 0;
    void *address = is_aligned ? strata_heap_allocate_aligned(run->heap, size, alignment)
                               : strata_heap_allocate(run->heap, size);
    if (address == NULL) {
        run->refusals++;
        return;
    }
    assert_true(!is_aligned || (uintptr_t)address % alignment == 0);
    adopt(run, block, address, size);
}

static void resize(model *run, model_block *block) {
    size_t size = random_size(run);
    void *address = NULL;
    if (random_below(&run->seed, 2) == 0) {
        address = strata_heap_reallocate(run->heap, block->address, size);
    } else if (strata_heap_resize(run->heap, block->address, size)) {
        address = block->address;
    }
    if (address == NULL) {
        assert_true(size > block->size);
        return;
    }
    block->address = address;
    expect_fill(block, size < block->size ? size : block->size);
    adopt(run, block, address, size);
}

static void release(model *run, model_block *block) {
    strata_heap_release(run->heap, block->address);
    block->address = NULL;
}

typedef struct census {
    uintptr_t end;
    size_t blocks;
    uintptr_t digest;
} census;

static void count_block(census *seen, const void *address, size_t size) {
    seen->blocks++;
    seen->digest += (uintptr_t)address * (size + 1);
}

static bool visit_block(void *address, size_t size, bool is_used, void *context) {
    census *seen = context;
    assert_true((uintptr_t)address >= seen->end + HEADER);
    seen->end = (uintptr_t)address + size;
    if (is_used) {
        count_block(seen, address, size);
    }
    return true;
}

static void expect_agreement(const model *run) {
    census expected = {0};
    census seen = {.end = (uintptr_t)memory};
    uint64_t used = 0;
    for (const model_block *block = run->blocks; block < run->blocks + SLOTS; block++) {
        if (block->address != NULL) {
            expect_fill(block, block->size);
            count_block(&expected, block->address, block->size);
            used += block->size + HEADER;
        }
    }
    assert_true(strata_heap_verify(run->heap));
    assert_true(strata_heap_walk(run->heap, visit_block, &seen));
    assert_int_equal(seen.blocks, expected.blocks);
    assert_int_equal(seen.digest, expected.digest);
    assert_true(seen.end <= (uintptr_t)memory + MEMORY_SIZE);
    assert_int_equal(strata_heap_statistic(run->heap, STRATA_HEAP_USED), used);
}

/* The heap fills and drains by turns, so that it has many holes at some times and few at others.
 * Returns how many allocations were refused. */
static size_t drive(strata_heap *heap, uint64_t seed) {
    model run = {.heap = heap, .seed = seed};
    assert_non_null(heap);
    for (int step = 0; step < STEPS; step++) {
        model_block *block = &run.blocks[random_below(&run.seed, SLOTS)];
        bool is_filling = step % 1250 < 800;
        bool goes_with_tide = random_below(&run.seed, 8) != 0;
        if (block->address == NULL) {
            if (is_filling == goes_with_tide) {
                allocate(&run, block);
            }
        } else if (is_filling != goes_with_tide) {
            release(&run, block);
        } else {
            resize(&run, block);
        }
        expect_agreement(&run);
    }
    for (model_block *block = run.blocks; block < run.blocks + SLOTS; block++) {
        if (block->address != NULL) {
            release(&run, block);
            expect_agreement(&run);
        }
    }
    return run.refusals;
}

static void a_tight_unaligned_buffer(void **state) {
    const strata_heap_policy *policy = NULL;
    enum { SIZE = 60001 };
    (void)state;
    FOR_EACH_POLICY(policy) {
        memset(memory, 0xEE, SIZE + 16);
        assert_true(drive(strata_heap_create(policy, memory + 3, SIZE, NULL), 1) > 0);
        assert_int_equal(memory[2], 0xEE);
        assert_int_equal(memory[3 + SIZE], 0xEE);
    }
}

static void growth_by_adjacent_and_scattered_pieces(void **state) {
    const strata_heap_policy *policy = NULL;
    (void)state;
    FOR_EACH_POLICY(policy) {
        for (size_t gap = 0; gap <= 21; gap += 21) {
            surroundings world = {.gap = gap};
            strata_heap_hooks hooks = {grow_hook, lock_hook, unlock_hook, NULL, &world};
            assert_int_equal(drive(strata_heap_create(policy, NULL, 0, &hooks), 2 + gap), 0);
            assert_int_equal(world.lock_depth, 0);
        }
    }
}

/* Returns the footprint that the calls of one seed leave. */
static uint64_t footprint_in(const strata_heap_policy *policy, size_t size) {
    strata_heap *heap = strata_heap_create(policy, memory, size, NULL);
    assert_int_equal(drive(heap, 5), 0);
    return strata_heap_statistic(heap, STRATA_HEAP_PEAK_FOOTPRINT);
}

static void a_buffer_of_the_peak_footprint_is_enough(void **state) {
    const strata_heap_policy *policy = NULL;
    (void)state;
    FOR_EACH_POLICY(policy) {
        uint64_t footprint = footprint_in(policy, MEMORY_SIZE);
        assert_int_equal(footprint_in(policy, (size_t)footprint), footprint);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tight_unaligned_buffer),
        cmocka_unit_test(growth_by_adjacent_and_scattered_pieces),
        cmocka_unit_test(a_buffer_of_the_peak_footprint_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
