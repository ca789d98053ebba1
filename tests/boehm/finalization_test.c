/* Finalizers, disappearing links and toggle references. */
#include "tests/boehm/support.h"

#include <gc/javaxfc.h>
#include <setjmp.h>
#include <string.h>

typedef void registrar(void *object, GC_finalization_proc run, void *data,
                       GC_finalization_proc *old_run, void **old_data);

typedef struct node {
    struct node *next;
    size_t value;
} node;

static size_t counts[2];
static size_t warning_count;

#define assert_about_all(count) assert_in_range(count, WATCHED - STRAYS, WATCHED)

static int start_afresh(void **state) {
    GC_set_finalize_on_demand(0);
    GC_finalize_all();
    memset(counts, 0, sizeof counts);
    warning_count = 0;
    return forget_watched(state);
}

static void count(void *object, void *counter) {
    (void)object;
    ++*(size_t *)counter;
}

static void count_warning(char *format, GC_word argument) {
    (void)format;
    (void)argument;
    warning_count++;
}

APART void drop_pairs(registrar *for_first, registrar *for_second, bool is_cycle) {
    for (size_t i = 0; i < WATCHED; i++) {
        node *first = GC_NEW(node);
        first->next = GC_NEW(node);
        first->next->next = is_cycle ? first : NULL;
        for_first(first, count, &counts[0], NULL, NULL);
        for_second(first->next, count, &counts[1], NULL, NULL);
    }
}

static void assert_first_then_second(void) {
    collect();
    assert_about_all(counts[0]);
    assert_int_equal(counts[1], 0);
    collect();
    assert_about_all(counts[1]);
}

static void ordered_finalizers_run_from_the_outside_in(void **state) {
    (void)state;
    drop_pairs(GC_register_finalizer, GC_register_finalizer, false);
    assert_first_then_second();
}

static void an_unreachable_finalizer_waits_for_unordered_ones(void **state) {
    (void)state;
    drop_pairs(GC_register_finalizer_no_order, GC_register_finalizer_unreachable, false);
    assert_first_then_second();
}

static void an_ordered_cycle_gets_a_warning(void **state) {
    (void)state;
    drop_pairs(GC_register_finalizer, GC_register_finalizer, true);
    collect();
    assert_int_equal(counts[0] + counts[1], 0);
    assert_true(warning_count > 0);
}

static void an_unordered_cycle_is_finalized_at_once(void **state) {
    (void)state;
    drop_pairs(GC_register_finalizer_no_order, GC_register_finalizer_no_order, true);
    collect();
    assert_about_all(counts[0]);
    assert_about_all(counts[1]);
}

APART void drop_loops(void) {
    for (size_t i = 0; i < WATCHED; i++) {
        node *loop = GC_malloc(i % 2 == 0 ? sizeof *loop : 40000);
        loop->next = loop;
        GC_register_finalizer_ignore_self(loop, count, &counts[0], NULL, NULL);
    }
}

static void a_pointer_to_itself_can_be_ignored(void **state) {
    (void)state;
    drop_loops();
    collect();
    assert_about_all(counts[0]);
}

static void count_if_intact(void *object, void *data) {
    counts[((node *)object)->next->value == 77 && ((node *)data)->value == 78]++;
}

APART void drop_with_contents(GC_finalization_proc run) {
    for (size_t i = 0; i < WATCHED; i++) {
        node *object = watch(GC_NEW(node));
        node *data = GC_NEW(node);
        object->next = GC_NEW(node);
        object->next->value = 77;
        data->value = 78;
        GC_register_finalizer_no_order(object, run, data, NULL, NULL);
    }
}

static size_t notice_count;

static void count_notice(void) {
    notice_count++;
}

static void waiting_finalizers_keep_what_they_reach(void **state) {
    (void)state;
    GC_set_finalize_on_demand(1);
    GC_set_finalizer_notifier(count_notice);
    drop_with_contents(count_if_intact);
    assert_they_die(); /* Short links go first. */
    assert_true(GC_should_invoke_finalizers());
    assert_true(notice_count > 0);
    churn(8 * MIB);
    assert_int_equal(counts[0] + counts[1], 0);
    assert_about_all(GC_invoke_finalizers());
    assert_about_all(counts[1]);
    assert_int_equal(counts[0], 0);
}

static size_t depth;

static void allocate_much(void *object, void *data) {
    counts[0] += ++depth > 4;
    churn(64 * KIB);
    depth--;
    counts[1] += ((node *)object)->next->value + 1 == ((node *)data)->value;
}

static void finalizers_that_allocate_do_not_pile_up(void **state) {
    (void)state;
    drop_with_contents(allocate_much);
    collect();
    assert_about_all(counts[1]);
    assert_int_equal(counts[0], 0);
}

static jmp_buf way_out;

static void leave_once(void *object, void *data) {
    (void)object;
    (void)data;
    if (counts[0]++ == 0) {
        longjmp(way_out, 1);
    }
}

static void finalizers_go_on_after_one_jumps_out(void **state) {
    (void)state;
    if (setjmp(way_out) == 0) {
        drop_with_contents(leave_once);
        collect();
    }
    churn(32 * MIB);
    assert_about_all(counts[0]);
}

