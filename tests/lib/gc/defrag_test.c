/* Blocks that a few survivors hold are recovered: `generational` moves the survivors together, and
 * `mark-sweep` gives back the pages between them. */
#include "lib/gc/collectors/generational/generational.h"
#include "model.h"
#include "neighbours.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { KEPT_ONE_IN = 50 };

static const gc_defrag *defrag(void) {
    return &((const generational_heap *)heap)->defrag;
}

static int open_generational_heap(void **state) {
    (void)state;
    options = (strata_gc_options){.collector = STRATA_GC_GENERATIONAL};
    reopen_heap();
    return 0;
}

static vector *table(size_t root) {
    return (vector *)roots[root];
}

static void new_table(size_t root, size_t length) {
    assert_non_null(strata_gc_allocate_array(mutator, &roots[root], vector_type, length));
}

/* Replaces the texts of table 1 with `bytes` of new ones, and adds a few of them to table 0. Each
 * of those is full of its index there. Returns how many table 0 then has. */
static size_t add_generation(size_t kept, size_t length, size_t bytes) {
    new_table(1, bytes / length);
    for (size_t i = 0; i < bytes / length; i++) {
        text *made = strata_gc_allocate_array(mutator, &roots[2], text_type, length);
        REQUIRE(made != NULL);
        memset(made->bytes, (int)kept, length);
        STORE(table(1), items[i], made);
        if (i % KEPT_ONE_IN == 0) {
            STORE(table(0), items[kept++], made);
        }
    }
    return kept;
}

static void drift(size_t shortest, size_t bytes) {
    size_t kept = 0;
    new_table(0, 10 * bytes / shortest / KEPT_ONE_IN);
    for (size_t length = shortest; length < 8000; length += length / 4) {
        kept = add_generation(kept, length, bytes);
    }
    for (size_t i = 0; i < kept; i++) {
        const text *each = (const text *)table(0)->items[i];
        REQUIRE(each->bytes[0] == (char)i && each->bytes[each->length - 1] == (char)i);
    }
    assert_null(strata_gc_verify(mutator));
}

/* Without moving, the 20 generations would hold over 100 MiB. */
static void drifting_sizes_do_not_add_up(void **state) {
    (void)state;
    options.room_percent = 50;
    reopen_heap();
    drift(100, 8 * MIB);
    assert_in_range(statistics().peak_footprint, 8 * MIB, 64 * MIB);
}

static void drifting_sizes_fit_in_a_limit(void **state) {
    (void)state;
    options.limit = 6 * MIB;
    reopen_heap();
    drift(100, 2 * MIB);
}

/* Leaves old pairs in table 0, a few to a block, each numbered by its index. Table 1 holds
 * them all, and the pairs between them. */
static void thin_out(size_t count, strata_gc_type type) {
    new_table(0, count);
    new_table(1, count * KEPT_ONE_IN);
    for (size_t i = 0; i < count * KEPT_ONE_IN; i++) {
        pair *made = strata_gc_allocate(mutator, &roots[2], type);
        REQUIRE(made != NULL);
        made->number = (long)(i / KEPT_ONE_IN);
        STORE(table(1), items[i], made);
    }
    strata_gc_collect(mutator);
    for (size_t i = 0; i < count; i++) {
        STORE(table(0), items[i], table(1)->items[i * KEPT_ONE_IN]);
    }
    SET(roots[2], NULL);
}

