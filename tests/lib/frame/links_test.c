/* Access links and the display, on the textbook's programs. */
#include "tests/lib/frame/fixture.h"

static bool uses_display;
static strata_frame_home home;

static strata_frame *reach(strata_frame *from, size_t depth) {
    return uses_display ? control.display[depth]
                        : strata_frame_hop(from, from->shape->depth - depth);
}

/* ---- sort ---- */

static strata_frame *call_at(strata_frame *frame, const strata_frame_shape *shape) {
    strata_frame *access = shape->depth == 1 ? NULL : reach(control.top_sp, shape->depth - 1);
    strata_frame_call(&control, frame, access, 0);
    strata_frame_enter(&control, frame, shape);
    strata_display_enter(&control, frame, shape->depth);
    return frame;
}

static void return_from(strata_frame *frame) {
    strata_display_leave(&control, frame, frame->shape->depth);
    strata_frame_leave(&control, frame, frame->shape);
}

static void sort(void) {
    static const strata_frame_shape shapes[] = {
        {.name = "sort", .home = STRATA_FRAME_ELSEWHERE, .depth = 1},
        {.name = "quicksort", .home = STRATA_FRAME_ELSEWHERE, .depth = 2},
        {.name = "partition", .home = STRATA_FRAME_ELSEWHERE, .depth = 3},
        {.name = "exchange", .home = STRATA_FRAME_ELSEWHERE, .depth = 2},
    };
    static strata_frame frames[5];
    strata_frame *program = call_at(&frames[0], &shapes[0]);
    strata_frame *quicksort_1_9 = call_at(&frames[1], &shapes[1]);
    strata_frame *quicksort_1_3 = call_at(&frames[2], &shapes[1]);
    strata_frame *partition = call_at(&frames[3], &shapes[2]);
    strata_frame *exchange = call_at(&frames[4], &shapes[3]);

    assert_ptr_equal(quicksort_1_9->access, program);
    assert_ptr_equal(quicksort_1_3->access, program);
    assert_ptr_equal(partition->access, quicksort_1_3);
    assert_ptr_equal(exchange->access, program);
    assert_ptr_equal(exchange->control, partition);
    assert_ptr_equal(control.display[2], exchange);

    return_from(exchange);
    assert_ptr_equal(control.display[2], quicksort_1_3);
    return_from(partition);
    return_from(quicksort_1_3);
    assert_ptr_equal(control.display[2], quicksort_1_9);
    return_from(quicksort_1_9);
    return_from(program);
    assert_null(control.top_sp);
}

static void sort_links_each_record_to_its_declarer(void **state) {
    (void)state;
    for (int way = 0; way < 2; way++) {
        uses_display = way;
        run_explicit((strata_control_options){.display_depth = 3}, sort);
    }
}

/* ---- Man or boy ---- */

typedef int64_t function(strata_frame *access);

typedef struct {
    int64_t k;
    strata_routine x[5];
    strata_frame frame;
} a_record;

static strata_frame_shape a_shape = {
    .name = "a", .depth = 1, .size = sizeof(a_record), .header_offset = offsetof(a_record, frame)};
static strata_frame_shape b_shape = {.name = "b", .depth = 2, .size = sizeof(strata_frame)};
static strata_gc_type a_type, b_type;

/* What the calling sequence keeps on the machine's stack. */
typedef struct {
    void *slot;
    strata_gc_frame roots;
    strata_frame *frame;
} activation;

static void *begin(activation *call, const strata_frame_shape *shape, strata_gc_type type,
                   strata_frame *access) {
    call->slot = NULL;
    push_roots(&call->roots, &call->slot, 1);
    void *record = home == STRATA_FRAME_STACK
                       ? strata_frame_reserve(&control, shape->size)
                       : strata_frame_new(&control, &call->slot, shape, type, access);
    assert_non_null(record);
    call->frame = strata_frame_of(record, shape);
    strata_frame_call(&control, call->frame, access, 0);
    strata_frame_enter(&control, call->frame, shape);
    strata_display_enter(&control, call->frame, shape->depth);
    return record;
}

