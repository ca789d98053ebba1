/* Switching between tasks, and what keeps them alive. */
#include "tests/lib/frame/fixture.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const strata_control_options options = {
    .stack_bytes = 4096, .task_stack_bytes = 4096, .display_depth = 2};

static const strata_frame_shape shape = {.name = "routine", .size = sizeof(strata_frame)};

static strata_frame *call(void) {
    strata_frame *frame = strata_frame_reserve(&control, shape.size);
    strata_frame_call(&control, frame, NULL, 0);
    strata_frame_enter(&control, frame, &shape);
    strata_display_enter(&control, frame, 2);
    return frame;
}

static void leave(strata_frame *frame) {
    assert_ptr_equal(control.top_sp, frame);
    assert_ptr_equal(control.display[2], frame);
    strata_display_leave(&control, frame, 2);
    strata_frame_leave(&control, frame, &shape);
}

static bool count_record(strata_frame *frame, void *count) {
    (void)frame;
    ++*(int *)count;
    return true;
}

static int records_of(const strata_task *task) {
    int count = 0;
    strata_frame_walk(&control, task, count_record, &count);
    return count;
}

/* ---- Generators ---- */

/* Yields the depths of a full binary tree's nodes, in order, each by way of a box. */
static void yield_depths(int *yielded, int depth) {
    if (depth > 4) {
        return;
    }
    void *box = NULL;
    strata_gc_frame roots;
    push_roots(&roots, &box, 1);
    new_box(&box, depth);
    strata_frame *frame = call();
    yield_depths(yielded, depth + 1);
    *yielded = depth;
    assert_true(strata_task_suspend(&control));
    assert_box(box, depth);
    yield_depths(yielded, depth + 1);
    leave(frame);
    pop_roots(&roots);
}

static void generator(void *yielded) {
    yield_depths(yielded, 1);
}

static void interleave_generators(void) {
    static const int depths[] = {4, 3, 4, 2, 4, 3, 4, 1, 4, 3, 4, 2, 4, 3, 4};
    void *slots[2] = {NULL};
    strata_gc_frame roots;
    push_roots(&roots, slots, 2);
    strata_frame *frame = call();
    int yielded[2] = {0};
    strata_task *tasks[2];
    for (int i = 0; i < 2; i++) {
        tasks[i] = strata_task_new(&control, &slots[i], generator, &yielded[i], NULL);
    }
    for (int step = 0; step < 30; step++) {
        assert_true(strata_task_resume(&control, tasks[step % 2]));
        assert_int_equal(yielded[step % 2], depths[step / 2]);
        assert_int_equal(records_of(tasks[step % 2]), depths[step / 2]);
        assert_live_objects(2 + (size_t)yielded[0] + (size_t)yielded[1]);
    }
    for (int i = 0; i < 2; i++) {
        assert_true(strata_task_resume(&control, tasks[i]));
        assert_int_equal(strata_task_get_state(tasks[i]), STRATA_TASK_FINISHED);
        assert_int_equal(records_of(tasks[i]), 0);
        assert_false(strata_task_resume(&control, tasks[i]));
        assert_true(strata_task_destroy(&control, tasks[i]));
    }
    assert_false(strata_task_suspend(&control));
    leave(frame);
    pop_roots(&roots);
}

static void each_task_has_its_own_records_roots_and_display(void **state) {
    (void)state;
    run_everywhere(options, interleave_generators);
}

/* ---- Tasks that resume tasks ---- */

enum { CHAIN = 3 };
static strata_task *chain[CHAIN];
static void *chain_slots[CHAIN];

static void look_from_the_innermost(void) {
    assert_live_objects(2 * (size_t)CHAIN);
    assert_int_equal(records_of(NULL), 0);
    for (int i = 0; i < CHAIN; i++) {
        assert_int_equal(strata_task_get_state(chain[i]), STRATA_TASK_RUNNING);
        assert_false(strata_task_resume(&control, chain[i]));
        assert_false(strata_task_destroy(&control, chain[i]));
        assert_ptr_equal(strata_task_resumer(chain[i]), i == 0 ? NULL : chain[i - 1]);
        assert_int_equal(records_of(chain[i]), i + 1);
    }
}

static void link_of_chain(void *argument) {
    int index = (int)((strata_task **)argument - chain);
    void *box = NULL;
    strata_gc_frame roots;
    push_roots(&roots, &box, 1);
    clear_root(&chain_slots[index]);
    new_box(&box, index);
    for (int i = 0; i <= index; i++) {
        call();
    }
    if (index + 1 < CHAIN) {
        assert_true(strata_task_resume(&control, chain[index + 1]));
    } else {
        look_from_the_innermost();
    }
    assert_live_objects(2 * (size_t)(index + 1));
    assert_box(box, index);
    assert_ptr_equal(control.task, chain[index]);
    strata_task_suspend(&control);
    abort();
}

