/* The blocks and their marker by themselves, as a conservative collector uses them: no headers,
 * no types, and a kind of its own. */
#include "lib/gc/tracing/mark_loop.h"
#include "support.h"

#include <string.h>

enum { KIND_WORDS = 5 };

static gc_blocks blocks;

static int open_space(void **state) {
    (void)state;
    return !strata_gc_blocks_start(&blocks, 256 * MIB);
}

static int close_space(void **state) {
    (void)state;
    strata_gc_blocks_check(&blocks);
    strata_gc_blocks_finish(&blocks);
    return 0;
}

static char *take(size_t bytes, unsigned kind) {
    if (bytes > LARGEST_CELL) {
        size_t dirty_bytes = 0;
        char *cell = strata_gc_blocks_take_large(&blocks, bytes, kind, SIZE_MAX, &dirty_bytes);
        return memset(cell, 0, dirty_bytes);
    }
    gc_cursor cursor;
    strata_gc_run run = {0};
    assert_true(strata_gc_blocks_lend(&blocks, &cursor, kind, class_for(&blocks, bytes), SIZE_MAX));
    REQUIRE(cursor_advance(&cursor, &run));
    char *cell = memset(run.next, 0, cursor.cell_bytes);
    run.next += cursor.cell_bytes;
    strata_gc_blocks_return(&blocks, &cursor, &run);
    return cell;
}

static void every_inner_address_finds_its_cell(void **state) {
    (void)state;
    for (size_t bytes = 16; bytes < 3 * (size_t)BLOCK_BYTES; bytes += bytes < 1024 ? 16 : 496) {
        char *cell = take(bytes, KIND_PLAIN);
        assert_int_equal((uintptr_t)cell % 16, 0);
        assert_ptr_equal(blocks_find_cell(&blocks, (uintptr_t)cell), cell);
        assert_ptr_equal(blocks_find_cell(&blocks, (uintptr_t)cell + bytes - 1), cell);
        size_t cell_bytes = blocks.table[block_number(&blocks, cell)].cell_bytes;
        assert_null(blocks_find_cell(&blocks, (uintptr_t)cell + cell_bytes));
    }
    assert_null(blocks_find_cell(&blocks, (uintptr_t)blocks.start - 1));
    assert_null(blocks_find_cell(&blocks, 0));
}

static void the_reciprocal_divides_exactly(void **state) {
    (void)state;
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
        size_t bytes = strata_gc_class_bytes(size_class);
        const gc_block *block = &blocks.table[block_number(&blocks, take(bytes, KIND_PLAIN))];
        assert_int_equal(cell_count(block), BLOCK_BYTES / bytes);
        for (size_t offset = 0; offset < BLOCK_BYTES; offset++) {
            REQUIRE(cell_number(block, (void *)offset) == offset / bytes);
        }
    }
}

/* The least client of the engine. */
static void mark_word(gc_mark_loop *loop, uintptr_t word) {
    char *cell = blocks_find_cell(&blocks, word);
    bool is_new = cell != NULL && !blocks_is_marked(&blocks, cell);
    if (is_new) {
        blocks_set_marked(&blocks, cell, true);
    }
    mark_loop_push_if(loop, (uintptr_t)cell,
                      is_new && blocks.table[block_number(&blocks, cell)].kind != KIND_PLAIN);
}

static size_t batched_count; /* of the cells scanned */

static size_t scan_words(gc_mark_loop *loop, char *cell) {
    const gc_block *block = &blocks.table[block_number(&blocks, cell)];
    assert_int_equal(block->kind, KIND_WORDS);
    if (block->state != BLOCK_SMALL) {
        return 0;
    }
    batched_count += loop->is_batched;
    for (size_t i = 0; i < block->cell_bytes / 8; i++) {
        uintptr_t word = ((uintptr_t *)cell)[i];
        mark_loop_follow(loop, word, word != 0, mark_word);
    }
    return 1;
}

static size_t scan_large(gc_marker *marker, char *cell) {
    for (size_t i = 0; i < blocks.table[block_number(&blocks, cell)].cell_bytes / 8; i++) {
        char *target = blocks_find_cell(&blocks, ((uintptr_t *)cell)[i]);
        if (target != NULL) {
            marker_mark(marker, target);
        }
    }
    return 1;
}

/* Marks in steps of `budget`, and returns the number of cells scanned. */
static size_t mark_from(void *root, size_t budget) {
    gc_marker marker = {0};
    marker_begin(&marker, &blocks);
    marker_mark(&marker, root);
    size_t work = 0;
    batched_count = 0;
    while (marker.stack.count > 0) {
        work += mark_loop_run(&(gc_mark_loop){.marker = &marker}, budget,
                              (gc_mark_client){NULL, scan_words, scan_large, mark_word});
    }
    strata_gc_list_free(&marker.stack);
    return work;
}

enum { TREE_NODES = (1 << 15) - 1 };

static char **link_tree(char ***nodes, size_t count) {
    if (count > 1) {
        nodes[count - 1][0] = (char *)link_tree(nodes, count / 2);
        nodes[count - 1][1] = (char *)link_tree(nodes + count / 2, count / 2);
    }
    return nodes[count - 1];
}