static int64_t end(activation *call, int64_t result) {
    return_from(call->frame);
    pop_roots(&call->roots);
    return result;
}

static int64_t call_parameter(strata_routine routine) {
    strata_frame *saved[1];
    strata_display_adopt(&control, routine.access, 1, 1, saved);
    int64_t result = ((function *)routine.code)(routine.access);
    strata_display_restore(&control, 1, 1, saved);
    return result;
}

static function b;

static int64_t a(int64_t k, const strata_routine x[5]) {
    activation call;
    a_record *self = begin(&call, &a_shape, a_type, NULL);
    self->k = k;
    for (int i = 0; i < 5; i++) {
        self->x[i] = x[i];
    }
    if (k > 0) {
        return end(&call, b(&self->frame));
    }
    int64_t first = call_parameter(self->x[3]);
    return end(&call, first + call_parameter(self->x[4]));
}

static int64_t b(strata_frame *access) {
    activation call;
    begin(&call, &b_shape, b_type, access);
    a_record *outer = strata_frame_record(reach(call.frame, 1));
    strata_routine x[5] = {
        {(void (*)(void))b, &outer->frame}, outer->x[0], outer->x[1], outer->x[2], outer->x[3]};
    return end(&call, a(--outer->k, x));
}

static int64_t one(strata_frame *access) {
    (void)access;
    return 1;
}

static int64_t minus_one(strata_frame *access) {
    return -one(access);
}

static int64_t zero(strata_frame *access) {
    return one(access) - 1;
}

static int64_t man_or_boy(int64_t k) {
    function *const codes[5] = {one, minus_one, minus_one, one, zero};
    strata_routine x[5];
    for (int i = 0; i < 5; i++) {
        x[i] = (strata_routine){(void (*)(void))codes[i], NULL};
    }
    a_shape.home = b_shape.home = home;
    assert_true(strata_frame_define(&control, &a_shape, &a_type));
    assert_true(strata_frame_define(&control, &b_shape, &b_type));
    return a(k, x);
}

static void small_cases(void) {
    static const int64_t answers[] = {1, 0, -2, 0, 1, 0, 1, -1, -10, -30, -67, -138, -291};
    int64_t last = mutator != NULL && heap_options.stress ? 7 : 12;
    char *top = control.top;
    for (int64_t k = 0; k <= last; k++) {
        assert_int_equal(man_or_boy(k), answers[k]);
    }
    assert_ptr_equal(control.top, top);
    assert_null(control.display[1]);
    assert_live_objects(0);
}

static void man_or_boy_is_right_in_every_way(void **state) {
    (void)state;
    for (int way = 0; way < 4; way++) {
        uses_display = way & 1;
        home = way & 2 ? STRATA_FRAME_HEAP : STRATA_FRAME_STACK;
        run_everywhere((strata_control_options){.stack_bytes = 1 << 20, .display_depth = 2},
                       small_cases);
    }
}

static void solve_for_20(void *answer) {
    *(int64_t *)answer = man_or_boy(20);
}

static void large_case(void) {
    int64_t answer = 0;
    strata_task *task = strata_task_new(&control, NULL, solve_for_20, &answer, NULL);
    assert_true(strata_task_resume(&control, task));
    assert_int_equal(answer, -175416);
    assert_true(strata_task_destroy(&control, task));
}

static void man_or_boy_runs_a_million_deep_in_a_task(void **state) {
    (void)state;
    uses_display = true;
    home = STRATA_FRAME_STACK;
    strata_control_options options = {
        .display_depth = 2, .task_machine_bytes = 1 << 30, .task_stack_bytes = 1 << 28};
    run_explicit(options, large_case);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sort_links_each_record_to_its_declarer),
        cmocka_unit_test(man_or_boy_is_right_in_every_way),
        cmocka_unit_test(man_or_boy_runs_a_million_deep_in_a_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
