/* Only the main thread asserts; the others return whether all was well. */
#define GC_NO_THREAD_REDIRECTS
#include "tests/boehm/support.h"

#include <gc/gc_inline.h>
#include <glob.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, SLOTS = 2000 };

#define WELL ((void *)1)

typedef struct cell {
    struct cell *next;
    size_t value;
} cell;

static sem_t to_main;
static sem_t to_other;

static void await(sem_t *turn) {
    while (sem_wait(turn) != 0) {
    }
}

static void pause_for_main(void) {
    sem_post(&to_main);
    await(&to_other);
}

static void assert_ends_well(pthread_t thread) {
    void *result = NULL;
    assert_int_equal(GC_pthread_join(thread, &result), 0);
    assert_ptr_equal(result, WELL);
}

static cell *new_cell(size_t choice, void **batch) {
    if (choice % 2 == 0) {
        return GC_malloc(sizeof(cell) + choice);
    }
    void **first = *batch != NULL ? *batch : GC_malloc_many(sizeof(cell));
    *batch = *first;
    return (cell *)first;
}

/* Replaces random lists, and frees some. Each cell knows its slot and its owner. */
static void *mutate(void *argument) {
    uint64_t seed = (uintptr_t)argument;
    cell **slots = GC_malloc(SLOTS * sizeof *slots);
    void *batch = NULL;
    for (size_t step = 0; step < 40000; step++) {
        size_t slot = random_below(&seed, SLOTS);
        size_t value = slot * THREADS + (uintptr_t)argument + 1;
        for (cell *each = slots[slot], *next = NULL; each != NULL; each = next) {
            if (each->value != value) {
                return NULL;
            }
            next = slots[slot] = each->next;
            if (step % 4 == 0) {
                GC_free(each);
            }
        }
        for (size_t length = random_below(&seed, 20); length > 0; length--) {
            cell *fresh = new_cell(random_below(&seed, 100), &batch);
            if (fresh->value != 0) {
                return NULL;
            }
            *fresh = (cell){slots[slot], value};
            slots[slot] = fresh;
        }
    }
    return WELL;
}

static void threads_can_be_stopped_anywhere(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        assert_int_equal(GC_pthread_create(&threads[i], NULL, mutate, (void *)i), 0);
    }
    for (size_t i = 0; i < 40; i++) {
        usleep(1000);
        GC_gcollect();
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_ends_well(threads[i]);
    }
}

APART void fill(void *volatile *place) {
    for (size_t i = 0; i < WATCHED; i++) {
        place[i] = watch(GC_malloc(24));
    }
}

/* Cancelling skips the code that clears the sanitizer's guards from a frame, so this has none. */
__attribute__((no_sanitize_address)) static void *hold_and_pause(void *unused) {
    (void)unused;
    void *volatile local[WATCHED];
    fill(local);
    pause_for_main();
    return local[0] != NULL ? WELL : NULL;
}

static void assert_holds_until_it_ends(pthread_t thread) {
    await(&to_main);
    assert_all_survive();
    sem_post(&to_other);
    assert_ends_well(thread);
    assert_they_die();
}

static void *register_and_hold(void *unused) {
    struct GC_stack_base base;
    bool is_well = !GC_thread_is_registered() && GC_get_stack_base(&base) == GC_SUCCESS &&
                   GC_register_my_thread(&base) == GC_SUCCESS &&
                   GC_register_my_thread(&base) == GC_DUPLICATE && hold_and_pause(unused) == WELL &&
                   GC_unregister_my_thread() == GC_SUCCESS && !GC_thread_is_registered();
    return is_well ? WELL : NULL;
}

static void a_foreign_thread_can_register(void **state) {
    (void)state;
    pthread_t thread;
    GC_allow_register_threads();
    pthread_create(&thread, NULL, register_and_hold, NULL);
    assert_holds_until_it_ends(thread);
}

static void a_thread_that_forgets_to_register_is_safe(void **state) {
    (void)state;
    pthread_t thread;
    pthread_create(&thread, NULL, hold_and_pause, NULL);
    assert_holds_until_it_ends(thread);
}

static void *mask_and_hold(void *unused) {
    sigset_t all;
    sigfillset(&all);
    GC_pthread_sigmask(SIG_BLOCK, &all, NULL);
    return hold_and_pause(unused);
}

static void the_stopping_signal_cannot_be_masked(void **state) {
    (void)state;
    pthread_t thread;
    GC_pthread_create(&thread, NULL, mask_and_hold, NULL);
    assert_holds_until_it_ends(thread);
}

/* A collection that waited for this thread to stop would never end. */
static void *wait_undisturbed(void *unused) {
    (void)unused;
    sigset_t all;
    sigset_t before;
    sigset_t pending;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pause_for_main();
    sigpending(&pending);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return sigisemptyset(&pending) ? WELL : NULL;
}

static void *hold_and_block(void *unused) {
    void *volatile local[WATCHED];
    fill(local);
    void *result = GC_do_blocking(wait_undisturbed, unused);
    return local[0] != NULL ? result : NULL;
}

static void *come_back(void *function) {
    return GC_call_with_gc_active((GC_fn_type)function, NULL);
}

static void *block_and_come_back(void *function) {
    return GC_do_blocking(come_back, function);
}

static void a_blocked_thread_is_scanned_but_not_stopped(void **state) {
    pthread_t thread;
    GC_pthread_create(&thread, NULL, hold_and_block, NULL);
    assert_holds_until_it_ends(thread);
    forget_watched(state);
    GC_pthread_create(&thread, NULL, block_and_come_back, (void *)hold_and_pause);
    assert_holds_until_it_ends(thread);
    forget_watched(state);
    GC_pthread_create(&thread, NULL, block_and_come_back, (void *)hold_and_block);
    assert_holds_until_it_ends(thread);
}

