/* Allocating before main, as threads end, and around fork. */
#include "tests/lib/malloc/support.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>

/* A sanitizer uses the last round to forget the thread. */
enum { DESTRUCTOR_ROUNDS = PTHREAD_DESTRUCTOR_ITERATIONS - SANITIZED };

static char *early_block;
static pthread_key_t key;
static atomic_int destructor_runs;
static atomic_bool stopping;
static _Atomic(void *) mailbox[64];

/* Reaches the heap's lock and the arena's. */
static void use_every_path(void) {
    for (size_t size = 8; size < 8 * MIB; size *= 5) {
        char *block = CALL(malloc)(size);
        REQUIRE(block != NULL);
        block[size - 1] = 1;
        CALL(free)(block);
    }
}

/* With strata's names these handlers are registered before the allocator's, and so run while it
 * holds all its locks. */
static __attribute__((constructor(101))) void before_main(void) {
    pthread_atfork(use_every_path, use_every_path, use_every_path);
    early_block = memcpy(CALL(malloc)(6), "early", 6);
}

static void it_works_before_main(void **state) {
    (void)state;
    assert_string_equal(early_block, "early");
    CALL(free)(early_block);
}

/* Asks to run again, so it runs in every round, before and after the allocator's own. */
static void destroy_value(void *value) {
    CALL(free)(value);
    use_every_path();
    if (++destructor_runs % DESTRUCTOR_ROUNDS != 0) {
        pthread_setspecific(key, CALL(malloc)(100));
    }
}

static void *set_value(void *unused) {
    pthread_setspecific(key, CALL(malloc)(100));
    return unused;
}

static void it_works_in_thread_destructors(void **state) {
    (void)state;
    assert_int_equal(pthread_key_create(&key, destroy_value), 0);
    in_thread(set_value, NULL); /* The C library keeps a block with the thread's stack. */
    strata_malloc_statistics before = statistics();
    for (int i = 0; i < 100; i++) {
        in_thread(set_value, NULL);
    }
    assert_int_equal(destructor_runs, 101 * DESTRUCTOR_ROUNDS);
    assert_int_equal(statistics().live_bytes, before.live_bytes);
    assert_int_equal(statistics().heaps, before.heaps);
}

static void *exchange_blocks(void *seed) {
    while (!stopping) {
        size_t size = (size_t)16 << random_below(seed, 17);
        CALL(free)(atomic_exchange(&mailbox[random_below(seed, 64)], CALL(malloc)(size)));
    }
    return NULL;
}

static void *use_every_path_in_thread(void *unused) {
    use_every_path();
    return unused;
}

static void carry_on_in_the_child(void) {
    for (size_t i = 0; i < 64; i++) {
        CALL(free)(mailbox[i]);
    }
    use_every_path();
    strata_malloc_trim(0);
    /* A sanitizer does not let such a child start threads. */
    if (!SANITIZED) {
        in_thread(use_every_path_in_thread, NULL);
    }
}

static void a_child_of_busy_threads_does_not_hang(void **state) {
    (void)state;
    if (EMULATED) {
        skip(); /* qemu cannot start a thread in such a child. */
    }
    uint64_t seeds[] = {1, 2, 3};
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++) {
        threads[i] = start_thread(exchange_blocks, &seeds[i]);
    }
    for (int i = 0; i < 60; i++) {
        expect_clean_child(carry_on_in_the_child);
    }
    stopping = true;
    for (size_t i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_works_before_main),
        cmocka_unit_test(it_works_in_thread_destructors),
        cmocka_unit_test(a_child_of_busy_threads_does_not_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
