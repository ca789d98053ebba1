/* The control stack: its limit, roots, tail calls, the walk and dope vectors. */
#include "tests/lib/frame/fixture.h"

#include <string.h>

typedef struct {
    void *box;
    strata_frame frame;
} small_record;

typedef struct {
    int64_t filler[9];
    void *box;
    void *other;
    strata_frame frame;
} large_record;

static const strata_gc_layout small_layout = {.size = sizeof(small_record),
                                              .slots = STRATA_GC_SLOT(small_record, box)};
static const strata_gc_layout large_layout = {.size = sizeof(large_record),
                                              .slots = STRATA_GC_SLOT(large_record, box) |
                                                       STRATA_GC_SLOT(large_record, other)};

static const strata_frame_shape small_shape = {.name = "small",
                                               .size = sizeof(small_record),
                                               .header_offset = offsetof(small_record, frame),
                                               .layout = &small_layout};
static const strata_frame_shape large_shape = {.name = "large",
                                               .size = sizeof(large_record),
                                               .header_offset = offsetof(large_record, frame),
                                               .layout = &large_layout};
static const strata_frame_shape bare_shape = {.name = "bare", .size = sizeof(strata_frame)};

static const strata_control_options with_stack = {.stack_bytes = 1000};

static void *reserve(strata_gc_frame *roots, const strata_frame_shape *shape) {
    void *record = strata_frame_reserve(&control, shape->size);
    assert_non_null(record);
    memset(record, 0, shape->size);
    strata_frame_push_roots(&control, roots, record, shape);
    return record;
}

static void *call(strata_gc_frame *roots, const strata_frame_shape *shape, uintptr_t site) {
    void *record = reserve(roots, shape);
    strata_frame_call(&control, strata_frame_of(record, shape), NULL, site);
    strata_frame_enter(&control, strata_frame_of(record, shape), shape);
    return record;
}

static void leave(strata_gc_frame *roots) {
    strata_frame_pop_roots(&control, roots);
    strata_frame_leave(&control, control.top_sp, control.top_sp->shape);
}

static void fill_the_stack(void) {
    char *bottom = control.top;
    strata_gc_frame roots;
    call(&roots, &bare_shape, 0);
    assert_null(strata_frame_reserve(&control, SIZE_MAX - 7));
    assert_null(strata_frame_reserve(&control, 1008 - bare_shape.size));
    assert_non_null(strata_frame_reserve(&control, 1000 - bare_shape.size));
    assert_null(strata_frame_reserve(&control, 8));
    leave(&roots);
    assert_ptr_equal(control.top, bottom);
}

static void return_releases_the_data_above_a_record(void **state) {
    (void)state;
    run_everywhere(with_stack, fill_the_stack);
}

static void hold_boxes(void) {
    strata_gc_frame outer_roots, inner_roots;
    small_record *outer = call(&outer_roots, &small_shape, 0);
    new_box(&outer->box, 1);
    large_record *inner = call(&inner_roots, &large_shape, 0);
    new_box(&inner->box, 2);
    new_box(&inner->other, 3);
    assert_live_objects(3);
    assert_box(inner->box, 2);
    assert_box(inner->other, 3);
    leave(&inner_roots);
    assert_live_objects(1);
    assert_box(outer->box, 1);
    leave(&outer_roots);
    assert_live_objects(0);
}

static void records_are_roots_until_they_end(void **state) {
    (void)state;
    run_on_collectors(with_stack, hold_boxes);
}

/* The large record overlaps the place that it slides to. */
static void bounce_between_two_sizes(void) {
    strata_gc_frame outer_roots, roots, callee_roots;
    strata_frame *outer = call(&outer_roots, &bare_shape, 0);
    small_record *small = call(&roots, &small_shape, 77);
    void *place = small;
    new_box(&small->box, 42);
    for (int i = 0; i < 100; i++) {
        large_record *large = reserve(&callee_roots, &large_shape);
        new_box(&large->other, i);
        set_root(&large->box, small->box);
        large = strata_frame_tail_call(&control, &roots, large, &large_shape, outer);
        assert_ptr_equal(control.top, large + 1);
        assert_box(large->other, i);

        small = reserve(&callee_roots, &small_shape);
        set_root(&small->box, large->box);
        small = strata_frame_tail_call(&control, &roots, small, &small_shape, NULL);
        assert_ptr_equal(small, place);
    }
    assert_live_objects(1);
    assert_box(small->box, 42);

    strata_frame *bare = reserve(&callee_roots, &bare_shape);
    bare = strata_frame_tail_call(&control, &roots, bare, &bare_shape, outer);
    assert_live_objects(0);
    assert_ptr_equal(control.top_sp, bare);
    assert_ptr_equal(bare->control, outer);
    assert_ptr_equal(bare->access, outer);
    assert_int_equal(bare->site, 77);
    leave(&roots);
    leave(&outer_roots);
}