static void the_order_of_marking_follows_the_layout_and_misses_nothing(void **state) {
    (void)state;
    static char **nodes[TREE_NODES];
    for (size_t i = 0; i < TREE_NODES; i++) {
        nodes[i] = (char **)take(32, KIND_WORDS);
    }
    assert_int_equal(mark_from(link_tree(nodes, TREE_NODES), SIZE_MAX), TREE_NODES);
    assert_in_range(batched_count, 0, TREE_NODES / 2);

    uint64_t seed = 1;
    for (size_t i = 0; i < TREE_NODES; i++) {
        size_t other = random_below(&seed, i + 1);
        char **node = memset(nodes[i], 0, 32);
        nodes[i] = nodes[other];
        nodes[other] = node;
    }
    char **large = (char **)take(40000, KIND_WORDS); /* a cell that is not simple, in a batch */
    large[4999] = take(32, KIND_WORDS);
    nodes[TREE_NODES / 3][3] = (char *)large;
    for (size_t budget = 1; budget < TREE_NODES; budget *= 20) {
        strata_gc_blocks_clear_marks(&blocks);
        assert_int_equal(mark_from(link_tree(nodes, TREE_NODES), budget), TREE_NODES + 2);
        assert_true(budget < 400 || batched_count > TREE_NODES / 2);
    }
}

static void marking_goes_by_kind_and_sweeping_frees_the_rest(void **state) {
    (void)state;
    char **first = (char **)take(32, KIND_WORDS);
    char **large = (char **)take(40000, KIND_WORDS);
    char **plain = (char **)take(32, KIND_PLAIN);
    char *dead = take(32, KIND_WORDS);
    char *dead_large = take(40000, KIND_PLAIN);
    first[3] = (char *)large + 39999;
    large[4999] = (char *)plain + 5;
    plain[0] = dead;

    assert_int_equal(mark_from(first, SIZE_MAX), 2);
    strata_gc_blocks_begin_sweep(&blocks);

    assert_ptr_equal(take(32, KIND_WORDS), dead);
    blocks_finish_sweep(&blocks);
    assert_ptr_equal(blocks_find_cell(&blocks, (uintptr_t)plain), plain);
    assert_null(blocks_find_cell(&blocks, (uintptr_t)dead_large + 20000));
    assert_int_equal(blocks_footprint(&blocks), 8 * BLOCK_BYTES);
    strata_gc_blocks_trim(&blocks, 0);
    assert_in_range(blocks_footprint(&blocks), 5 * BLOCK_BYTES, 8 * BLOCK_BYTES);
}

/* Fills two blocks, and keeps all but the first cell of each. */
static void leave_crowded_blocks(size_t bytes) {
    for (size_t i = 0; i < 2 * (size_t)BLOCK_BYTES / bytes; i++) {
        char *cell = take(bytes, KIND_PLAIN);
        blocks_set_marked(&blocks, cell, (uintptr_t)cell % BLOCK_BYTES != 0);
    }
    strata_gc_blocks_begin_sweep(&blocks);
}

static void a_sweep_skips_no_more_than_it_may(void **state) {
    (void)state;
    enum { BYTES = 1024 };
    leave_crowded_blocks(BYTES);
    blocks.may_skip = BYTES;
    assert_ptr_equal(take(BYTES, KIND_PLAIN), block_start(&blocks, 1));
    assert_ptr_equal(take(BYTES, KIND_PLAIN), block_start(&blocks, 2));

    blocks_set_marked(&blocks, block_start(&blocks, 0) + BYTES, true);
    strata_gc_blocks_begin_sweep(&blocks);
    assert_ptr_equal(take(BYTES, KIND_PLAIN), block_start(&blocks, 0));
}

static void warm_blocks_are_used_first_and_can_be_given_back(void **state) {
    (void)state;
    enum { COUNT = 8 };
    for (size_t i = 0; i < COUNT; i++) {
        strata_gc_blocks_warm(&blocks);
    }
    assert_int_equal(blocks_footprint(&blocks), COUNT * BLOCK_BYTES);
    take(COUNT / 2 * (size_t)BLOCK_BYTES, KIND_PLAIN);
    assert_int_equal(blocks_footprint(&blocks), COUNT * BLOCK_BYTES);
    strata_gc_blocks_trim(&blocks, 0);
    assert_int_equal(blocks_footprint(&blocks), COUNT / 2 * BLOCK_BYTES);
}

static void small_pages_serve_only_while_they_are_cheaper(void **state) {
    (void)state;
    enum { CHEAP = 300000, DEAR = 5000000 };
    gc_pager pager = {0};
    strata_gc_pager_note_cost(&pager, CHEAP);
    assert_int_equal(pager.small_left, 0);
    strata_gc_pager_note_cost(&pager, DEAR);
    for (size_t i = 0; i < PAGER_STRETCH; i++) {
        assert_true(pager.small_left > 0);
        strata_gc_pager_note_cost(&pager, CHEAP);
    }
    assert_int_equal(pager.small_left, 0);

    size_t small_steps = 0;
    for (size_t i = 0; i < 100; i++) {
        small_steps += pager.small_left > 0;
        strata_gc_pager_note_cost(&pager, DEAR);
    }
    assert_in_range(small_steps, 1, 10);
}

#define SPACE_TEST(test) cmocka_unit_test_setup_teardown(test, open_space, close_space)

int main(void) {
    const struct CMUnitTest tests[] = {
        SPACE_TEST(every_inner_address_finds_its_cell),
        SPACE_TEST(the_reciprocal_divides_exactly),
        SPACE_TEST(the_order_of_marking_follows_the_layout_and_misses_nothing),
        SPACE_TEST(marking_goes_by_kind_and_sweeping_frees_the_rest),
        SPACE_TEST(a_sweep_skips_no_more_than_it_may),
        SPACE_TEST(warm_blocks_are_used_first_and_can_be_given_back),
        cmocka_unit_test(small_pages_serve_only_while_they_are_cheaper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
