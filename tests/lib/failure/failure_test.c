/* Makes each allocation and system call of the library fail in turn: once, and from then on. The
 * caller gets an error or its result, and when calls work again the heap is whole and usable. */
#include "tests/lib/failure/failing_calls.h"
#include "tests/unit.h"

#include "lib/malloc/audit.h"
#include "lib/trace/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <strata/frame.h>
#include <strata/layout.h>
#include <strata/malloc.h>
#include <strata/pages.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOTHING_FAILED = 77 };

#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool holds, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: the requirement fails\n", __FILE__, line);
        _exit(1);
    }
}

static void use_malloc(int is_huge) {
    static const size_t sizes[] = {24, 3000, 100 << 10, 3 << 20, 70 << 20};
    const size_t huge = sizeof sizes / sizeof *sizes - 1;
    if (is_huge) { /* which a memory checker would have filled and copied anew for each failure */
        setenv("STRATA_CHECKERS", "0", 1);
    }
    strata_pages *pages = strata_pages_create(0);
    for (size_t i = is_huge ? huge : 0; i < (is_huge ? huge + 1 : huge); i++) {
        char *block = strata_calloc(1, sizes[i]);
        REQUIRE(block != NULL ? block[sizes[i] - 1] == 0 : has_failed_call());
        if (block != NULL) {
            block[0] = 7;
            char *grown = strata_realloc(block, 2 * sizes[i]);
            block = grown != NULL ? grown : block;
            REQUIRE(block[0] == 7);
        }
        strata_free(block);
        if (pages != NULL) {
            strata_pages_release(pages, strata_pages_allocate_aligned(pages, sizes[i], 4096));
        }
        strata_malloc_trim(0);
    }
    strata_pages_destroy(pages);
    let_calls_work();
    REQUIRE(strata_malloc(1 << 20) != NULL && strata_malloc_audit() == NULL);
}

typedef struct cell {
    struct cell *next;
    size_t number;
} cell;

static size_t grow_list(strata_gc_mutator *mutator, strata_gc_type type, cell **roots) {
    size_t length = roots[0] != NULL ? roots[0]->number : 0;
    for (int i = 0; i < 20000 && strata_gc_allocate(mutator, &roots[1], type) != NULL; i++) {
        roots[1]->number = ++length;
        strata_gc_store(mutator, roots[1], &roots[1]->next, roots[0]);
        strata_gc_set(mutator, &roots[0], roots[1]);
    }
    return length;
}

static void use_collected_heap(strata_gc_mutator *mutator, strata_gc_type type) {
    cell *roots[3] = {NULL};
    strata_gc_frame frame;
    strata_gc_push(mutator, &frame, roots, 3);
    size_t length = grow_list(mutator, type, roots);
    if (length > 0) {
        strata_gc_new_handle(mutator, roots[0]);
        strata_gc_allocate_weak(mutator, &roots[2], roots[0], NULL);
        strata_gc_want_finalizer(mutator, roots[0]);
        strata_gc_pin(mutator, roots[0]);
    }
    strata_gc_collect(mutator);
    let_calls_work();
    REQUIRE(strata_gc_verify(mutator) == NULL);
    REQUIRE(grow_list(mutator, type, roots) == length + 20000);
    strata_gc_collect(mutator);
    length += 20000;
    for (const cell *each = roots[0]; each != NULL; each = each->next) {
        REQUIRE(each->number == length--);
    }
    REQUIRE(length == 0);
    strata_gc_pop(mutator, &frame);
}

static void use_collector(int collector) {
    static const strata_gc_description cells = {
        .name = "cell", .layout = {.size = sizeof(cell), .slots = STRATA_GC_SLOT(cell, next)}};
    strata_gc *heap = strata_gc_create(&(strata_gc_options){.collector = collector});
    strata_gc_mutator *mutator = heap != NULL ? strata_gc_attach(heap) : NULL;
    strata_gc_type type;
    if (mutator != NULL && strata_gc_define(heap, &cells, &type)) {
        use_collected_heap(mutator, type);
    } else {
        REQUIRE(has_failed_call());
    }
    strata_gc_destroy(heap);
}

static void count_run(void *runs) {
    ++*(int *)runs;
}

