#include "tests/boehm/support.h"

#include <dlfcn.h>
#include <gc/gc_mark.h>
#include <stdlib.h>
#include <string.h>

static void *slots[WATCHED];

APART void fill(void *volatile *place) {
    for (size_t i = 0; i < WATCHED; i++) {
        place[i] = watch(GC_malloc(24));
    }
}

static void the_stack_is_a_root(void **state) {
    (void)state;
    void *volatile local[WATCHED];
    fill(local);
    assert_all_survive();
    for (size_t i = 0; i < WATCHED; i++) {
        local[i] = NULL;
    }
    assert_they_die();
}

static void static_data_is_a_root_unless_excluded(void **state) {
    (void)state;
    fill(slots);
    assert_all_survive();
    for (size_t i = WATCHED / 2; i > 0; i -= 2) {
        GC_exclude_static_roots(&slots[i - 2], &slots[i]);
    }
    assert_in_range(survivors(), WATCHED / 2, WATCHED / 2 + STRAYS);
    GC_clear_exclusion_table();
    memset(slots, 0, sizeof slots);
}

static void no_dls_turns_static_data_off(void **state) {
    (void)state;
    fill(slots);
    GC_set_no_dls(1);
    size_t left = survivors();
    GC_set_no_dls(0);
    memset(slots, 0, sizeof slots);
    assert_in_range(left, 0, STRAYS);
}

static void a_library_is_a_root_while_it_is_open(void **state) {
    (void)state;
    void *library = dlopen(PLUGIN, RTLD_NOW);
    assert_non_null(library);
    fill(dlsym(library, "plugin_slots"));
    assert_all_survive();
    dlclose(library);
    assert_they_die();
}

static int skip_plugin(const char *library, void *start, size_t bytes) {
    (void)start;
    (void)bytes;
    return strcmp(library, PLUGIN) != 0;
}

static void a_filter_turns_a_library_off(void **state) {
    (void)state;
    void *library = dlopen(PLUGIN, RTLD_NOW);
    fill(dlsym(library, "plugin_slots"));
    GC_register_has_static_roots_callback(skip_plugin);
    assert_they_die();
    GC_register_has_static_roots_callback(NULL);
    dlclose(library);
}

static void added_ranges_are_roots_until_removed(void **state) {
    void **range = calloc(100000, sizeof *range);
    GC_add_roots(range, range + 1);
    GC_add_roots(range, range + WATCHED);
    fill(range);
    GC_remove_roots(range, range + WATCHED - 1); /* It does not hold the whole range. */
    assert_all_survive();
    GC_remove_roots(range, range + 100000);
    assert_they_die();

    forget_watched(state);
    GC_add_roots(range, range + WATCHED);
    fill(range);
    GC_clear_roots();
    assert_they_die();
    free(range);
}

static void there_can_be_100000_ranges(void **state) {
    (void)state;
    const size_t count = 100000;
    size_t **ranges = calloc(2 * count, sizeof *ranges);
    for (size_t i = 0; i < count; i++) {
        GC_add_roots(&ranges[2 * i], &ranges[2 * i + 1]);
        ranges[2 * i] = GC_malloc_atomic(sizeof(size_t));
        *ranges[2 * i] = i;
        if (i % (count / WATCHED) == 0) {
            watch(ranges[2 * i]);
        }
    }
    assert_all_survive();
    churn(8 * MIB);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(*ranges[2 * i], i);
        GC_remove_roots(&ranges[2 * i], &ranges[2 * i + 1]);
    }
    assert_they_die();
    free(ranges);
}

static void **pushed;
static GC_push_other_roots_proc earlier_hook;

static void push_in_each_way(void) {
    GC_push_all(pushed, pushed + 50);
    GC_push_conditional(pushed + 50, pushed + 100, 1);
    GC_push_all_eager(pushed + 100, pushed + 150);
    for (size_t i = 150; i < WATCHED; i++) {
        GC_set_mark_bit(pushed[i]);
    }
    earlier_hook();
}

static void a_hook_adds_roots(void **state) {
    (void)state;
    pushed = calloc(WATCHED, sizeof *pushed);
    GC_disable();
    fill(pushed);
    GC_enable();
    earlier_hook = GC_get_push_other_roots();
    GC_set_push_other_roots(push_in_each_way);
    assert_all_survive();
    GC_set_push_other_roots(earlier_hook);
    assert_they_die();
    free(pushed);
}

int main(void) {
    GC_INIT();
    const struct CMUnitTest tests[] = {
        WATCHING_TEST(the_stack_is_a_root),
        WATCHING_TEST(static_data_is_a_root_unless_excluded),
        WATCHING_TEST(no_dls_turns_static_data_off),
        WATCHING_TEST(a_library_is_a_root_while_it_is_open),
        WATCHING_TEST(a_filter_turns_a_library_off),
        WATCHING_TEST(added_ranges_are_roots_until_removed),
        WATCHING_TEST(a_hook_adds_roots),
        WATCHING_TEST(there_can_be_100000_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
