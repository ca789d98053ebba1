/* Descriptions of types, copying and clearing by layout, and tagged values. */
#include "support.h"

typedef struct row {
    long number;
    pair *left;
    pair *right;
} row;

static const strata_gc_layout row_layout = {
    .size = sizeof(row), .slots = STRATA_GC_SLOT(row, left) | STRATA_GC_SLOT(row, right)};

static void a_million_records_need_one_part(void **state) {
    (void)state;
    size_t count = options.stress || SANITIZED ? 2000 : 1000000;
    static strata_gc_part part = {.offset = sizeof(long), .layout = &row_layout};
    part.count = count;
    strata_gc_type type = define((strata_gc_description){
        .layout = {.size = sizeof(long) + count * sizeof(row), .parts = &part, .part_count = 1}});
    strata_gc_allocate(mutator, &roots[0], type);
    for (size_t i = 0; i < 20; i++) {
        new_pair(&roots[1], (long)i);
        row *place = (row *)((long *)roots[0] + 1) + (count - 1) * i / 19;
        strata_gc_store(mutator, roots[0], i % 2 ? &place->left : &place->right, roots[1]);
    }
    SET(roots[1], NULL);
    make_garbage(2 * MIB);
    assert_int_equal(count_survivors(), 21);
    assert_int_equal(((row *)((long *)roots[0] + 1))[count - 1].left->number, 19);
    strata_gc_clear_object(mutator, roots[0]);
    assert_int_equal(count_survivors(), 1);
}

typedef struct variant {
    bool holds_pair;
    union {
        pair *reference;
        uintptr_t number;
    };
} variant;

static void visit_variant(void *value, strata_gc_visitor *visitor) {
    variant *either = value;
    strata_gc_visit(visitor, &either->reference, NULL, either->holds_pair);
}

static void a_visited_word_may_stop_being_a_slot(void **state) {
    (void)state;
    strata_gc_type type = define(
        (strata_gc_description){.layout = {.size = sizeof(variant), .visit = visit_variant}});
    ((variant *)strata_gc_allocate(mutator, &roots[0], type))->holds_pair = true;
    strata_gc_collect(mutator);
    new_pair(&roots[1], 1);
    STORE((variant *)roots[0], reference, roots[1]);
    SET(roots[1], NULL);
    make_garbage(6 * MIB);
    assert_int_equal(((variant *)roots[0])->reference->number, 1);

    uintptr_t address = (uintptr_t)new_pair(&roots[1], 2);
    variant *either = (variant *)roots[0];
    STORE(either, reference, roots[1]);
    STORE(either, reference, NULL);
    *either = (variant){.holds_pair = false, .number = address};
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(((variant *)roots[0])->number, address);
}

static void copying_is_memmove_with_barriers(void **state) {
    (void)state;
    strata_gc_allocate_array(mutator, &roots[0], vector_type, 6);
    strata_gc_collect(mutator);
    for (long i = 0; i < 6; i++) {
        new_hooked(&roots[1 + i], 1L << i);
    }
    vector *items = (vector *)roots[0];
    strata_gc_copy(mutator, items, items->items, &roots[1], NULL, 6);
    strata_gc_clear(mutator, NULL, &roots[1], NULL, 6);
    strata_gc_copy(mutator, items, &items->items[1], &items->items[0], NULL, 5);
    strata_gc_copy(mutator, items, &items->items[0], &items->items[2], NULL, 4);
    assert_int_equal(reclaimed, is_counted() ? 33 : 0);
    make_garbage(6 * MIB);
    assert_int_equal(count_survivors(), 5);
    static const long expected[] = {2, 4, 8, 16, 8, 16};
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(((vector *)roots[0])->items[i]->number, expected[i]);
    }
}

/* As in `p^ := p^.left^`, whose source dies by the copy. */
static void an_object_may_be_overwritten_with_its_child(void **state) {
    (void)state;
    const strata_gc_layout *layout =
        &strata_gc_describe(heap, strata_gc_type_number(pair_type))->layout;
    for (long i = 1; i <= 3; i++) {
        prepend(&roots[0], i);
    }
    strata_gc_copy(mutator, roots[0], roots[0], roots[0]->right, layout, 1);
    assert_int_equal(count_survivors(), 2);
    assert_int_equal(roots[0]->number, 2);
    assert_int_equal(roots[0]->right->number, 1);
}

static void clearing_leaves_plain_data(void **state) {
    (void)state;
    row rows[2] = {{.number = 5}, {.number = 6}};
    strata_gc_frame frame;
    strata_gc_push_values(mutator, &frame, rows, &row_layout, 2);
    new_pair(&rows[0].left, 1);
    new_pair(&rows[1].right, 2);
    strata_gc_clear(mutator, NULL, rows, &row_layout, 2);
    assert_true(rows[0].left == NULL && rows[1].right == NULL);
    assert_int_equal(rows[0].number + rows[1].number, 11);
    assert_int_equal(count_survivors(), 0);
    strata_gc_pop(mutator, &frame);
}

/* `spare_bits` are the client's own, in a reference. `number_bits` make a word no reference. */
static void check_encoding(uintptr_t spare_bits, uintptr_t number_bits) {
    reopen_heap();
    make_garbage(1000);
    uintptr_t first = (uintptr_t)new_pair(&roots[0], 1);
    assert_int_equal((uintptr_t)roots[0], first | options.tag);
    pair *second = new_pair(&roots[1], 2);
    STORE(second, left, (void *)((uintptr_t)roots[0] | spare_bits));
    uintptr_t number = (uintptr_t)new_pair(&roots[0], 3) | number_bits;
    second = (pair *)((uintptr_t)roots[1] & options.address_mask);
    STORE(second, right, (void *)number);
    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 2);

    second = (pair *)((uintptr_t)roots[1] & options.address_mask);
    assert_int_equal((uintptr_t)second->right, number);
    assert_int_equal((uintptr_t)second->left & ~options.address_mask, options.tag | spare_bits);
    assert_int_equal(((pair *)((uintptr_t)second->left & options.address_mask))->number, 1);
}

