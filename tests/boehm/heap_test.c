/* The heap's size, its statistics, and the control of collections. */
#include "tests/boehm/support.h"

#include <gc/gc_mark.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *volatile held[1024];

static int drop_all(void **state) {
    for (size_t i = 0; i < sizeof held / sizeof *held; i++) {
        held[i] = NULL;
    }
    GC_gcollect_and_unmap();
    return forget_watched(state);
}

static size_t resident_bytes(void) {
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    char *second = NULL;
    strtoul(line, &second, 10);
    return strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static void garbage_does_not_grow_the_heap(void **state) {
    (void)state;
    GC_word collections = GC_get_gc_no();
    size_t total = GC_get_total_bytes();
    churn(40 * MIB);
    assert_true(GC_get_heap_size() < 12 * MIB);
    assert_true(GC_get_gc_no() > collections);
    assert_in_range(GC_get_total_bytes() - total, 40 * MIB, 50 * MIB);
}

APART void hold_megabytes(size_t count) {
    for (size_t i = 0; i < count; i++) {
        held[i] = memset(GC_malloc_atomic(MIB - 1), 1, MIB - 1);
    }
}

static void the_heap_shrinks_when_asked_to_collect(void **state) {
    hold_megabytes(200);
    size_t resident = resident_bytes();
    assert_true(GC_get_heap_size() - GC_get_free_bytes() >= 200 * MIB);
    memset((void *)held, 0, sizeof held);
    collect();
    assert_true(GC_get_heap_size() < 20 * MIB);
    assert_true(GC_get_unmapped_bytes() > 180 * MIB);
    assert_true(resident_bytes() < resident - 180 * MIB);
    (void)state;
}

static void the_heap_shrinks_unasked(void **state) {
    (void)state;
    hold_megabytes(200);
    size_t resident = resident_bytes();
    memset((void *)held, 0, sizeof held);
    for (size_t i = 0; i < 100000; i++) {
        assert_non_null(GC_malloc_atomic(8000));
    }
    assert_true(GC_get_heap_size() < 50 * MIB);
    assert_true(resident_bytes() < resident - 150 * MIB);
}

/* Most pages stay untouched, so the machine need not have that much memory. */
static void the_heap_can_pass_8_gib(void **state) {
    (void)state;
    const size_t bytes = 42 * MIB;
    size_t resident = resident_bytes();
    for (size_t i = 0; i < WATCHED; i++) {
        held[i] = (char *)watch(GC_malloc_atomic(bytes)) + bytes;
    }
    assert_true(GC_get_heap_size() > 8192 * MIB);
    size_t **beyond = GC_malloc(bytes);
    beyond[bytes / 8 - 1] = GC_malloc_atomic(100);
    *beyond[bytes / 8 - 1] = 77;
    assert_all_survive();
    churn(MIB);
    assert_int_equal(*beyond[bytes / 8 - 1], 77);
    memset((void *)held, 0, sizeof held);
    assert_they_die();
    assert_true(GC_get_heap_size() < 1024 * MIB);
    GC_free(beyond);
    GC_gcollect_and_unmap();
    assert_true(resident_bytes() < resident + 6 * MIB);
}

/* Marker threads touch the pages ahead of a growing heap, while this fills them. Each list
 * lies in one place, so that a stray address keeps few blocks. */
APART void grow_a_list(size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t *cell = GC_malloc(500);
        assert_int_equal(cell[0] | cell[1], 0);
        cell[0] = (size_t)held[i * 1024 / count];
        cell[1] = i;
        held[i * 1024 / count] = cell;
    }
    size_t sum = 0;
    for (size_t i = 0; i < 1024; i++) {
        for (const size_t *cell = held[i]; cell != NULL; cell = (const size_t *)cell[0]) {
            sum += cell[1];
        }
    }
    assert_int_equal(sum, count * (count - 1) / 2);
}

static void small_objects_take_their_tables_with_them(void **state) {
    size_t resident = resident_bytes();
    for (size_t round = 0; round < 2; round++) {
        grow_a_list(500000);
        drop_all(state);
        assert_true(resident_bytes() < resident + 4 * MIB);
    }
}

static void ignore(void *object, void *data) {
    (void)object;
    (void)data;
}

typedef enum attachment { NOTHING, FINALIZER, LINK } attachment;

static size_t collections_for_garbage_with(attachment extra) {
    GC_gcollect_and_unmap();
    GC_word before = GC_get_gc_no();
    for (size_t i = 0; i < 400000; i++) {
        void **object = GC_malloc(sizeof *object);
        if (extra == FINALIZER) {
            GC_register_finalizer(object, ignore, NULL, NULL, NULL);
        } else if (extra == LINK) {
            GC_register_disappearing_link(object);
        }
    }
    return GC_get_gc_no() - before;
}

static void finalizers_and_links_count_towards_a_collection(void **state) {
    (void)state;
    GC_word usual = GC_get_allocd_bytes_per_finalizer();
    GC_set_allocd_bytes_per_finalizer(0);
    size_t plain = collections_for_garbage_with(NOTHING);
    assert_true(2 * collections_for_garbage_with(FINALIZER) > 3 * plain);
    assert_true(2 * collections_for_garbage_with(LINK) > 3 * plain);
    GC_set_allocd_bytes_per_finalizer(usual);
}

static size_t refused_bytes;

static void *note_refusal(size_t bytes) {
    refused_bytes = bytes;
    return NULL;
}

