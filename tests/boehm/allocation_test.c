/* Allocating, freeing and resizing, with interior pointers on. */
#include "tests/boehm/support.h"

#include <errno.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <string.h>

static char *volatile held[WATCHED];

static bool is_filled(const char *object, size_t bytes, int value) {
    for (size_t i = 0; i < bytes; i++) {
        if (object[i] != (char)value) {
            return false;
        }
    }
    return true;
}

static void every_size_is_cleared_aligned_and_found(void **state) {
    (void)state;
    for (size_t bytes = 0; bytes < 40000; bytes += 1 + bytes / 512) {
        char *object = GC_malloc(bytes);
        assert_int_equal((uintptr_t)object % 16, 0);
        assert_true(GC_size(object) > bytes);
        assert_true(is_filled(object, bytes, 0));
        assert_ptr_equal(GC_base(object + bytes / 2), object);
        assert_ptr_equal(GC_base(object + bytes), object);
        memset(object, 0x5a, bytes);
    }
    assert_null(GC_base(&state));
    assert_false(GC_is_heap_ptr(&state));
}

APART void hold_by_ends(void) {
    static const size_t sizes[] = {0, 16, 32, 48, 256, 4096, 8192, 16384, 32768};
    void **table = GC_malloc(WATCHED * sizeof *table);
    held[0] = (char *)table;
    for (size_t i = 0; i < WATCHED; i++) {
        size_t bytes = sizes[i % (sizeof sizes / sizeof *sizes)];
        table[i] = (char *)watch(i % 2 == 0 ? GC_malloc(bytes) : GC_malloc_atomic(bytes)) + bytes;
    }
}

static void a_pointer_past_the_end_keeps_an_object(void **state) {
    (void)state;
    hold_by_ends();
    assert_all_survive();
    memset(held[0], 0, WATCHED * sizeof(void *));
    assert_they_die();
}

APART void hold_in_last_words(void *(*allocate)(size_t)) {
    for (size_t i = 0; i < WATCHED; i++) {
        size_t count = i < 100 ? i + 1 : i * i;
        void **holder = allocate(count * sizeof *holder);
        holder[count - 1] = watch(GC_malloc(8));
        held[i] = (char *)holder;
    }
}

static void the_last_word_is_scanned_unless_atomic(void **state) {
    hold_in_last_words(GC_malloc);
    assert_all_survive();
    forget_watched(state);
    hold_in_last_words(GC_malloc_atomic);
    assert_they_die();
}

static void uncollectable_objects_are_roots_until_freed(void **state) {
    (void)state;
    GC_word before = GC_get_non_gc_bytes();
    hold_in_last_words(GC_malloc_uncollectable);
    for (size_t i = 0; i < WATCHED; i++) {
        held[i] = (char *)GC_HIDE_POINTER(held[i]);
    }
    assert_all_survive();
    assert_true(GC_get_non_gc_bytes() > before);
    for (size_t i = 0; i < WATCHED; i++) {
        GC_free(GC_REVEAL_POINTER(held[i]));
    }
    assert_they_die();
    assert_int_equal(GC_get_non_gc_bytes(), before);
}

static void freed_memory_is_reused_without_collecting(void **state) {
    (void)state;
    GC_disable();
    size_t before = GC_get_memory_use();
    for (size_t round = 0; round < 200; round++) {
        for (size_t i = 0; i < WATCHED; i++) {
            size_t bytes = i == 0 ? 100000 : 1000;
            held[i] = GC_malloc(bytes);
            assert_true(is_filled(held[i], 32, 0));
            memset(held[i], 1, bytes);
        }
        for (size_t i = 0; i < WATCHED; i++) {
            GC_free(held[i]);
        }
    }
    GC_enable();
    assert_true(GC_get_memory_use() < before + MIB);
}

static void realloc_keeps_contents_and_kind_and_clears_the_rest(void **state) {
    (void)state;
    char *object = memset(GC_malloc(100), 7, 100);
    object = GC_realloc(GC_realloc(object, 70), 100);
    assert_true(is_filled(object, 70, 7) && is_filled(object + 70, 30, 0));
    object = GC_realloc(object, 50000);
    assert_true(is_filled(object, 70, 7) && is_filled(object + 70, 50000 - 70, 0));
    assert_null(GC_realloc(object, 0));
    assert_int_equal(GC_get_kind_and_size(GC_realloc(GC_malloc_atomic(8), 999), NULL),
                     GC_I_PTRFREE);
    assert_int_equal(GC_get_kind_and_size(GC_realloc(NULL, 8), NULL), GC_I_NORMAL);
}

