/* Patterns of use under which an allocator may hold far more memory than is live. Each runs in a
 * child, so that it starts from an empty heap. */
#include "lib/malloc/thread/thread_heap.h"
#include "lib/os/checker.h"
#include "lib/os/memory.h"
#include "tests/lib/malloc/support.h"

#include <string.h>

enum { POOL_THREADS = 16 };

typedef struct node {
    struct node *next;
} node;

static pthread_barrier_t barrier;

/* The memory of a sanitizer or an emulator hides what the allocator gives back. */
enum { HIDES_MEMORY = SANITIZED | EMULATED };

static void require_footprint_below(size_t bytes) {
    REQUIRE(statistics().footprint < bytes);
    REQUIRE(HIDES_MEMORY || process_bytes(1) < bytes + 8 * MIB);
}

static node *build_list(size_t bytes) {
    uint64_t seed = bytes;
    node *list = NULL;
    for (size_t total = 0; total < bytes;) {
        size_t size = 200 + 100 * random_below(&seed, 8);
        node *item = strata_malloc(size);
        item->next = list;
        list = item;
        total += size;
    }
    return list;
}

static void *free_list(void *list) {
    for (node *item = list; item != NULL;) {
        node *next = item->next;
        strata_free(item);
        item = next;
    }
    return NULL;
}

/* Frees one node in every `period`, but never the first. */
static node *thin(node *list, unsigned period) {
    unsigned count = 0;
    for (node *item = list; item != NULL && item->next != NULL; item = item->next) {
        if (++count % (period - 1) == 0) {
            node *victim = item->next;
            item->next = victim->next;
            strata_free(victim);
        }
    }
    return list;
}

static void freed_memory_goes_back(void) {
    node *list = build_list(200 * MIB);
    REQUIRE(process_bytes(1) > 200 * MIB);
    free_list(thin(thin(list, 2), 3));
    require_footprint_below(40 * MIB);
    strata_malloc_trim(0);
    require_footprint_below(MIB);
}

static void empty_pages_serve_other_sizes(void) {
    static void *blocks[16 * MIB / 128];
    for (size_t size = 128; size <= MIB; size *= 2) {
        for (size_t i = 0; i < 16 * MIB / size; i++) {
            blocks[i] = strata_malloc(size);
        }
        for (size_t i = 0; i < 16 * MIB / size; i++) {
            strata_free(blocks[i]);
        }
    }
    REQUIRE(statistics().peak_footprint < 20 * MIB);
}

enum { HANDOVERS = 100 };
static node *handed_over;

