/* Frames, registered roots, handles and ambiguous roots. */
#include "support.h"

typedef struct record {
    long count;
    pair *first;
    uintptr_t not_a_slot;
    pair *others[3];
} record;

static const strata_gc_layout record_layout = {
    .size = sizeof(record),
    .slots = STRATA_GC_SLOT(record, first),
    .parts = (const strata_gc_part[]){{offsetof(record, others), 3, NULL}},
    .part_count = 1,
};

static void a_frame_holds_what_it_was_pushed_with(void **state) {
    (void)state;
    pair *slots[2] = {new_hooked(&roots[0], 1), NULL};
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, slots, 2);
    SET(roots[0], NULL);
    new_hooked(&slots[1], 10);
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(slots[0]->number + slots[1]->number, 11);
    strata_gc_pop(mutator, &frame);
    assert_int_equal(reclaimed, is_counted() ? 11 : 0);
    assert_int_equal(count_survivors(), 0);
}

static void a_laid_out_frame_mixes_slots_and_data(void **state) {
    (void)state;
    record records[2] = {{.count = 5}, {.count = 6}};
    strata_gc_frame frame;
    strata_gc_push_values(mutator, &frame, records, &record_layout, 2);
    new_pair(&records[0].first, 1);
    new_pair(&records[1].others[2], 2);
    uintptr_t address = (uintptr_t)new_pair(&roots[0], 3);
    records[1].not_a_slot = address;
    strata_gc_store(mutator, NULL, &roots[0], NULL);
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(records[0].first->number, 1);
    assert_int_equal(records[1].others[2]->number, 2);
    assert_int_equal(records[1].not_a_slot, address);
    strata_gc_pop(mutator, &frame);
    assert_int_equal(count_survivors(), 0);
}

static void descend(int depth, strata_gc_frame *mark, jmp_buf *escape) {
    pair *held = NULL;
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, &held, 1);
    new_hooked(&held, 1);
    if (depth > 1) {
        descend(depth - 1, mark, escape);
    } else if (reclaimed == 0) {
        strata_gc_unwind(mutator, mark);
        longjmp(*escape, 1);
    }
    strata_gc_pop(mutator, &frame);
}

static void unwinding_pops_every_frame_above_the_mark(void **state) {
    (void)state;
    static jmp_buf escape;
    new_pair(&roots[0], 0);
    if (setjmp(escape) == 0) {
        descend(20, strata_gc_top(mutator), &escape);
        fail();
    }
    assert_int_equal(reclaimed, is_counted() ? 20 : 0);
    assert_int_equal(count_survivors(), 1);
    assert_int_equal(reclaimed, 20);
}

static void a_static_area_is_a_root_until_it_is_removed(void **state) {
    (void)state;
    record areas[3] = {{.first = new_pair(&roots[0], 1)}};
    strata_gc_root area_roots[3];
    for (size_t i = 0; i < 3; i++) {
        strata_gc_add_root(mutator, &area_roots[i], &areas[i], &record_layout, 1);
        new_pair(&areas[i].others[i], 2);
    }
    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 4);
    strata_gc_remove_root(mutator, &area_roots[1]);
    assert_int_equal(count_survivors(), 3);
    strata_gc_remove_root(mutator, &area_roots[2]);
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(areas[0].first->number, 1);
    strata_gc_remove_root(mutator, &area_roots[0]);
    assert_int_equal(count_survivors(), 0);
}

typedef struct machine {
    size_t depth;
    pair *values[16];
} machine;

static void visit_value_stack(void *value, strata_gc_visitor *visitor) {
    machine *running = value;
    strata_gc_visit(visitor, running->values, NULL, running->depth);
}

static void a_callback_offers_a_value_stack(void **state) {
    (void)state;
    static const strata_gc_layout layout = {.size = sizeof(machine), .visit = visit_value_stack};
    machine running = {0};
    strata_gc_root root;
    strata_gc_add_root(mutator, &root, &running, &layout, 1);
    for (long i = 0; i < 10; i++) {
        new_pair(&running.values[running.depth++], i);
    }
    strata_gc_clear(mutator, NULL, &running.values[6], NULL, 4);
    running.depth = 6;
    assert_int_equal(count_survivors(), 6);
    assert_int_equal(running.values[5]->number, 5);
    strata_gc_remove_root(mutator, &root);
}