static void alignments_are_honoured(void **state) {
    (void)state;
    for (size_t alignment = 8; alignment <= 4096; alignment *= 2) {
        for (size_t bytes = 1; bytes < 50000; bytes *= 3) {
            void *object = NULL;
            assert_int_equal(GC_posix_memalign(&object, alignment, bytes), 0);
            assert_int_equal((uintptr_t)object % alignment, 0);
            assert_true(is_filled(object, bytes, 0));
            memset(object, 1, bytes);
        }
    }
    void *object = NULL;
    assert_int_equal(GC_posix_memalign(&object, 24, 8), EINVAL);
}

static void strings_are_copied(void **state) {
    (void)state;
    assert_string_equal(GC_strdup("strata"), "strata");
    assert_string_equal(GC_strndup("strata", 3), "str");
    assert_null(GC_strdup(NULL));
}

static void a_batch_lives_while_its_head_is_held(void **state) {
    (void)state;
    for (size_t bytes = 8; bytes < 20000; bytes *= 3) {
        void *list = GC_malloc_many(bytes);
        assert_non_null(list);
        collect();
        churn(MIB);
        for (char *cell = list; cell != NULL; cell = GC_NEXT(cell)) {
            assert_true(GC_size(cell) > bytes);
            assert_true(is_filled(cell + 8, bytes - 8, 0));
        }
    }
}

static void inline_allocation_builds_a_list(void **state) {
    (void)state;
    static void *lists[GC_TINY_FREELISTS];
    enum { LENGTH = 200000 };
    void **list = NULL;
    for (size_t i = 0; i < (size_t)LENGTH * 4; i++) {
        void **cell = NULL;
        GC_MALLOC_WORDS(cell, 3, lists);
        if (cell == NULL || cell[0] != NULL || cell[1] != NULL) {
            fail_msg("the cell is not clear");
            return;
        }
        cell[0] = list;
        cell[1] = (void *)(i / 4);
        list = i % 4 == 0 ? cell : list;
    }
    size_t expected = LENGTH;
    for (; list != NULL; list = list[0]) {
        assert_int_equal((size_t)list[1], --expected);
    }
    assert_int_equal(expected, 0);
}

/* Each slot's object is full of one byte, which any mix-up of cells would change. */
static void random_use_damages_nothing(void **state) {
    (void)state;
    enum { SLOTS = 2000 };
    static size_t sizes[SLOTS];
    char **slots = GC_malloc(SLOTS * sizeof *slots);
    uint64_t seed = 12;
    for (size_t step = 0; step < 100000; step++) {
        size_t i = random_below(&seed, SLOTS);
        size_t bytes = 1 + random_below(&seed, step % 50 == 0 ? 40000 : 400);
        assert_true(is_filled(slots[i], sizes[i], (int)i));
        size_t choice = random_below(&seed, 4);
        if (choice == 0) {
            GC_free(slots[i]);
        }
        if (choice == 1) {
            slots[i] = GC_realloc(slots[i], bytes);
            assert_true(is_filled(slots[i], bytes < sizes[i] ? bytes : sizes[i], (int)i));
        } else if (choice == 2) {
            slots[i] = GC_malloc_atomic(bytes);
        } else {
            slots[i] = GC_malloc(bytes);
            assert_true(is_filled(slots[i], bytes, 0));
        }
        memset(slots[i], (int)i, bytes);
        sizes[i] = bytes;
    }
}

int main(void) {
    GC_INIT();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_is_cleared_aligned_and_found),
        WATCHING_TEST(a_pointer_past_the_end_keeps_an_object),
        WATCHING_TEST(the_last_word_is_scanned_unless_atomic),
        WATCHING_TEST(uncollectable_objects_are_roots_until_freed),
        cmocka_unit_test(freed_memory_is_reused_without_collecting),
        cmocka_unit_test(realloc_keeps_contents_and_kind_and_clears_the_rest),
        cmocka_unit_test(alignments_are_honoured),
        cmocka_unit_test(strings_are_copied),
        cmocka_unit_test(a_batch_lives_while_its_head_is_held),
        cmocka_unit_test(inline_allocation_builds_a_list),
        cmocka_unit_test(random_use_damages_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