static void resume_a_chain(void) {
    memset(chain_slots, 0, sizeof chain_slots);
    strata_gc_root root;
    if (mutator != NULL) {
        strata_gc_add_root(mutator, &root, chain_slots, NULL, CHAIN);
    }
    for (int i = 0; i < CHAIN; i++) {
        chain[i] = strata_task_new(&control, &chain_slots[i], link_of_chain, &chain[i], NULL);
    }
    assert_true(strata_task_resume(&control, chain[0]));
    assert_live_objects(0);
    if (mutator != NULL) {
        strata_gc_remove_root(mutator, &root);
        return;
    }
    for (int i = 0; i < CHAIN; i++) {
        assert_true(strata_task_destroy(&control, chain[i]));
    }
}

static void running_tasks_need_no_other_reference(void **state) {
    (void)state;
    run_everywhere(options, resume_a_chain);
}

/* ---- The access link ---- */

static void hold_itself(void *slot) {
    void *self = *(void **)slot;
    strata_gc_frame roots;
    push_roots(&roots, &self, 1);
    strata_task_suspend(&control);
    pop_roots(&roots);
}

static void outlive_the_spawner(void) {
    static const strata_frame_shape lasting = {
        .name = "spawner", .home = STRATA_FRAME_LASTING, .size = sizeof(strata_frame)};
    strata_gc_type type;
    assert_true(strata_frame_define(&control, &lasting, &type));
    for (int resumes = 0; resumes <= 2; resumes++) {
        void *slots[2] = {NULL};
        strata_gc_frame roots;
        push_roots(&roots, slots, 2);
        strata_frame *spawner = strata_frame_new(&control, &slots[0], &lasting, type, NULL);
        strata_task *task = strata_task_new(&control, &slots[1], hold_itself, &slots[1], spawner);
        clear_root(&slots[0]);
        for (int i = 0; i < resumes; i++) {
            assert_true(strata_task_resume(&control, task));
        }
        assert_live_objects(resumes == 2 ? 1 : 2);
        pop_roots(&roots);
        assert_live_objects(0);
    }
}

static void a_task_keeps_its_record_until_it_ends(void **state) {
    (void)state;
    run_on_collectors(options, outlive_the_spawner);
}

/* ---- The machine ---- */

/* Keeps more values alive across each switch than there are registers to save them in. */
static double churn(uint64_t seed, strata_task *other) {
    uint64_t a = seed, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10;
    double p = (double)seed, q = 2, r = 3, s = 4, t = 5, u = 6, v = 7, w = 8;
    for (int round = 0; round < 10; round++) {
        if (other != NULL) {
            strata_task_resume(&control, other);
        } else {
            strata_task_suspend(&control);
        }
        a += j, b ^= a, c += b, d ^= c, e += d, f ^= e, g += f, h ^= g, i += h, j ^= i;
        p += w, q -= p, r += q, s -= r, t += s, u -= t, v += u, w -= v;
    }
    return (double)(a + b + c + d + e + f + g + h + i + j) + p + q + r + s + t + u + v + w;
}

static void churn_in_task(void *text) {
    assert_int_equal((uintptr_t)__builtin_frame_address(0) % 16, 0);
    sprintf(text, "%.1f", churn(77, NULL));
}

static void churn_on_both_sides(void) {
    char expected[40], text[40];
    sprintf(expected, "%.1f", churn(77, NULL));
    double alone = churn(5, NULL);
    strata_task *task = strata_task_new(&control, NULL, churn_in_task, text, NULL);
    assert_true(churn(5, task) == alone);
    assert_true(strata_task_resume(&control, task));
    assert_string_equal(text, expected);
    strata_task_destroy(&control, task);
}

static void a_switch_keeps_the_registers(void **state) {
    (void)state;
    run_explicit(options, churn_on_both_sides);
}

static void fill_stack(void *argument) {
    (void)argument;
    char *end = strata_task_stack_end(control.task);
    char *near_top = (char *)__builtin_frame_address(0) - 512;
    for (volatile char *byte = end; byte < near_top; byte++) {
        *byte = 1;
    }
}

/* Under AddressSanitizer, a stack that was left mid-call must not spoil the next one there. */
static void a_control_may_end_with_tasks_suspended(void **state) {
    (void)state;
    for (int round = 0; round < 2; round++) {
        int yielded = 0;
        start_control(options);
        strata_task *task =
            strata_task_new(&control, NULL, round == 0 ? generator : fill_stack, &yielded, NULL);
        assert_true(strata_task_resume(&control, task));
        end_control();
        counted_release(task);
    }
}

static void end_everything_and_exit(void *argument) {
    (void)argument;
    end_control();
    exit(42);
}

static void exit_in_a_child(void) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        void *slot = NULL;
        strata_gc_frame roots;
        push_roots(&roots, &slot, 1);
        strata_task_resume(&control,
                           strata_task_new(&control, &slot, end_everything_and_exit, NULL, NULL));
        abort();
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 42);
}

static void a_program_may_end_inside_a_task(void **state) {
    (void)state;
    run_collected(options, false, exit_in_a_child);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_has_its_own_records_roots_and_display),
        cmocka_unit_test(running_tasks_need_no_other_reference),
        cmocka_unit_test(a_task_keeps_its_record_until_it_ends),
        cmocka_unit_test(a_switch_keeps_the_registers),
        cmocka_unit_test(a_control_may_end_with_tasks_suspended),
        cmocka_unit_test(a_program_may_end_inside_a_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