static void use_tasks(int unused) {
    (void)unused;
    strata_control control;
    strata_control_options options = {
        .stack_bytes = 1 << 20, .display_depth = 4, .shallow_names = 9, .task_stack_bytes = 4096};
    if (!strata_control_start(&control, &options)) {
        REQUIRE(has_failed_call());
        return;
    }
    strata_task *tasks[200];
    int count = 0;
    int runs = 0;
    for (int i = 0; i < 200; i++) {
        tasks[count] = strata_task_new(&control, NULL, count_run, &runs, NULL);
        count += tasks[count] != NULL;
    }
    for (int i = 0; i < count; i++) {
        REQUIRE(strata_task_resume(&control, tasks[i]) && strata_task_destroy(&control, tasks[i]));
    }
    let_calls_work();
    REQUIRE(runs == count && strata_task_new(&control, NULL, count_run, &runs, NULL) != NULL);
    strata_control_end(&control);
}

/* A call that fails changes nothing, so it can be made again. */
static void use_layout(int unused) {
    (void)unused;
    enum { ROUTINES = 100 };
    strata_association_destroy(strata_association_create(ROUTINES));
    strata_call_graph *graph = strata_call_graph_create();
    if (graph == NULL) {
        REQUIRE(has_failed_call());
        return;
    }
    for (size_t i = 0; i < ROUTINES; i++) {
        while (!strata_call_graph_add_routine(graph, (strata_extent){8, 8})) {
            let_calls_work();
        }
        while (i > 0 && !strata_call_graph_add_call(graph, i - 1, i)) {
            let_calls_work();
        }
    }
    strata_extent area;
    while (strata_call_graph_plan_layered(graph, 0, &area) == STRATA_LAYOUT_NO_MEMORY) {
        let_calls_work();
    }
    REQUIRE(area.size == (uint64_t)8 * ROUTINES);
    strata_call_graph_destroy(graph);
}

/* A trace that cannot be written ends, and the program goes on. */
static void use_trace(int unused) {
    (void)unused;
    static char blocks[4096];
    REQUIRE(freopen("/dev/null", "w", stderr) != NULL);
    const trace_sink *sink = strata_trace_file_sink("failing.trace");
    unlink("failing.trace");
    REQUIRE(sink != NULL || has_failed_call());
    strata_trace_writer_start(sink);
    for (size_t i = 0; i < 1000000; i++) {
        strata_trace_writer_report(NULL, &blocks[i % sizeof blocks], i, 0);
    }
    strata_trace_writer_finish();
}

static int status_with_failure(void (*use)(int), int argument, unsigned first, unsigned count) {
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        fail_calls(first, count);
        use(argument);
        _exit(has_failed_call() ? 0 : NOTHING_FAILED);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void fail_each_call(void (*use)(int), int argument) {
    unsigned call = 0;
    for (int once = 0; (once = status_with_failure(use, argument, call, 1)) != NOTHING_FAILED;
         call++) {
        int onward = status_with_failure(use, argument, call, UINT32_MAX);
        if (once != 0 || onward != 0) {
            fail_msg("use %d, call %u: status %d if it alone fails, %d if all later ones do too",
                     argument, call, once, onward);
        }
    }
    print_message("failed each of %u calls\n", call);
    assert_true(call > 2);
}

static void the_allocator_survives(void **state) {
    (void)state;
    fail_each_call(use_malloc, false);
    fail_each_call(use_malloc, true);
}

static void each_collector_survives(void **state) {
    (void)state;
    for (int collector = 0; strata_gc_collector_name(collector) != NULL; collector++) {
        fail_each_call(use_collector, collector);
    }
}

static void tasks_survive(void **state) {
    (void)state;
    fail_each_call(use_tasks, 0);
}

static void the_planner_survives(void **state) {
    (void)state;
    fail_each_call(use_layout, 0);
}

static void a_traced_program_survives(void **state) {
    (void)state;
    fail_each_call(use_trace, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_allocator_survives),
        cmocka_unit_test(each_collector_survives),
        cmocka_unit_test(tasks_survive),
        cmocka_unit_test(the_planner_survives),
        cmocka_unit_test(a_traced_program_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