static void *return_objects(void *exits) {
    void *volatile *result = GC_malloc(WATCHED * sizeof *result);
    fill(result);
    sem_post(&to_main);
    if (exits != NULL) {
        GC_pthread_exit((void *)result);
    }
    return (void *)result;
}

static void a_result_lives_until_it_is_joined(void **state) {
    for (uintptr_t exits = 0; exits < 2; exits++) {
        pthread_t thread;
        forget_watched(state);
        GC_pthread_create(&thread, NULL, return_objects, (void *)exits);
        await(&to_main);
        usleep(20000);
        assert_all_survive();
        GC_pthread_join(thread, NULL);
    }
}

static void *allocate_one(void *unused) {
    (void)unused;
    return GC_malloc(16) != NULL && GC_malloc_atomic(100) != NULL ? WELL : NULL;
}

static void short_lived_threads_leave_nothing_behind(void **state) {
    (void)state;
    GC_disable();
    size_t before = GC_get_memory_use();
    for (size_t i = 0; i < 200; i++) {
        pthread_t thread;
        GC_pthread_create(&thread, NULL, allocate_one, NULL);
        assert_ends_well(thread);
    }
    assert_true(GC_get_memory_use() < before + 256 * KIB);
    GC_enable();
}

static void a_cancelled_thread_is_forgotten(void **state) {
    (void)state;
    pthread_t thread;
    GC_pthread_create(&thread, NULL, hold_and_pause, NULL);
    await(&to_main);
    GC_pthread_cancel(thread);
    void *result = NULL;
    GC_pthread_join(thread, &result);
    assert_ptr_equal(result, PTHREAD_CANCELED);
    assert_they_die();
}

static void a_child_can_collect_after_a_fork(void **state) {
    (void)state;
    pthread_t thread;
    GC_pthread_create(&thread, NULL, mutate, NULL);
    for (size_t i = 0; i < 3; i++) {
        usleep(5000);
        pid_t child = fork();
        if (child == 0) {
            GC_gcollect();
            _exit(mutate((void *)1) == WELL ? 0 : 1);
        }
        int status = -1;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
    assert_ends_well(thread);
}

static size_t thread_count(void) {
    glob_t tasks;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &tasks), 0);
    size_t count = tasks.gl_pathc;
    globfree(&tasks);
    return count;
}

static void markers_start_on_request_and_end_when_idle(void **state) {
    (void)state;
    void **volatile large = GC_malloc(4 * MIB);
    collect();
    collect();
    assert_int_equal(thread_count(), 1);
    GC_start_mark_threads();
    collect();
    size_t with_markers = thread_count();
    for (size_t waits = 0; waits < 600 && thread_count() > with_markers - 2; waits++) {
        usleep(50000);
    }
    assert_int_equal(thread_count(), with_markers - 2);
    for (size_t i = 0; i < 10000; i++) {
        large[i] = i < WATCHED ? watch(GC_NEW(cell)) : GC_NEW(cell);
    }
    assert_all_survive();
    assert_int_equal(thread_count(), with_markers);
    GC_free(large);
}

static atomic_bool is_half_done;
static atomic_size_t caught_half_done;

static void *begin_change(void *unused) {
    is_half_done = true;
    sem_post(&to_main);
    usleep(1000); /* so that the main thread sleeps on the lock */
    return unused;
}

/* As Guile moves its stack. */
static void *change_across_the_unlock(void *rounds) {
    for (size_t i = 0; i < (uintptr_t)rounds; i++) {
        GC_call_with_alloc_lock(begin_change, NULL);
        is_half_done = false;
        await(&to_other);
    }
    return WELL;
}

static void look_at_change(GC_EventType event) {
    caught_half_done += event == GC_EVENT_POST_STOP_WORLD && is_half_done;
}

/* On one processor, the thread that is woken tends to run before the one that unlocked. */
static void a_thread_that_unlocks_gets_clear_before_it_is_stopped(void **state) {
    (void)state;
    enum { ROUNDS = 100 };
    cpu_set_t usual;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof usual, &usual), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    GC_set_on_collection_event(look_at_change);
    pthread_t thread;
    assert_int_equal(GC_pthread_create(&thread, NULL, change_across_the_unlock, (void *)ROUNDS), 0);
    for (size_t i = 0; i < ROUNDS; i++) {
        await(&to_main);
        GC_gcollect();
        sem_post(&to_other);
    }
    assert_ends_well(thread);
    GC_set_on_collection_event(NULL);
    assert_int_equal(sched_setaffinity(0, sizeof usual, &usual), 0);
    assert_in_range(caught_half_done, 0, 1); /* a timer's tick can still fall in the gap */
}

int main(void) {
    GC_set_markers_count(3);
    GC_INIT();
    sem_init(&to_main, 0, 0);
    sem_init(&to_other, 0, 0);
    const struct CMUnitTest tests[] = {
        WATCHING_TEST(markers_start_on_request_and_end_when_idle),
        cmocka_unit_test(threads_can_be_stopped_anywhere),
        cmocka_unit_test(a_thread_that_unlocks_gets_clear_before_it_is_stopped),
        WATCHING_TEST(a_foreign_thread_can_register),
        WATCHING_TEST(the_stopping_signal_cannot_be_masked),
        WATCHING_TEST(a_blocked_thread_is_scanned_but_not_stopped),
        WATCHING_TEST(a_result_lives_until_it_is_joined),
        cmocka_unit_test(short_lived_threads_leave_nothing_behind),
        cmocka_unit_test(a_child_can_collect_after_a_fork),
        WATCHING_TEST(a_thread_that_forgets_to_register_is_safe),
        WATCHING_TEST(a_cancelled_thread_is_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