static void a_finalizer_can_be_replaced_and_removed(void **state) {
    (void)state;
    node *object = GC_NEW(node);
    GC_finalization_proc run = count;
    void *data = object;
    GC_register_finalizer(object, count, &counts[0], &run, &data);
    assert_true(run == NULL && data == NULL);
    GC_register_finalizer(object, count, &counts[1], &run, &data);
    assert_true(run == count && data == &counts[0]);
    GC_register_finalizer(object, NULL, NULL, &run, &data);
    assert_true(run == count && data == &counts[1]);
    GC_finalize_all();
    assert_int_equal(counts[0] + counts[1], 0);
}

static void links_are_registered_moved_and_removed(void **state) {
    (void)state;
    static void *links[3];
    void *object = GC_NEW(node);
    assert_int_equal(GC_general_register_disappearing_link(&links[0], object), GC_SUCCESS);
    assert_int_equal(GC_general_register_disappearing_link(&links[0], object), GC_DUPLICATE);
    assert_int_equal(GC_general_register_disappearing_link(&links[1], object), GC_SUCCESS);
    assert_int_equal(GC_move_disappearing_link(&links[0], &links[1]), GC_DUPLICATE);
    assert_int_equal(GC_move_disappearing_link(&links[0], &links[0]), GC_SUCCESS);
    assert_int_equal(GC_move_disappearing_link(&links[0], &links[2]), GC_SUCCESS);
    assert_int_equal(GC_move_disappearing_link(&links[0], &links[2]), GC_NOT_FOUND);
    assert_int_equal(GC_unregister_disappearing_link(&links[0]), 0);
    assert_int_equal(GC_unregister_disappearing_link(&links[1]), 1);
    assert_int_equal(GC_unregister_disappearing_link(&links[2]), 1);
    GC_reachable_here(object);
}

static GC_hidden_pointer hidden[WATCHED];

APART void drop_link_holders(const void *target) {
    for (size_t i = 0; i < WATCHED; i++) {
        void **holder = GC_malloc_atomic(sizeof *holder);
        GC_general_register_disappearing_link(holder, target);
        hidden[i] = GC_HIDE_POINTER(holder);
    }
}

static void a_link_goes_with_the_object_that_holds_it(void **state) {
    (void)state;
    void *target = GC_NEW(node);
    drop_link_holders(target);
    collect();
    size_t left = 0;
    for (size_t i = 0; i < WATCHED; i++) {
        left += (size_t)GC_unregister_disappearing_link(GC_REVEAL_POINTER(hidden[i]));
    }
    assert_in_range(left, 0, STRAYS);
    GC_reachable_here(target);
}

APART void drop_with_long_links(void) {
    for (size_t i = 0; i < WATCHED; i++) {
        node *object = GC_NEW(node);
        hidden[i] = 1;
        GC_register_long_link((void **)&hidden[i], object);
        GC_register_finalizer(object, count, &counts[0], NULL, NULL);
    }
}

static size_t uncleared_count(void) {
    size_t left = 0;
    for (size_t i = 0; i < WATCHED; i++) {
        left += hidden[i];
    }
    return left;
}

static void a_long_link_outlasts_the_finalizer(void **state) {
    (void)state;
    drop_with_long_links();
    collect();
    assert_about_all(counts[0]);
    assert_int_equal(uncleared_count(), WATCHED);
    collect();
    assert_in_range(uncleared_count(), 0, STRAYS);
}

static GC_ToggleRefStatus toggle_status;

static GC_ToggleRefStatus tell_status(void *object) {
    (void)object;
    return toggle_status;
}

APART void drop_toggled(void) {
    for (size_t i = 0; i < WATCHED; i++) {
        GC_toggleref_add(watch(GC_NEW(node)), 1);
    }
}

static void a_toggle_reference_holds_while_it_is_strong(void **state) {
    (void)state;
    toggle_status = GC_TOGGLE_REF_STRONG;
    GC_set_toggleref_func(tell_status);
    drop_toggled();
    assert_all_survive();
    toggle_status = GC_TOGGLE_REF_WEAK;
    assert_they_die();
}

#define FRESH_TEST(test) cmocka_unit_test_setup(test, start_afresh)

int main(void) {
    GC_INIT();
    GC_expand_hp(8 * MIB); /* so that no collection comes unasked while a test sets up */
    GC_set_warn_proc(count_warning);
    const struct CMUnitTest tests[] = {
        FRESH_TEST(ordered_finalizers_run_from_the_outside_in),
        FRESH_TEST(an_unreachable_finalizer_waits_for_unordered_ones),
        FRESH_TEST(an_ordered_cycle_gets_a_warning),
        FRESH_TEST(an_unordered_cycle_is_finalized_at_once),
        FRESH_TEST(a_pointer_to_itself_can_be_ignored),
        FRESH_TEST(waiting_finalizers_keep_what_they_reach),
        FRESH_TEST(finalizers_that_allocate_do_not_pile_up),
        FRESH_TEST(a_finalizer_can_be_replaced_and_removed),
        FRESH_TEST(links_are_registered_moved_and_removed),
        FRESH_TEST(a_link_goes_with_the_object_that_holds_it),
        FRESH_TEST(a_long_link_outlasts_the_finalizer),
        FRESH_TEST(a_toggle_reference_holds_while_it_is_strong),
        FRESH_TEST(finalizers_go_on_after_one_jumps_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