static void *consume(void *unused) {
    for (int i = 0; i < HANDOVERS; i++) {
        pthread_barrier_wait(&barrier);
        free_list(handed_over);
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

static void one_thread_only_frees(void) {
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t consumer = start_thread(consume, NULL);
    for (int i = 0; i < HANDOVERS; i++) {
        handed_over = build_list(2 * MIB);
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    pthread_join(consumer, NULL);
    REQUIRE(statistics().peak_footprint < 6 * MIB);
}

/* Leaves half of what it allocates, scattered, for the main thread, and then idles. */
static void *work_then_idle(void *result) {
    *(node **)result = thin(build_list(16 * MIB), 2);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return NULL;
}

static void idle_threads_keep_little(void) {
    pthread_t threads[POOL_THREADS];
    node *results[POOL_THREADS];
    pthread_barrier_init(&barrier, NULL, POOL_THREADS + 1);
    for (int i = 0; i < POOL_THREADS; i++) {
        threads[i] = start_thread(work_then_idle, &results[i]);
    }
    pthread_barrier_wait(&barrier);
    REQUIRE(statistics().footprint > 16 * MIB * POOL_THREADS);
    for (int i = 0; i < POOL_THREADS; i++) {
        free_list(results[i]);
    }
    require_footprint_below(64 * MIB);
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < POOL_THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static size_t largest_block;

/* Frees all that it allocates, in random order, and then idles. */
static void *tidy_up_then_idle(void *unused) {
    static void *blocks[4000];
    uint64_t seed = 1;
    size_t count = 0;
    for (size_t total = 0; total < 16 * MIB && count < sizeof blocks / sizeof *blocks; count++) {
        size_t size = 1 + random_below(&seed, largest_block);
        blocks[count] = strata_malloc(size);
        total += size;
    }
    for (; count > 0; count--) {
        size_t victim = random_below(&seed, count);
        strata_free(blocks[victim]);
        blocks[victim] = blocks[count - 1];
    }
    pthread_barrier_wait(&barrier);
    pause();
    return unused;
}

static void threads_that_tidy_up_keep_little(void) {
    pthread_barrier_init(&barrier, NULL, 2);
    for (int i = 0; i < POOL_THREADS; i++) {
        largest_block = (4 * KIB) << (i % 8);
        start_thread(tidy_up_then_idle, NULL);
        pthread_barrier_wait(&barrier);
    }
    require_footprint_below(32 * MIB + 512 * KIB * POOL_THREADS);
}

static void *leave_holes(void *result) {
    *(node **)result = thin(build_list(32 * MIB), 2);
    return NULL;
}

static void pages_of_ended_threads_are_adopted(void) {
    strata_free(strata_malloc(1)); /* With a heap of its own, this thread adopts page by page. */
    node *list = NULL;
    in_thread(leave_holes, &list);
    size_t before = statistics().footprint;
    free_list(build_list(12 * MIB));
    REQUIRE(statistics().peak_footprint < before + MIB);
    free_list(list);
    REQUIRE(statistics().live_bytes == 0);
}

static void a_small_service_stays_small(void) {
    size_t before = process_bytes(1);
    for (size_t size = 8; size < 40 * KIB; size += size / 8) {
        memset(strata_malloc(size), 1, size);
    }
    for (int request = 0; request < 200; request++) {
        free_list(build_list(200 * KIB));
    }
    REQUIRE(statistics().peak_footprint < 2 * MIB);
    REQUIRE(HIDES_MEMORY || process_bytes(1) < before + 2 * MIB);
}

/* Huge pages would make the whole of each buffer resident. */
static void buffers_that_are_hardly_used_cost_little(void) {
    size_t before = process_bytes(1);
    for (int i = 0; i < 100; i++) {
        memset(strata_malloc(512 * KIB), 1, 100);
    }
    REQUIRE(HIDES_MEMORY || process_bytes(1) < before + MIB + 100 * (size_t)sysconf(_SC_PAGESIZE));
}

/* Two buffers, so that each is in the other's way. Counts a move as a copy even where it is not. */
static void grow_two_buffers(void) {
    enum { FINAL_SIZE = 24 << 20, STEP = 100 };
    char *buffers[2] = {NULL, NULL};
    size_t copied = 0;
    for (size_t size = STEP; size < FINAL_SIZE; size += STEP) {
        for (int i = 0; i < 2; i++) {
            char *grown = strata_realloc(buffers[i], size);
            REQUIRE(grown != NULL);
            copied += grown == buffers[i] ? 0 : size;
            REQUIRE(size == STEP || grown[size - STEP - 1] == 'x');
            grown[size - 1] = 'x';
            buffers[i] = grown;
        }
    }
    REQUIRE(copied < (size_t)2 * 10 * FINAL_SIZE);
}

static void grow_two_buffers_without_mappings(void) {
    strata_malloc_set_option(STRATA_MALLOC_MAPPING_BYTES, SIZE_MAX);
    grow_two_buffers();
}

static void a_huge_block_grows_without_a_copy(void) {
    char *block = strata_malloc(100 * MIB);
    block[100 * MIB - 1] = 'x';
    block = strata_realloc(block, 300 * MIB);
    REQUIRE(block[100 * MIB - 1] == 'x');
    REQUIRE(statistics().peak_footprint == 300 * MIB);
    REQUIRE(HIDES_MEMORY || process_bytes(1) < 20 * MIB);
}

static void churn_does_not_keep_returning_memory(void) {
    void *anchor = strata_malloc(40 * MIB);
    for (int round = 0; round < 50; round++) {
        void *first = strata_malloc(40 * MIB);
        strata_free(strata_malloc(40 * MIB));
        strata_free(first);
    }
    REQUIRE(statistics().returned_bytes < 200 * MIB);
    strata_free(anchor);
    REQUIRE(statistics().footprint <= 32 * MIB);
}

static void a_spike_beside_lasting_memory_goes_back(void) {
    enum { BLOCKS = 3000 };
    static void *blocks[BLOCKS];
    void *lasting = strata_malloc(200 * MIB);
    for (int i = 0; i < BLOCKS; i++) {
        blocks[i] = strata_malloc(60000);
    }
    for (int i = 0; i < BLOCKS; i++) {
        strata_free(blocks[i]);
    }
    REQUIRE(statistics().kept_bytes <= 41 * MIB);
    strata_free(lasting);
}

static void resized_and_headed_blocks_fit_closely(void) {
    for (size_t size = 2 * KIB; size < MAX_SMALL_SIZE; size *= 2) {
        void *block = strata_malloc(size + 16);
        REQUIRE(strata_malloc_usable_size(block) <= size + size / 64);
        block = strata_realloc(block, size * 6 / 10);
        REQUIRE(strata_malloc_usable_size(block) <= size * 7 / 10);
        strata_free(block);
    }
}

/* Returns the unused memory that the thread still holds once it has freed every block. */
static size_t cached_after_churn(bool fills_blocks) {
    enum { SLOTS = 24 };
    char *blocks[SLOTS] = {0};
    uint64_t seed = 1;
    for (int i = 0; i < (fills_blocks ? 12000 : 3000); i++) {
        char **slot = &blocks[random_below(&seed, SLOTS)];
        size_t size = 128 * KIB + random_below(&seed, 128 * KIB);
        strata_free(*slot);
        *slot = strata_malloc(size);
        for (size_t at = 0; at < (fills_blocks ? size : 1); at += SMALLEST_SYSTEM_PAGE) {
            (*slot)[at] = 1;
        }
    }
    for (int i = 0; i < SLOTS; i++) {
        strata_free(blocks[i]);
    }
    return strata_thread_heap->large_cache.bytes;
}

static void a_thread_keeps_many_large_blocks_only_while_it_hardly_touches_them(void) {
    if (strata_os_page_size() == SMALLEST_SYSTEM_PAGE && !strata_checker_find() && !EMULATED) {
        REQUIRE(cached_after_churn(false) > 4 * MIB);
        REQUIRE(cached_after_churn(true) <= 4 * MIB);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CHILD_TEST(freed_memory_goes_back),
        CHILD_TEST(empty_pages_serve_other_sizes),
        CHILD_TEST(one_thread_only_frees),
        CHILD_TEST(idle_threads_keep_little),
        CHILD_TEST(threads_that_tidy_up_keep_little),
        CHILD_TEST(pages_of_ended_threads_are_adopted),
        CHILD_TEST(a_small_service_stays_small),
        CHILD_TEST(buffers_that_are_hardly_used_cost_little),
        CHILD_TEST(grow_two_buffers),
        CHILD_TEST(grow_two_buffers_without_mappings),
        CHILD_TEST(a_huge_block_grows_without_a_copy),
        CHILD_TEST(a_spike_beside_lasting_memory_goes_back),
        CHILD_TEST(resized_and_headed_blocks_fit_closely),
        CHILD_TEST(a_thread_keeps_many_large_blocks_only_while_it_hardly_touches_them),
        CHILD_TEST(churn_does_not_keep_returning_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