static void references_may_have_low_tags(void **state) {
    (void)state;
    options.tag_mask = 1;
    options.address_mask = ~(uintptr_t)7;
    check_encoding(6, 1);
    options.tag = 1;
    check_encoding(4, 2);
}

static void references_may_be_boxed_in_nans(void **state) {
    (void)state;
    options.tag_mask = options.tag = 0xfffc000000000000U;
    options.address_mask = 0x0000fffffffffff8U;
    check_encoding(0x0001000000000000U, 0x4000000000000000U);
}

static void contradictory_options_are_refused(void **state) {
    (void)state;
    assert_null(strata_gc_create(&(strata_gc_options){.collector = 99}));
    assert_null(strata_gc_create(&(strata_gc_options){.tag = 1}));
    assert_null(strata_gc_create(&(strata_gc_options){.tag_mask = 15}));
    assert_null(strata_gc_create(&(strata_gc_options){.tag_mask = 1, .address_mask = UINTPTR_MAX}));
    strata_gc_collector named = 99;
    assert_false(strata_gc_collector_named("mark", &named));
    assert_true(strata_gc_collector_named(strata_gc_collector_name(options.collector), &named));
    assert_int_equal(named, options.collector);
}

static void options_of_other_versions_are_taken_as_far_as_they_are_known(void **state) {
    (void)state;
    struct {
        strata_gc_options known;
        size_t later;
    } newer = {.known = options, .later = 1};
    assert_null(strata_gc_create_sized(&newer.known, sizeof newer));
    newer.later = 0;
    const size_t sizes[] = {sizeof newer, offsetof(strata_gc_options, limit)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        strata_gc *other = strata_gc_create_sized(&newer.known, sizes[i]);
        assert_non_null(other);
        strata_gc_destroy(other);
    }
}

static void impossible_descriptions_are_refused(void **state) {
    (void)state;
    static const strata_gc_layout odd = {.size = 12, .slots = 1};
    static const strata_gc_layout empty = {0};
    static strata_gc_layout endless = {.size = 8, .part_count = 1};
    static const strata_gc_part itself = {0, 1, &endless};
    endless.parts = &itself;
    const strata_gc_description wrong[] = {
        {.layout = {.size = 15, .slots = 2}},
        {.layout.size = SIZE_MAX},
        {.layout = {.size = 16, .parts = &(strata_gc_part){4, 1, NULL}, .part_count = 1}},
        {.layout = {.size = 16, .parts = &(strata_gc_part){8, 2, NULL}, .part_count = 1}},
        {.layout = {.size = 24, .parts = &(strata_gc_part){0, 2, &odd}, .part_count = 1}},
        {.layout =
             {.size = 8, .slots = 1, .parts = &(strata_gc_part){0, 1, NULL}, .part_count = 1}},
        {.layout = endless},
        {.layout.size = 0, .flags = STRATA_GC_HAS_TAIL},
        {.layout = {.size = 8, .slots = 1}, .flags = STRATA_GC_HAS_TAIL},
        {.layout.size = 12, .flags = STRATA_GC_HAS_TAIL},
        {.layout.size = 8, .flags = STRATA_GC_HAS_TAIL, .tail = &empty},
        {.layout.size = 8, .flags = STRATA_GC_OWNS_STACK},
        {.layout.size = 8, .flags = 1U << 20},
    };
    strata_gc_type type;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(strata_gc_define(heap, &wrong[i], &type));
    }
    assert_int_equal(strata_gc_type_number(pair_type), STRATA_GC_FIRST_TYPE);
    assert_string_equal(strata_gc_describe(heap, STRATA_GC_FIRST_TYPE)->name, "pair");
    assert_null(strata_gc_describe(heap, strata_gc_type_number(text_type) + 1 + has_neighbours));
    assert_null(strata_gc_describe(heap, 0));
}

static void add_number(void *slot, void *target, void *context) {
    assert_ptr_equal(*(void **)slot, target);
    *(long *)context += ((pair *)target)->number;
}

static void an_objects_references_can_be_listed(void **state) {
    (void)state;
    new_pair(&roots[1], 1);
    new_pair(&roots[2], 10);
    vector *items = strata_gc_allocate_array(mutator, &roots[0], vector_type, 4);
    strata_gc_copy(mutator, items, items->items, &roots[1], NULL, 4);
    long sum = 0;
    strata_gc_each_slot(heap, items, add_number, &sum);
    assert_int_equal(sum, 11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_million_records_need_one_part),
        HEAP_TEST(a_visited_word_may_stop_being_a_slot),
        HEAP_TEST(copying_is_memmove_with_barriers),
        HEAP_TEST(an_object_may_be_overwritten_with_its_child),
        HEAP_TEST(clearing_leaves_plain_data),
        HEAP_TEST(references_may_have_low_tags),
        HEAP_TEST(references_may_be_boxed_in_nans),
        HEAP_TEST(contradictory_options_are_refused),
        HEAP_TEST(options_of_other_versions_are_taken_as_far_as_they_are_known),
        HEAP_TEST(impossible_descriptions_are_refused),
        HEAP_TEST(an_objects_references_can_be_listed),
    };
    return run_in_every_way(tests, COUNT_OF(tests)) != 0;
}
