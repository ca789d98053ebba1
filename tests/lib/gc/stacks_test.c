/* Root stacks that belong to objects. */
#include "support.h"

#include <stdlib.h>

typedef struct task_stack {
    strata_gc_frame frame;
    pair *slots[2];
} task_stack;

typedef struct task {
    strata_gc_stack stack;
    task_stack *memory;
} task;

static strata_gc_type task_type;
static size_t tasks_ended;

static void end_task(void *object, void *context) {
    (void)context;
    free(((task *)object)->memory);
    tasks_ended++;
}

static void define_task(void) {
    tasks_ended = 0;
    task_type = define((strata_gc_description){
        .layout.size = sizeof(task), .flags = STRATA_GC_OWNS_STACK, .reclaim = end_task});
}

/* A suspended task with one frame, which holds a pair. */
static task *spawn(void *slot, long number) {
    task *made = strata_gc_allocate(mutator, slot, task_type);
    made->memory = calloc(1, sizeof *made->memory);
    void *resumer = strata_gc_switch(mutator, made);
    assert_null(strata_gc_top(mutator));
    strata_gc_push(mutator, &made->memory->frame, made->memory->slots, 2);
    new_pair(&made->memory->slots[0], number);
    assert_ptr_equal(strata_gc_switch(mutator, resumer), made);
    return made;
}

static void a_suspended_stack_lives_and_dies_with_its_owner(void **state) {
    (void)state;
    define_task();
    task *owner = spawn(&roots[0], 7);
    make_garbage(6 * MIB);
    assert_int_equal(count_survivors(), 2);
    assert_ptr_equal(roots[0], owner);
    assert_int_equal(owner->memory->slots[0]->number, 7);
    SET(roots[0], NULL);
    assert_int_equal(tasks_ended, is_counted());
    assert_int_equal(count_survivors(), 0);
    assert_int_equal(tasks_ended, 1);
}

static void a_running_stack_and_the_threads_own_are_roots(void **state) {
    (void)state;
    define_task();
    new_pair(&roots[1], 1);
    task *owner = spawn(&roots[0], 2);
    assert_null(strata_gc_switch(mutator, owner));
    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 3);
    assert_int_equal(roots[1]->number + owner->memory->slots[0]->number, 3);
    strata_gc_switch(mutator, NULL);
    assert_int_equal(count_survivors(), 1);
}

static void a_task_that_only_its_own_stack_holds_is_dead(void **state) {
    (void)state;
    define_task();
    task *owner = spawn(&roots[0], 1);
    strata_gc_switch(mutator, owner);
    SET(owner->memory->slots[1], owner);
    strata_gc_switch(mutator, NULL);
    assert_int_equal(count_survivors(), 2);
    SET(roots[0], NULL);
    assert_int_equal(count_survivors(), 0);
    assert_int_equal(tasks_ended, 1);
}

/* Under stress a marking is under way, and has not yet come to most of the stacks. */
static void values_move_between_stacks(void **state) {
    (void)state;
    enum { TASKS = 24 };
    define_task();
    strata_gc_allocate_array(mutator, &roots[0], vector_type, TASKS);
    task *tasks[TASKS];
    for (size_t i = 0; i < TASKS; i++) {
        tasks[i] = spawn(&roots[1], (long)i + 1);
        STORE((vector *)roots[0], items[i], roots[1]);
    }
    SET(roots[1], NULL);
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        task *resumed = tasks[random_below(&seed, TASKS)];
        pair **slots = resumed->memory->slots;
        strata_gc_switch(mutator, resumed);
        SET(slots[1], slots[0]);
        SET(slots[0], roots[1]);
        SET(roots[1], slots[1]);
        new_pair(&slots[1], 0);
        strata_gc_switch(mutator, NULL);
    }
    long sum = roots[1] != NULL ? roots[1]->number : 0;
    for (size_t i = 0; i < TASKS; i++) {
        sum += tasks[i]->memory->slots[0] != NULL ? tasks[i]->memory->slots[0]->number : 0;
    }
    assert_int_equal(sum, TASKS * (TASKS + 1) / 2);
    assert_int_equal(count_survivors(), 1 + 3 * TASKS);
}

static size_t frames_visited;

static void count_visit(void *value, strata_gc_visitor *visitor) {
    (void)value;
    (void)visitor;
    frames_visited++;
}

static const strata_gc_layout counting_layout = {.visit = count_visit};

static void a_hundred_thousand_stacks_are_not_visited_again_and_again(void **state) {
    (void)state;
    enum { TASKS = 100000 };
    define_task();
    strata_gc_allocate_array(mutator, &roots[0], vector_type, TASKS);
    strata_gc_frame *frames = calloc(TASKS, sizeof *frames);
    for (size_t i = 0; i < TASKS; i++) {
        strata_gc_switch(mutator, spawn(&roots[1], (long)i));
        strata_gc_push_values(mutator, &frames[i], NULL, &counting_layout, 1);
        strata_gc_switch(mutator, NULL);
        STORE((vector *)roots[0], items[i], roots[1]);
    }
    assert_int_equal(count_survivors(), 1 + 2 * TASKS);
    frames_visited = 0;
    uint64_t full_before = statistics().collections;
    make_garbage(16 * MIB);
    assert_in_range(frames_visited, 0, (statistics().collections - full_before) * 2 * TASKS);
    strata_gc_clear(mutator, NULL, roots, NULL, ROOT_COUNT);
    assert_int_equal(count_survivors(), 0);
    assert_int_equal(tasks_ended, TASKS);
    free(frames);
}

static void a_deep_stack_is_visited_in_linear_time(void **state) {
    (void)state;
    enum { DEPTH = SANITIZED ? 100000 : 1000000 };
    strata_gc_frame *mark = strata_gc_top(mutator);
    strata_gc_frame *frames = calloc(DEPTH, sizeof *frames);
    frames_visited = 0;
    for (size_t i = 0; i < DEPTH; i++) {
        strata_gc_push_values(mutator, &frames[i], NULL, &counting_layout, 1);
        make_garbage(64);
    }
    assert_in_range(frames_visited, 1, 16 * DEPTH);
    strata_gc_unwind(mutator, mark);
    free(frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_suspended_stack_lives_and_dies_with_its_owner),
        HEAP_TEST(a_running_stack_and_the_threads_own_are_roots),
        HEAP_TEST(a_task_that_only_its_own_stack_holds_is_dead),
        HEAP_TEST(values_move_between_stacks),
    };
    const struct CMUnitTest large_tests[] = {
        HEAP_TEST(a_hundred_thousand_stacks_are_not_visited_again_and_again),
        HEAP_TEST(a_deep_stack_is_visited_in_linear_time),
    };
    int failures = run_in_every_way(tests, COUNT_OF(tests));
    return failures + run_on_every_collector(large_tests, COUNT_OF(large_tests)) != 0;
}