static void a_full_heap_calls_the_hook_and_recovers(void **state) {
    (void)state;
    GC_set_oom_fn(note_refusal);
    GC_set_max_heap_size(16 * MIB);
    size_t count = 0;
    for (void **cell = NULL; (cell = GC_malloc(1000)) != NULL; count++) {
        *cell = held[count % 1024];
        held[count % 1024] = cell;
    }
    assert_in_range(count, 15000, 16 * KIB);
    assert_int_equal(refused_bytes, 1000);
    assert_true(GC_get_heap_size() <= 16 * MIB);
    assert_false(GC_expand_hp(MIB));
    memset((void *)held, 0, sizeof held);
    assert_non_null(GC_malloc(1000));
    GC_set_max_heap_size(0);
    for (volatile size_t bytes = SIZE_MAX; bytes > SIZE_MAX >> 12; bytes /= 2) {
        assert_null(GC_malloc(bytes));
        assert_int_equal(refused_bytes, bytes);
    }
}

static void expanding_puts_collections_off(void **state) {
    (void)state;
    size_t before = GC_get_heap_size();
    assert_true(GC_expand_hp(32 * MIB));
    assert_true(GC_get_heap_size() >= before + 32 * MIB);
    GC_word collections = GC_get_gc_no();
    churn(20 * MIB);
    assert_int_equal(GC_get_gc_no(), collections);
}

static void disabling_nests(void **state) {
    (void)state;
    GC_word collections = GC_get_gc_no();
    GC_disable();
    GC_disable();
    GC_enable();
    churn(8 * MIB);
    GC_gcollect();
    assert_int_equal(GC_get_gc_no(), collections);
    GC_enable();
    GC_gcollect();
    assert_int_equal(GC_get_gc_no(), collections + 1);
}

static GC_EventType events[16];
static size_t event_count;

static void note_event(GC_EventType event) {
    events[event_count++ % 16] = event;
}

static void events_come_in_order(void **state) {
    (void)state;
    static const GC_EventType expected[] = {
        GC_EVENT_START,
        GC_EVENT_PRE_STOP_WORLD,
        GC_EVENT_POST_STOP_WORLD,
        GC_EVENT_MARK_START,
        GC_EVENT_MARK_END,
        GC_EVENT_PRE_START_WORLD,
        GC_EVENT_POST_START_WORLD,
        GC_EVENT_RECLAIM_START,
        GC_EVENT_RECLAIM_END,
        GC_EVENT_END,
    };
    GC_set_on_collection_event(note_event);
    GC_gcollect();
    GC_set_on_collection_event(NULL);
    assert_int_equal(event_count, 10);
    assert_memory_equal(events, expected, sizeof expected);
}

static int patience;

static int stop_soon(void) {
    return patience-- <= 0;
}

static void a_collection_can_be_given_up(void **state) {
    (void)state;
    for (size_t i = 0; i < 100000; i++) {
        void **cell = GC_malloc(sizeof *cell);
        *cell = held[0];
        held[0] = i < WATCHED ? watch(cell) : cell;
    }
    GC_word collections = GC_get_gc_no();
    patience = 5;
    assert_false(GC_try_to_collect(stop_soon));
    assert_int_equal(GC_get_gc_no(), collections);
    churn(4 * MIB);
    patience = 1000000;
    assert_true(GC_try_to_collect(stop_soon));
    assert_all_survive();
}

static void count_if_held(void *object, size_t bytes, void *count) {
    *(size_t *)count += object == held[0] && bytes >= 100;
}

static void survivors_are_marked_and_listed(void **state) {
    (void)state;
    held[0] = GC_malloc(100);
    collect();
    size_t count = 0;
    GC_alloc_lock();
    int is_marked = GC_is_marked(held[0]);
    GC_enumerate_reachable_objects_inner(count_if_held, &count);
    GC_alloc_unlock();
    assert_true(is_marked);
    assert_int_equal(count, 1);
}

static void statistics_agree(void **state) {
    (void)state;
    GC_free(GC_malloc(MIB));
    struct {
        struct GC_prof_stats_s known;
        GC_word newer;
    } all;
    assert_int_equal(GC_get_prof_stats(&all.known, sizeof all), sizeof all.known);
    assert_int_equal(all.newer, (GC_word)-1);
    assert_int_equal(all.known.heapsize_full, GC_get_heap_size() + GC_get_unmapped_bytes());
    assert_int_equal(all.known.allocd_bytes_before_gc + all.known.bytes_allocd_since_gc,
                     GC_get_total_bytes());
    assert_int_equal(all.known.gc_no, GC_get_gc_no());
    assert_true(all.known.expl_freed_bytes_since_gc >= MIB);
}

#define FRESH_TEST(test) cmocka_unit_test_setup(test, drop_all)

int main(void) {
    GC_set_markers_count(2);
    GC_INIT();
    GC_start_mark_threads();
    GC_set_warn_proc(GC_ignore_warn_proc);
    const struct CMUnitTest tests[] = {
        FRESH_TEST(garbage_does_not_grow_the_heap),
        FRESH_TEST(a_full_heap_calls_the_hook_and_recovers),
        FRESH_TEST(expanding_puts_collections_off),
        FRESH_TEST(disabling_nests),
        FRESH_TEST(events_come_in_order),
        FRESH_TEST(a_collection_can_be_given_up),
        FRESH_TEST(survivors_are_marked_and_listed),
        FRESH_TEST(statistics_agree),
        FRESH_TEST(finalizers_and_links_count_towards_a_collection),
        FRESH_TEST(small_objects_take_their_tables_with_them),
        FRESH_TEST(the_heap_shrinks_when_asked_to_collect),
        FRESH_TEST(the_heap_shrinks_unasked),
        FRESH_TEST(the_heap_can_pass_8_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
