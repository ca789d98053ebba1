/* The collector among other things: hooks, coroutines, idle threads, and a system without /proc. */
#include "tests/boehm/support.h"
#include "tests/smaps.h"

#include <dlfcn.h>
#include <errno.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <signal.h>
#include <ucontext.h>

/* libgc 8.2.2's header lacks it. */
void GC_set_sp_corrector(void (*correct)(void **top, void *thread));

static bool has_proc;

/* glibc's fails in this way for the first thread when /proc is not mounted.
 * NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int pthread_getattr_np(pthread_t thread,
                                                              pthread_attr_t *facts) {
    int (*real)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    return has_proc || SANITIZED ? real(thread, facts) : ENOENT;
}

static void the_stack_is_found_without_proc(void **state) {
    (void)state;
    __attribute__((unused)) void *volatile held[WATCHED];
    for (size_t i = 0; i < WATCHED; i++) {
        held[i] = watch(GC_malloc(24));
    }
    assert_all_survive();
}

static GC_word least_size_seen = SIZE_MAX;
static unsigned events_seen;

static void ask_for_figures(GC_EventType event) {
    (void)event;
    GC_word size = 0;
    struct GC_prof_stats_s figures;
    GC_get_heap_usage_safe(&size, NULL, NULL, NULL, NULL);
    GC_get_prof_stats(&figures, sizeof figures);
    GC_gcollect(); /* It does nothing inside a collection. */
    least_size_seen = size < least_size_seen ? size : least_size_seen;
    events_seen++;
}

static void a_hook_may_ask_for_statistics(void **state) {
    (void)state;
    GC_set_on_collection_event(ask_for_figures);
    GC_gcollect();
    GC_set_on_collection_event(NULL);
    assert_int_equal(events_seen, GC_EVENT_POST_START_WORLD + 1);
    assert_in_range(least_size_seen, 1, GC_get_heap_size());
}

static void *take_inline(void **lists, int kind) {
    void *object = NULL;
    GC_FAST_MALLOC_GRANS(object, 2, lists, 0, kind, NULL, (void)0);
    return object;
}

static void each_kind_has_its_own_free_lists(void **state) {
    (void)state;
    void **lists[] = {GC_new_free_list(), GC_new_free_list()};
    int kinds[] = {(int)GC_new_kind(lists[0], GC_DS_LENGTH, 0, 1),
                   (int)GC_new_kind(lists[1], GC_DS_LENGTH, 1, 1)};
    for (size_t i = 0; i < 6; i++) {
        void *object = take_inline(lists[i % 2], kinds[i % 2]);
        assert_ptr_equal(GC_base(object), object);
        assert_int_equal(GC_get_kind_and_size(object, NULL), kinds[i % 2]);
        collect(); /* What waits in the lists must stay. */
    }
}

static ucontext_t main_context;
static char *main_top;
static size_t survivors_in_coroutine;

static void point_at_main_stack(void **top, void *thread) {
    *top = pthread_equal((pthread_t)thread, pthread_self()) ? main_top : *top;
}

static void run_coroutine(void) {
    survivors_in_coroutine = survivors();
}

APART void switch_to_coroutine(void) {
    static char stack[256 << 10];
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    context.uc_link = &main_context;
    makecontext(&context, run_coroutine, 0);
    main_top = __builtin_frame_address(0);
    swapcontext(&main_context, &context);
}

static void a_corrector_leads_back_from_a_coroutine(void **state) {
    (void)state;
    __attribute__((unused)) void *volatile held[WATCHED];
    for (size_t i = 0; i < WATCHED; i++) {
        held[i] = watch(GC_malloc(24));
    }
    GC_set_sp_corrector(point_at_main_stack);
    switch_to_coroutine();
    GC_set_sp_corrector(NULL);
    assert_int_equal(survivors_in_coroutine, WATCHED);
}

static size_t survivors_in_handler;

static void hold_and_collect(int signal) {
    (void)signal;
    __attribute__((unused)) void *volatile held[WATCHED];
    for (size_t i = 0; i < WATCHED; i++) {
        held[i] = watch(GC_malloc(24));
    }
    survivors_in_handler = survivors();
}

static void a_signal_stack_is_scanned(void **state) {
    (void)state;
    stack_t stack = {.ss_sp = malloc(MIB), .ss_size = MIB};
    stack_t before;
    sigaltstack(&stack, &before);
    GC_register_altstack(NULL, 0, stack.ss_sp, stack.ss_size);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = hold_and_collect, .sa_flags = SA_ONSTACK},
              NULL);
    raise(SIGUSR1);
    GC_register_altstack(NULL, 0, NULL, 0);
    sigaltstack(&before, NULL);
    free(stack.ss_sp);
    assert_int_equal(survivors_in_handler, WATCHED);
}

static void reservations_and_sparse_objects_cost_little(void **state) {
    (void)state;
    enum { COUNT = 200 };
    if (SANITIZED) {
        skip(); /* The sanitizer's own memory hides the heap's. */
    }
    mapping_totals before = read_smaps();
    assert_true(before.writable < 32 * MIB && before.dumped < 32 * MIB);
    void **volatile ring = GC_malloc(COUNT * sizeof *ring);
    for (size_t i = 0; i < (size_t)4 * COUNT; i++) {
        ring[i % COUNT] = memset(GC_malloc_atomic(MIB), 1, 100);
    }
    mapping_totals now = read_smaps();
    assert_true(now.resident < before.resident + 8 * MIB + (size_t)4 * COUNT * getpagesize());
    assert_true(!system_has_huge_pages() || now.huge_if_always <= before.huge_if_always + MIB);
    memset(ring, 0, COUNT * sizeof *ring);
}

static pthread_barrier_t barrier;

static void *hold_many_sizes(void *unused) {
    enum { SIZES = 30 };
    char *volatile held[SIZES];
    for (size_t i = 0; i < SIZES; i++) {
        held[i] =
            memset(i % 2 ? GC_malloc(16 + 24 * i) : GC_malloc_atomic(16 + 24 * i), (int)i, 16);
    }
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    for (size_t i = 0; i < SIZES; i++) {
        if (held[i][15] != (char)i) {
            abort();
        }
    }
    return unused;
}

static void an_idle_thread_costs_what_it_holds(void **state) {
    (void)state;
    enum { THREADS = 200 };
    pthread_t threads[THREADS];
    collect();
    size_t before = GC_get_memory_use();
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(GC_pthread_create(&threads[i], NULL, hold_many_sizes, NULL), 0);
    }
    pthread_barrier_wait(&barrier);
    size_t after = GC_get_memory_use();
    collect();
    churn(8 * MIB);
    pthread_barrier_wait(&barrier);
    for (size_t i = 0; i < THREADS; i++) {
        GC_pthread_join(threads[i], NULL);
    }
    assert_true(after < before + 8 * MIB);
}

int main(void) {
    GC_INIT();
    has_proc = true;
    const struct CMUnitTest tests[] = {
        WATCHING_TEST(the_stack_is_found_without_proc),
        cmocka_unit_test(a_hook_may_ask_for_statistics),
        cmocka_unit_test(each_kind_has_its_own_free_lists),
        WATCHING_TEST(a_corrector_leads_back_from_a_coroutine),
        WATCHING_TEST(a_signal_stack_is_scanned),
        cmocka_unit_test(reservations_and_sparse_objects_cost_little),
        cmocka_unit_test(an_idle_thread_costs_what_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