static void handles_are_roots_until_they_are_freed(void **state) {
    (void)state;
    void **handles[30];
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        handles[i] = strata_gc_new_handle(mutator, new_pair(&roots[0], (long)i));
    }
    SET(roots[0], NULL);
    for (size_t i = 0; i < COUNT_OF(handles); i += 3) {
        strata_gc_free_handle(mutator, handles[i]);
    }
    assert_int_equal(count_survivors(), 20);
    assert_int_equal(((pair *)*handles[29])->number, 29);
}

static void many_handles_come_and_go_in_any_order(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    static void **handles[COUNT];
    new_pair(&roots[0], 0);
    new_pair(&roots[1], 1);
    uint64_t seed = 1;
    for (size_t step = 0; step < 10 * (size_t)COUNT; step++) {
        size_t i = random_below(&seed, COUNT);
        strata_gc_free_handle(mutator, handles[i]);
        bool is_filling = step / COUNT % 5 < 3;
        handles[i] = is_filling ? strata_gc_new_handle(mutator, roots[i % 2]) : NULL;
    }
    strata_gc_clear(mutator, NULL, roots, NULL, 2);
    assert_int_equal(count_survivors(), 2);
    for (size_t i = 0; i < COUNT; i++) {
        REQUIRE(handles[i] == NULL || ((pair *)*handles[i])->number == (long)(i % 2));
        strata_gc_free_handle(mutator, handles[i]);
        handles[i] = NULL;
    }
    assert_int_equal(count_survivors(), 0);
}

static void an_ambiguous_word_pins_what_it_points_into(void **state) {
    (void)state;
    uintptr_t words[5] = {0};
    strata_gc_root root;
    assert_int_equal(strata_gc_add_ambiguous_root(mutator, &root, words, sizeof words),
                     !is_counted());
    if (is_counted()) {
        return;
    }
    make_garbage(1000);
    pair *small = new_pair(&roots[0], 1);
    words[0] = (uintptr_t)&small->number + 3;
    new_pair(&roots[1], 2);
    STORE(small, left, roots[1]);
    text *large = strata_gc_allocate_array(mutator, &roots[1], text_type, 200000);
    words[1] = (uintptr_t)&large->bytes[199999];
    words[2] = words[0] + 100 * MIB;
    words[3] = words[1] + 100 * MIB;
    words[4] = 12345;
    strata_gc_clear(mutator, NULL, roots, NULL, ROOT_COUNT);
    for (int round = 0; round < 3; round++) {
        make_garbage(5 * MIB);
        assert_int_equal(count_survivors(), 3);
        assert_int_equal(small->left->number, 2);
        assert_int_equal(large->length, 200000);
    }
    strata_gc_remove_root(mutator, &root);
    assert_int_equal(count_survivors(), 0);
}

/* It keeps no frames: its references are in whatever registers and stack the compiler chooses. */
static pair *build_tree(int depth) {
    pair *left = depth > 0 ? build_tree(depth - 1) : NULL;
    pair *right = depth > 0 ? build_tree(depth - 1) : NULL;
    pair *tree = NULL;
    new_pair(&tree, depth);
    STORE(tree, left, left);
    STORE(tree, right, right);
    return tree;
}

static long sum_tree(const pair *tree) {
    return tree != NULL ? tree->number + sum_tree(tree->left) + sum_tree(tree->right) : 0;
}

static void scanned_stacks_need_no_frames(void **state) {
    (void)state;
    options.scan_stacks = true;
    if (is_counted()) {
        assert_null(strata_gc_create(&options));
        return;
    }
    reopen_heap();
    int depth = options.stress ? 4 : 14;
    pair *kept = build_tree(depth);
    for (int round = 0; round < 12; round++) {
        assert_int_equal(sum_tree(build_tree(depth)), (2L << depth) - depth - 2);
    }
    assert_in_range(count_survivors(), (2U << depth) - 1, 6U << depth);
    assert_int_equal(sum_tree(kept), (2L << depth) - depth - 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_frame_holds_what_it_was_pushed_with),
        HEAP_TEST(a_laid_out_frame_mixes_slots_and_data),
        HEAP_TEST(unwinding_pops_every_frame_above_the_mark),
        HEAP_TEST(a_static_area_is_a_root_until_it_is_removed),
        HEAP_TEST(a_callback_offers_a_value_stack),
        HEAP_TEST(many_handles_come_and_go_in_any_order),
        HEAP_TEST(handles_are_roots_until_they_are_freed),
        HEAP_TEST(an_ambiguous_word_pins_what_it_points_into),
        HEAP_TEST(scanned_stacks_need_no_frames),
    };
    return run_in_every_way(tests, COUNT_OF(tests)) != 0;
}
