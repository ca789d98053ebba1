/* Several mutators on one heap. */
#include "ballast.h"
#include "model.h"
#include "neighbours.h"

#include <pthread.h>
#include <stdatomic.h>

static void only_a_counted_heap_refuses_a_second_mutator(void **state) {
    (void)state;
    new_hooked(&roots[0], 1);
    strata_gc_mutator *second = strata_gc_attach(heap);
    assert_int_equal(second == NULL, is_counted());
    strata_gc_detach(mutator);
    mutator = second != NULL ? second : strata_gc_attach(heap);
    assert_int_equal(count_survivors(), 0);
    assert_int_equal(reclaimed, 1);
}

static void run_model(strata_gc_mutator *own, size_t number) {
    static model graphs[THREADS];
    ballast load;
    ballast_start(&load, own, number, options.stress ? 1 : 2000);
    model_start(&graphs[number], own, number, false);
    for (size_t step = 0; step < (SANITIZED ? 500 : 2000); step++) {
        model_step(&graphs[number]);
        ballast_churn(&load, options.stress ? 0 : 30);
    }
    model_finish(&graphs[number]);
    ballast_finish(&load);
}

static void each_thread_agrees_with_its_model(void **state) {
    (void)state;
    if (is_counted()) {
        return;
    }
    options.pause_microseconds = 1;
    options.room_percent = 20;
    reopen_heap();
    model_define_types();
    run_threads(run_model);
    assert_int_equal(count_survivors(), 0);
}

enum { MAILBOXES = 16, LETTER_LENGTH = 8 };

static pthread_mutex_t mail_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint shared_hashes[THREADS];

/* Trades lists through the vector in roots[0], so each is read by a thread that did not make it. */
static void trade_lists(strata_gc_mutator *own, size_t number) {
    pair *held[2] = {NULL, NULL};
    strata_gc_frame frame;
    strata_gc_push(own, &frame, held, 2);
    shared_hashes[number] = strata_gc_hash(own, roots[1]);
    uint64_t seed = number;
    for (int round = 0; round < (options.stress ? 30 : SANITIZED ? 8000 : 30000); round++) {
        for (long i = 1; i <= LETTER_LENGTH; i++) {
            pair *newest = strata_gc_allocate(own, &held[1], pair_type);
            newest->number = i;
            strata_gc_store(own, newest, &newest->right, held[0]);
            held[0] = newest;
        }
        pthread_mutex_lock(&mail_lock); /* never held over a safepoint */
        vector *mail = (vector *)roots[0];
        pair **box = &mail->items[random_below(&seed, MAILBOXES)];
        held[1] = *box;
        strata_gc_store(own, mail, box, held[0]);
        pthread_mutex_unlock(&mail_lock);
        long expected = held[1] != NULL ? LETTER_LENGTH : 0;
        for (const pair *each = held[1]; each != NULL; each = each->right) {
            REQUIRE(each->number == expected--);
        }
        REQUIRE(expected == 0);
        held[0] = NULL;
    }
    strata_gc_pop(own, &frame);
}

static void threads_share_objects(void **state) {
    (void)state;
    if (is_counted()) {
        return;
    }
    strata_gc_allocate_array(mutator, &roots[0], vector_type, MAILBOXES);
    new_pair(&roots[1], 0);
    run_threads(trade_lists);
    assert_int_equal(count_survivors(), 2 + MAILBOXES * LETTER_LENGTH);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(shared_hashes[i], strata_gc_hash(mutator, roots[1]));
    }
}

static atomic_int waiting_count;
static atomic_bool is_done;

/* One thread collects, one only passes safepoints, and one blocks. The last two keep their objects
 * in frames, or where stacks are scanned, in plain variables. */
static void collect_or_wait(strata_gc_mutator *own, size_t number) {
    pair *held = NULL;
    strata_gc_frame frame;
    strata_gc_push(own, &frame, &held, !options.scan_stacks);
    ((pair *)strata_gc_allocate(own, &held, hooked_type))->number = 1;
    waiting_count++;
    if (number == 0) {
        for (int round = 0; round < 3 || waiting_count < THREADS; round++) {
            strata_gc_collect(own);
        }
        strata_gc_collect(own);
        REQUIRE(reclaimed == 0);
        is_done = true;
    } else if (number == 1) {
        while (!is_done) {
            strata_gc_safepoint(own);
            sched_yield();
        }
    } else {
        strata_gc_enter_blocking(own);
        while (!is_done) {
            sched_yield();
        }
        strata_gc_leave_blocking(own);
    }
    REQUIRE(held->number == 1);
    strata_gc_pop(own, &frame);
}

static void a_collection_passes_threads_that_poll_or_block(void **state) {
    (void)state;
    for (int scans = 0; scans < 2 && !is_counted(); scans++) {
        options.scan_stacks = scans;
        reopen_heap();
        waiting_count = 0;
        is_done = false;
        run_threads(collect_or_wait);
        strata_gc_collect(mutator);
        assert_true(options.scan_stacks || reclaimed == THREADS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(only_a_counted_heap_refuses_a_second_mutator),
        HEAP_TEST(each_thread_agrees_with_its_model),
        HEAP_TEST(threads_share_objects),
        HEAP_TEST(a_collection_passes_threads_that_poll_or_block),
    };
    return run_with_and_without_stress(tests, COUNT_OF(tests)) != 0;
}
