/* Resident memory follows what is touched: huge pages only where memory is dense, and nothing for
 * padding or reservations. Each test runs in a child, so that it starts from an empty heap. */
#include "tests/lib/malloc/support.h"
#include "tests/smaps.h"

#include <string.h>

static mapping_totals before;

static void start(void) {
    before = read_smaps();
}

/* The second test shows that it would hold under the system setting `always` too. */
static void require_resident_near(size_t touched) {
    mapping_totals now = read_smaps();
    REQUIRE(now.resident <= before.resident + touched + touched / 4 + 8 * MIB);
    REQUIRE(!system_has_huge_pages() || now.huge_if_always <= before.huge_if_always + MIB);
}

static void require_huge_pages_for(size_t bytes) {
    REQUIRE(!system_has_huge_pages() || read_smaps().huge_wanted >= bytes);
}

/* Returns the bytes touched, in whole pages of the system. */
static size_t allocate(size_t count, size_t size, size_t written) {
    for (size_t i = 0; i < count; i++) {
        memset(strata_malloc(size), 1, written);
    }
    return count * smaller(size, round_up(written, (size_t)getpagesize()));
}

static void sparse_blocks_cost_what_is_touched(void) {
    start();
    size_t touched = 0;
    for (size_t size = 16 * KIB; size <= 128 * MIB; size *= 2) {
        touched += allocate(larger(64 * MIB / size, 4), size, 100);
        require_resident_near(touched);
    }
}

static void small_blocks_get_huge_pages(void) {
    start();
    require_resident_near(allocate(MIB, 64, 64));
    require_huge_pages_for(56 * MIB);
}

static void large_blocks_earn_huge_pages(void) {
    start();
    require_resident_near(allocate(100, MIB, MIB));
    require_huge_pages_for(80 * MIB);
}

static void a_change_of_habit_costs_little(void) {
    start();
    size_t touched = 0;
    for (int round = 0; round < 6; round++) {
        touched += allocate(24, MIB, MIB);
        touched += allocate(400, 512 * KIB, 100);
        require_resident_near(touched);
    }
    char *table = strata_calloc(1, 1024 * MIB);
    for (size_t offset = 0; offset < 1024 * MIB; offset += MIB) {
        table[offset] = 1;
    }
    require_resident_near(touched + 1024 * (size_t)getpagesize());
}

static void small_blocks_share_no_huge_page_with_sparse_ones(void) {
    start();
    size_t touched = 0;
    for (int round = 0; round < 400; round++) {
        touched += allocate(1000, 160, 160) + allocate(1, 700 * KIB, 100);
    }
    require_resident_near(touched);
}

static void padding_is_not_resident(void) {
    start();
    size_t touched = allocate(32, MIB, MIB);
    for (int i = 0; i < 2000; i++) {
        memset(strata_aligned_alloc(128 * KIB, 16 * KIB), 1, 16 * KIB);
    }
    require_resident_near(touched + 2000 * larger(16 * KIB, (size_t)getpagesize()));
}

static void zeroing_and_copying_touch_no_more(void) {
    enum { COUNT = 30 };
    char *blocks[COUNT];
    start();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < COUNT; i++) {
            blocks[i] = strata_calloc(1, MIB);
            REQUIRE(blocks[i][0] == 0 && blocks[i][MIB - 1] == 0);
            blocks[i][0] = blocks[i][MIB - 1] = 'x';
        }
        for (int i = 0; i < COUNT; i++) {
            blocks[i] = strata_realloc(blocks[i], 3 * MIB);
            REQUIRE(blocks[i][0] == 'x' && blocks[i][MIB / 2] == 0 && blocks[i][MIB - 1] == 'x');
        }
        require_resident_near(0);
        for (int i = 0; i < COUNT; i++) {
            strata_free(blocks[i]);
        }
    }
}

static void reading_earns_no_huge_pages(void) {
    enum { COUNT = 100 };
    start();
    for (int i = 0; i < COUNT; i++) {
        char *table = strata_calloc(1, 4 * MIB);
        REQUIRE(memchr(table, 1, 4 * MIB) == NULL);
        table[0] = table[2 * MIB] = 1;
    }
    REQUIRE(read_smaps().resident < before.resident + 32 * MIB);
}

static void reservations_are_neither_charged_nor_dumped(void) {
    start();
    size_t touched = allocate(100000, 1000, 1000);
    mapping_totals now = read_smaps();
    REQUIRE(now.writable <= before.writable + touched + 24 * MIB);
    REQUIRE(now.dumped <= before.dumped + touched + 24 * MIB);
}

static void *return_at_once(void *unused) {
    return unused;
}

static void mappings_are_capped(void) {
    enum { COUNT = 40000 };
    static void *blocks[COUNT];
    strata_malloc_set_option(STRATA_MALLOC_MAPPING_BYTES, 64 * KIB);
    for (size_t i = 0; i < COUNT; i++) {
        blocks[i] = strata_malloc(64 * KIB);
    }
    for (size_t i = 0; i < COUNT; i += 2) {
        strata_free(blocks[i]);
    }
    REQUIRE(read_smaps().count < 5000);
    in_thread(return_at_once, NULL);
}

static void a_loop_reuses_its_huge_buffer(void) {
    start();
    for (int round = 0; round < 100; round++) {
        char *block = round % 2 ? strata_calloc(1, 80 * MIB) : strata_malloc(80 * MIB);
        REQUIRE(round % 2 == 0 || block[5 * MIB] == 0);
        block[5 * MIB] = 1;
        strata_free(block);
    }
    REQUIRE(statistics().returned_bytes < 50 * (80 * MIB));
    strata_malloc_trim(0);
    REQUIRE(statistics().footprint < MIB);
}

static pthread_barrier_t barrier;

static void *serve_then_idle(void *unused) {
    for (int request = 0; request < 20; request++) {
        for (size_t size = 16; size < 30000; size += size / 6) {
            void *block = memset(strata_malloc(size), 1, size);
            if (size > 256 || request > 0) {
                strata_free(block);
            }
        }
    }
    pthread_barrier_wait(&barrier);
    pause();
    return unused;
}

static void an_idle_thread_costs_what_it_holds(void) {
    enum { THREADS = 500, PAGES_EACH = 8 }; /* with its stack */
    start();
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) {
        start_thread(serve_then_idle, NULL);
    }
    pthread_barrier_wait(&barrier);
    REQUIRE(statistics().footprint < 16 * MIB);
    REQUIRE(read_smaps().resident <
            before.resident + (size_t)THREADS * PAGES_EACH * (size_t)getpagesize() + 8 * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHILD_TEST(sparse_blocks_cost_what_is_touched),
        CHILD_TEST(small_blocks_get_huge_pages),
        CHILD_TEST(large_blocks_earn_huge_pages),
        CHILD_TEST(a_change_of_habit_costs_little),
        CHILD_TEST(small_blocks_share_no_huge_page_with_sparse_ones),
        CHILD_TEST(padding_is_not_resident),
        CHILD_TEST(zeroing_and_copying_touch_no_more),
        CHILD_TEST(reading_earns_no_huge_pages),
        CHILD_TEST(reservations_are_neither_charged_nor_dumped),
        CHILD_TEST(mappings_are_capped),
        CHILD_TEST(a_loop_reuses_its_huge_buffer),
        CHILD_TEST(an_idle_thread_costs_what_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