static void a_tail_call_reuses_the_record(void **state) {
    (void)state;
    run_everywhere(with_stack, bounce_between_two_sizes);
}

static bool note_site_unless_two(strata_frame *frame, void *digits) {
    *(uintptr_t *)digits = *(uintptr_t *)digits * 10 + frame->site;
    return frame->site != 2;
}

static void walk_the_stack(void) {
    strata_gc_frame roots[3];
    uintptr_t digits = 0;
    call(&roots[0], &small_shape, 1);
    assert_true(strata_frame_walk(&control, NULL, note_site_unless_two, &digits));
    call(&roots[1], &large_shape, 2);
    call(&roots[2], &bare_shape, 3);
    assert_false(strata_frame_walk(&control, NULL, note_site_unless_two, &digits));
    assert_int_equal(digits, 132);
}

static void the_walk_goes_newest_first_and_can_stop(void **state) {
    (void)state;
    run_explicit(with_stack, walk_the_stack);
}

static void dope_vectors_index_as_c_does(void **state) {
    (void)state;
    double array[3][4];
    const strata_bounds bounds[] = {{-1, 1}, {5, 8}};
    size_t size = sizeof(double);
    assert_true(strata_dope_size(bounds, 2, &size));
    assert_int_equal(size, sizeof array);
    for (int64_t row = -2; row <= 2; row++) {
        for (int64_t column = 4; column <= 9; column++) {
            bool is_inside = row >= -1 && row <= 1 && column >= 5 && column <= 8;
            const int64_t indexes[] = {row, column};
            assert_ptr_equal(strata_dope_element(array, bounds, 2, sizeof(double), indexes),
                             is_inside ? &array[row + 1][column - 5] : NULL);
        }
    }
}

static void dope_sizes_are_checked(void **state) {
    (void)state;
    size_t size = 8;
    assert_false(strata_dope_size(&(strata_bounds){2, 0}, 1, &size));
    assert_false(strata_dope_size(&(strata_bounds){INT64_MIN, INT64_MAX}, 1, &size));
    assert_false(strata_dope_size(&(strata_bounds){INT64_MAX, INT64_MIN}, 1, &size));
    assert_false(strata_dope_size((strata_bounds[]){{1, 1L << 31}, {1, 1L << 30}}, 2, &size));
    assert_true(strata_dope_size(&(strata_bounds){INT64_MAX, INT64_MAX}, 1, &size));
    assert_int_equal(size, 8);
    assert_true(strata_dope_size(&(strata_bounds){1, 0}, 1, &size));
    assert_int_equal(size, 0);
}

static void impossible_options_are_refused(void **state) {
    (void)state;
    const strata_control_options refused[] = {
        {.stack_bytes = SIZE_MAX},       {.stack_bytes = (size_t)1 << 56},
        {.display_depth = SIZE_MAX},     {.task_machine_bytes = SIZE_MAX},
        {.task_stack_bytes = SIZE_MAX},  {.allocate = malloc},
        {.shallow_names = SIZE_MAX / 2},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(strata_control_start(&control, &refused[i]));
        strata_control_end(&control);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(return_releases_the_data_above_a_record),
        cmocka_unit_test(records_are_roots_until_they_end),
        cmocka_unit_test(a_tail_call_reuses_the_record),
        cmocka_unit_test(the_walk_goes_newest_first_and_can_stop),
        cmocka_unit_test(dope_vectors_index_as_c_does),
        cmocka_unit_test(dope_sizes_are_checked),
        cmocka_unit_test(impossible_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
