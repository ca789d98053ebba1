/* Displacements, typed objects and clients' kinds, with interior pointers off. */
#include "tests/boehm/support.h"

#include <gc/gc_disclaim.h>
#include <gc/gc_gcj.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <gc/gc_typed.h>

enum { TAG = 3 };

static void *volatile held[WATCHED];

static void objects_have_no_padding(void **state) {
    (void)state;
    assert_int_equal(GC_size(GC_malloc(16)), 16);
    assert_int_equal(GC_size(GC_malloc_atomic(48)), 48);
}

APART void hold_displaced(void *volatile *place, size_t offset) {
    for (size_t i = 0; i < WATCHED; i++) {
        place[i] = (char *)watch(GC_malloc(i % 2 == 0 ? 64 : 20000)) + offset;
    }
}

static void only_the_stack_may_point_anywhere(void **state) {
    hold_displaced(held, TAG);
    assert_all_survive();
    forget_watched(state);
    hold_displaced(held, 40);
    assert_they_die();
    forget_watched(state);
    void *volatile local[WATCHED];
    hold_displaced(local, 40);
    assert_all_survive();
    assert_non_null(local[0]);
}

typedef void **maker(void);

APART void hold_at(maker *make, size_t index) {
    for (size_t i = 0; i < WATCHED; i++) {
        void **holder = make();
        held[i] = holder;
        holder[index] = watch(GC_malloc(16));
    }
}

static void assert_traces_only(maker *make, size_t traced, size_t skipped) {
    forget_watched(NULL);
    hold_at(make, traced);
    assert_all_survive();
    forget_watched(NULL);
    hold_at(make, skipped);
    assert_they_die();
}

static GC_descr descriptor;
static size_t word_count;

static void describe_one_pointer(size_t words, size_t index) {
    GC_word bitmap[64] = {0};
    GC_set_bit(bitmap, index);
    descriptor = GC_make_descriptor(bitmap, words);
    word_count = words;
}

static void **make_typed(void) {
    return GC_malloc_explicitly_typed(word_count * sizeof(void *), descriptor);
}

static void typed_objects_are_traced_by_their_bitmap(void **state) {
    (void)state;
    static const size_t cases[][3] = {
        /* words, traced, skipped */
        {2, 0, 1}, {2, 1, 0}, {62, 61, 60}, {63, 62, 0}, {200, 130, 199}, {3000, 2999, 2998},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        describe_one_pointer(cases[i][0], cases[i][1]);
        assert_traces_only(make_typed, cases[i][1], cases[i][2]);
    }
}

static void **make_array(void) {
    return GC_calloc_explicitly_typed(1000, word_count * sizeof(void *), descriptor);
}

static void typed_arrays_repeat_the_bitmap(void **state) {
    (void)state;
    describe_one_pointer(3, 1);
    assert_traces_only(make_array, 2998, 2999);
    describe_one_pointer(3, 0);
    assert_traces_only(make_array, 2997, 2998);
}

static int kind;

static void **make_of_kind(void) {
    return GC_generic_malloc(4 * sizeof(void *), kind);
}

static struct GC_ms_entry *mark_one_word(GC_word *object, struct GC_ms_entry *top,
                                         struct GC_ms_entry *limit, GC_word index) {
    return GC_MARK_AND_PUSH((void *)object[index], top, limit, NULL);
}

static void a_kind_is_traced_by_its_procedure(void **state) {
    (void)state;
    kind = (int)GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(mark_one_word), 2), 0, 1);
    assert_traces_only(make_of_kind, 2, 1);
    assert_int_equal(GC_get_kind_and_size(make_of_kind(), NULL), kind);
}

static void a_kind_is_traced_by_its_length(void **state) {
    (void)state;
    kind = (int)GC_new_kind(GC_new_free_list(), -sizeof(void *) | GC_DS_LENGTH, 1, 1);
    assert_traces_only(make_of_kind, 2, 3);
}

static void **make_with_table(void) {
    static GC_word table[2] = {0, 3 * sizeof(void *) | GC_DS_LENGTH};
    return GC_gcj_malloc(4 * sizeof(void *), table);
}

static void an_object_is_traced_by_its_method_table(void **state) {
    (void)state;
    GC_init_gcj_malloc(GC_GCJ_RESERVED_MARK_PROC_INDEX, (void *)mark_one_word);
    assert_traces_only(make_with_table, 2, 3);
}

static size_t disclaimed_count;

static void check_contents(void *object, void *data) {
    (void)data;
    disclaimed_count += **(size_t **)object == 77;
}

APART void drop_finalized(void) {
    static const struct GC_finalizer_closure closure = {check_contents, NULL};
    for (size_t i = 0; i < WATCHED; i++) {
        size_t *contents = GC_malloc_atomic(sizeof *contents);
        *contents = 77;
        *(size_t **)GC_finalized_malloc(sizeof contents, &closure) = contents;
    }
}

static void a_closure_sees_each_dead_object_whole(void **state) {
    (void)state;
    GC_init_finalized_malloc();
    drop_finalized();
    collect();
    churn(MIB);
    collect();
    assert_in_range(disclaimed_count, WATCHED - STRAYS, WATCHED);
}

int main(void) {
    GC_set_all_interior_pointers(0);
    GC_INIT();
    GC_register_displacement(TAG);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_have_no_padding),
        WATCHING_TEST(only_the_stack_may_point_anywhere),
        cmocka_unit_test(typed_objects_are_traced_by_their_bitmap),
        cmocka_unit_test(typed_arrays_repeat_the_bitmap),
        cmocka_unit_test(a_kind_is_traced_by_its_procedure),
        cmocka_unit_test(a_kind_is_traced_by_its_length),
        cmocka_unit_test(an_object_is_traced_by_its_method_table),
        cmocka_unit_test(a_closure_sees_each_dead_object_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