static void a_moved_object_keeps_all_that_is_tied_to_it(void **state) {
    (void)state;
    enum { COUNT = 2000, PINNED = 1000, LINKED = 1500 };
    static pair *before[COUNT];
    static uint32_t hashes[COUNT];
    thin_out(COUNT, hooked_type);
    new_table(3, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        void *weak = strata_gc_allocate_weak(mutator, &roots[2], table(0)->items[i], NULL);
        STORE(table(3), items[i], weak);
        before[i] = table(0)->items[i];
        hashes[i] = strata_gc_hash(mutator, before[i]);
        strata_gc_want_finalizer(mutator, before[i]);
        STORE(before[i], right, table(0)->items[(i + 700) % COUNT]);
    }
    strata_gc_pin(mutator, before[PINNED]);
    pair *young = new_pair(&roots[2], -1);
    strata_gc_pin(mutator, young);
    STORE(young, left, table(0)->items[COUNT / 4]);
    STORE(table(0)->items[LINKED], left, young);
    SET(roots[1], NULL);
    assert_int_equal(count_survivors(), 2 * COUNT + 3);

    size_t moved_count = 0;
    for (size_t i = 0; i < COUNT; i++) {
        pair *now = table(0)->items[i];
        moved_count += now != before[i];
        REQUIRE(now->number == (long)i && now->right->number == (long)(i + 700) % COUNT);
        REQUIRE(strata_gc_hash(mutator, now) == hashes[i]);
        REQUIRE(strata_gc_weak_key(mutator, table(3)->items[i]) == now);
    }
    assert_in_range(moved_count, COUNT * 9 / 10, COUNT - 1);
    assert_ptr_equal(table(0)->items[PINNED], before[PINNED]);
    assert_ptr_equal(table(0)->items[LINKED]->left->left, table(0)->items[COUNT / 4]);

    strata_gc_unpin(mutator, before[PINNED]);
    strata_gc_unpin(mutator, young);
    strata_gc_clear(mutator, NULL, roots, NULL, ROOT_COUNT);
    strata_gc_collect(mutator);
    long sum = 0;
    while (strata_gc_next_to_finalize(mutator, &roots[0]) != NULL) {
        sum += roots[0]->number;
    }
    assert_int_equal(sum, COUNT * (COUNT - 1) / 2);
}

static void fixed_objects_stay(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    static pair *before[COUNT];
    thin_out(COUNT,
             define((strata_gc_description){.layout = {.size = sizeof(pair), .slots = PAIR_SLOTS},
                                            .flags = STRATA_GC_FIXED}));
    memcpy(before, table(0)->items, sizeof before);
    SET(roots[1], NULL);
    assert_int_equal(count_survivors(), COUNT + 1);
    assert_memory_equal(before, table(0)->items, sizeof before);
}

/* Every way of writing a slot, with references into the chosen blocks. */
static void shuffle(uint64_t *seed, size_t count) {
    size_t from = random_below(seed, count);
    size_t to = random_below(seed, count);
    pair *fresh = new_pair(&roots[2], (long)from);
    SET(fresh->left, table(0)->items[from]);
    STORE(table(3), items[from], fresh);
    STORE(table(4), items[to], NULL);
    if (to % 2 == 0) {
        STORE(table(4), items[to], table(0)->items[to]);
    } else {
        strata_gc_copy(mutator, table(4), &table(4)->items[to], &table(0)->items[to], NULL, 1);
    }
}

/* Texts of another size keep the old space growing, with objects that last or with few that do. So
 * rounds run beside a nursery, and beside one that is bypassed. */
static void check_rounds_beside_stores(size_t lasting_one_in) {
    enum { COUNT = 8000, TEXTS = 10000, LENGTH = 500 };
    options.pause_microseconds = 200;
    reopen_heap();
    new_table(4, COUNT); /* These two lie lowest, so a search passes them first. */
    new_table(3, COUNT);
    thin_out(COUNT, hooked_type);
    new_table(1, TEXTS);
    size_t steps_in_rounds = 0;
    uint64_t seed = 1;
    for (size_t step = 0; step < 100000 * lasting_one_in; step++) {
        REQUIRE(strata_gc_allocate_array(mutator, &roots[2], text_type, LENGTH) != NULL);
        if (step % lasting_one_in == 0) {
            STORE(table(1), items[step / lasting_one_in % TEXTS], roots[2]);
        }
        if (defrag_is_under_way(defrag()) && steps_in_rounds++ % 4 == 0) {
            shuffle(&seed, COUNT);
        }
    }
    assert_true(steps_in_rounds > 0);
    assert_null(strata_gc_verify(mutator));
    for (size_t i = 0; i < COUNT; i++) {
        const pair *kept = table(0)->items[i];
        REQUIRE(kept->number == (long)i);
        REQUIRE(table(3)->items[i] == NULL || table(3)->items[i]->left == kept);
        REQUIRE(table(4)->items[i] == NULL || table(4)->items[i] == kept);
    }
}

static void stores_during_a_round_are_followed(void **state) {
    (void)state;
    check_rounds_beside_stores(1);
    check_rounds_beside_stores(8);
}

static atomic_size_t model_steps_in_rounds;

/* The model's objects are of every kind, and share their blocks with vectors whose length drifts.
 * The few vectors that last hold each other. */
