/* Unwinding: by a jump, on the thread's stack or a task's, and by the end of a task. */
#include "tests/lib/frame/fixture.h"

static const strata_control_options options = {
    .stack_bytes = 4096, .task_stack_bytes = 4096, .display_depth = 2, .shallow_names = 1};

static const strata_frame_shape on_stack = {
    .name = "on stack", .home = STRATA_FRAME_STACK, .size = sizeof(strata_frame)};
static const strata_frame_shape on_heap = {
    .name = "on heap", .home = STRATA_FRAME_HEAP, .size = sizeof(strata_frame)};
static strata_gc_type on_heap_type;

static int dropped, abandoned; /* the levels, as decimal digits in the order of their ends */

static void drop(void *level) {
    dropped = dropped * 10 + *(int *)level;
}

static void abandon(void *level) {
    abandoned = abandoned * 10 + *(int *)level;
}

/* Each level begins one of everything. `bottom` does not return. */
static void descend(int level, void (*bottom)(void)) {
    void *slots[2] = {NULL};
    strata_gc_frame roots;
    push_roots(&roots, slots, 2);
    new_box(&slots[0], level);
    const strata_frame_shape *shape = level % 2 == 0 ? &on_stack : &on_heap;
    strata_frame *frame = shape == &on_stack
                              ? strata_frame_reserve(&control, shape->size)
                              : strata_frame_new(&control, &slots[1], shape, on_heap_type, NULL);
    strata_frame_call(&control, frame, NULL, 0);
    strata_frame_enter(&control, frame, shape);
    strata_display_enter(&control, frame, 1 + level % 2);
    strata_binding binding = {.name = 0};
    strata_scope scope;
    strata_scope_enter(&control, &scope, &binding, 1);
    strata_cleanup cleanup;
    strata_cleanup_push(&control, &cleanup, drop, level == 2 ? NULL : abandon, &level);
    if (level < 4) {
        descend(level + 1, bottom);
    } else {
        bottom();
    }
    strata_cleanup_pop(&control, &cleanup);
    pop_roots(&roots);
}

static void prepare(void) {
    dropped = abandoned = 0;
    assert_true(strata_frame_define(&control, &on_heap, &on_heap_type));
}

static strata_mark mark;
static jmp_buf label;

static void go_to_label(void) {
    strata_unwind(&control, &mark);
    _longjmp(label, 1);
}

static void jump_out(void) {
    static int level = 9;
    prepare();
    strata_cleanup kept;
    strata_cleanup_push(&control, &kept, drop, NULL, &level);
    strata_frame outer;
    strata_display_enter(&control, &outer, 2);
    strata_control before = control;
    strata_frame *display[2];
    strata_mark_set(&control, &mark, display);
    if (_setjmp(label) == 0) {
        descend(1, go_to_label);
    }
    assert_int_equal(dropped, 4321);
    assert_memory_equal(&control, &before, sizeof control);
    assert_null(control.display[1]);
    assert_ptr_equal(control.display[2], &outer);
    assert_null(strata_scope_find(&control, 0, NULL));
    assert_live_objects(control.task == NULL ? 0 : 1);
    strata_cleanup_pop(&control, &kept);
}

static void a_jump_ends_all_that_began_since_the_mark(void **state) {
    (void)state;
    run_everywhere(options, jump_out);
}

static void *task_slot;
static strata_gc_frame task_roots;

static strata_task *start_task(void (*body)(void *)) {
    task_slot = NULL;
    push_roots(&task_roots, &task_slot, 1);
    strata_task *task = strata_task_new(&control, &task_slot, body, NULL, NULL);
    assert_true(strata_task_resume(&control, task));
    return task;
}

static void jump_out_body(void *argument) {
    (void)argument;
    jump_out();
}

static void jump_in_a_task(void) {
    strata_task *task = start_task(jump_out_body);
    assert_int_equal(strata_task_get_state(task), STRATA_TASK_FINISHED);
    assert_true(strata_task_destroy(&control, task));
    pop_roots(&task_roots);
}

static void a_jump_works_inside_a_task(void **state) {
    (void)state;
    run_everywhere(options, jump_in_a_task);
}

static void suspend(void) {
    strata_task_suspend(&control);
}

static void suspend_deep_down(void *argument) {
    (void)argument;
    descend(1, suspend);
}

static void destroy_a_task(void) {
    prepare();
    strata_control before = control;
    strata_task *task = start_task(suspend_deep_down);
    assert_live_objects(7);
    assert_true(strata_task_destroy(&control, task));
    assert_int_equal(dropped, 4321);
    assert_memory_equal(&control, &before, sizeof control);
    assert_live_objects(1);
    pop_roots(&task_roots);
    assert_live_objects(0);
    assert_int_equal(abandoned, 0);
}

static void destroying_a_task_unwinds_it(void **state) {
    (void)state;
    run_everywhere(options, destroy_a_task);
}

static void forget_a_task(void) {
    prepare();
    start_task(suspend_deep_down);
    pop_roots(&task_roots);
    assert_live_objects(0);
    assert_int_equal(abandoned, 431);
    assert_int_equal(dropped, 0);
}

static void a_dead_task_is_abandoned(void **state) {
    (void)state;
    run_on_collectors(options, forget_a_task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_ends_all_that_began_since_the_mark),
        cmocka_unit_test(a_jump_works_inside_a_task),
        cmocka_unit_test(destroying_a_task_unwinds_it),
        cmocka_unit_test(a_dead_task_is_abandoned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