static void drift_beside_a_model(strata_gc_mutator *own, size_t number) {
    enum { GENERATION_BYTES = 4 << 20, KEPT = 4000 };
    static model graphs[THREADS];
    struct {
        vector *kept, *generation, *newest;
    } held = {0};
    strata_gc_frame frame;
    strata_gc_push(own, &frame, &held, 3);
    REQUIRE(strata_gc_allocate_array(own, &held.kept, vector_type, KEPT) != NULL);
    model_start(&graphs[number], own, number, false);
    size_t kept = 0;
    for (size_t length = 10; length < 400; length += length / 2) {
        size_t count = GENERATION_BYTES / 8 / length;
        REQUIRE(strata_gc_allocate_array(own, &held.generation, vector_type, count) != NULL);
        for (size_t i = 0; i < count; i++) {
            vector *made = strata_gc_allocate_array(own, &held.newest, vector_type, length);
            REQUIRE(made != NULL);
            strata_gc_store(own, held.generation, &held.generation->items[i], made);
            if (i % KEPT_ONE_IN == 0) {
                strata_gc_set(own, &made->items[0], kept > 0 ? held.kept->items[kept / 2] : NULL);
                strata_gc_store(own, held.kept, &held.kept->items[kept++], made);
            }
            bool is_in_round = defrag_is_under_way(defrag());
            if (i % (is_in_round ? 16 : 256) == 0) {
                model_steps_in_rounds += is_in_round;
                model_step(&graphs[number]);
            }
        }
        model_compare(&graphs[number]);
    }
    for (size_t i = 1; i < kept; i++) {
        REQUIRE(((vector *)held.kept->items[i])->items[0] == held.kept->items[i / 2]);
    }
    REQUIRE(strata_gc_verify(own) == NULL);
    model_finish(&graphs[number]);
    strata_gc_pop(own, &frame);
}

static void threads_agree_with_their_models_across_rounds(void **state) {
    (void)state;
    options.pause_microseconds = 300;
    options.room_percent = 30;
    reopen_heap();
    model_define_types();
    run_threads(drift_beside_a_model);
    assert_true(model_steps_in_rounds > 0);
}

static void dropped_data_goes_back_without_promotion(void **state) {
    (void)state;
    const size_t bytes = 24 * MIB;
    for (size_t i = 0; i < bytes / 32; i++) {
        prepend(&roots[0], 1);
    }
    strata_gc_collect(mutator);
    SET(roots[0], NULL);
    make_garbage(4 * bytes);
    assert_in_range(statistics().live_bytes, 0, MIB);
}

static void mark_sweep_gives_back_the_pages_between_survivors(void **state) {
    (void)state;
    options.collector = STRATA_GC_MARK_SWEEP;
    reopen_heap();
    size_t kept = 0;
    new_table(1, 16000);
    for (size_t i = 0; i < 16000; i++) { /* 32 MiB, with a survivor in every block */
        text *made = strata_gc_allocate_array(mutator, &roots[2], text_type, 2000);
        memset(made->bytes, 7, 2000);
        STORE(table(1), items[i], made);
    }
    strata_gc_collect(mutator);
    size_t before = resident_bytes();
    for (size_t i = 0; i < 16000; i++) {
        kept += i % 8 == 3;
        STORE(table(1), items[i], i % 8 == 3 ? table(1)->items[i] : NULL);
    }
    assert_int_equal(count_survivors(), kept + 2);
    bool is_measurable = !EMULATED && sysconf(_SC_PAGESIZE) == 4096;
    if (is_measurable && !SANITIZED) {
        assert_true(resident_bytes() + 16 * MIB < before);
    }
    for (size_t i = 3; i < 16000; i += 8) {
        const text *each = (const text *)table(1)->items[i];
        REQUIRE(each->bytes[0] == 7 && each->bytes[1999] == 7);
    }
}

#define DEFRAG_TEST(test)                                                                          \
    cmocka_unit_test_setup_teardown(test, open_generational_heap, close_test_heap)

int main(void) {
    const struct CMUnitTest tests[] = {
        DEFRAG_TEST(drifting_sizes_do_not_add_up),
        DEFRAG_TEST(drifting_sizes_fit_in_a_limit),
        DEFRAG_TEST(a_moved_object_keeps_all_that_is_tied_to_it),
        DEFRAG_TEST(fixed_objects_stay),
        DEFRAG_TEST(stores_during_a_round_are_followed),
        DEFRAG_TEST(threads_agree_with_their_models_across_rounds),
        DEFRAG_TEST(dropped_data_goes_back_without_promotion),
        DEFRAG_TEST(mark_sweep_gives_back_the_pages_between_survivors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
