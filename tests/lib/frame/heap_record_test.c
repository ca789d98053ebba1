/* Records on the heap, and closures. */
#include "tests/lib/frame/fixture.h"

typedef struct {
    int64_t count;
    strata_frame frame;
    void *box;
} counter;

static const strata_gc_layout counter_layout = {.size = sizeof(counter),
                                                .slots = STRATA_GC_SLOT(counter, box)};

static int64_t reclaimed_counts;

static void add_to_reclaimed(void *record) {
    reclaimed_counts += ((counter *)record)->count;
}

static strata_frame_shape shape = {.name = "counter",
                                   .home = STRATA_FRAME_LASTING,
                                   .size = sizeof(counter),
                                   .header_offset = offsetof(counter, frame),
                                   .layout = &counter_layout};
static strata_gc_type type;

static counter *new_counter(void **slot, counter *parent) {
    strata_frame *access = parent == NULL ? NULL : &parent->frame;
    counter *record = strata_frame_new(&control, slot, &shape, type, access);
    assert_non_null(record);
    assert_ptr_equal(record->frame.shape, &shape);
    record->frame.access = access;
    record->count = 0;
    return record;
}

static int64_t next(strata_frame *access) {
    return ++((counter *)strata_frame_record(access))->count;
}

static int64_t call_closure(const strata_routine *closure) {
    return ((int64_t(*)(strata_frame *))closure->code)(closure->access);
}

static void count_through_closures(void) {
    enum { FIRST, TWIN, SECOND, RECORD, SLOTS };
    void *slots[SLOTS] = {NULL};
    strata_gc_frame roots;
    push_roots(&roots, slots, SLOTS);
    assert_true(strata_frame_define(&control, &shape, &type));
    counter *record = new_counter(&slots[RECORD], NULL);
    strata_closure_new(&control, &slots[FIRST], (void (*)(void))next, &record->frame);
    strata_closure_new(&control, &slots[TWIN], (void (*)(void))next, &record->frame);
    record = new_counter(&slots[RECORD], NULL);
    strata_closure_new(&control, &slots[SECOND], (void (*)(void))next, &record->frame);
    clear_root(&slots[RECORD]);
    assert_live_objects(5);

    assert_int_equal(call_closure(object_of(slots[FIRST])), 1);
    assert_int_equal(call_closure(object_of(slots[TWIN])), 2);
    assert_int_equal(call_closure(object_of(slots[SECOND])), 1);
    clear_root(&slots[FIRST]);
    assert_live_objects(4);
    clear_root(&slots[TWIN]);
    assert_live_objects(2);
    pop_roots(&roots);
    assert_live_objects(0);
}

static void closures_share_only_the_record_of_their_own_call(void **state) {
    (void)state;
    run_on_collectors((strata_control_options){0}, count_through_closures);
}

static void count_explicitly(void) {
    assert_true(strata_frame_define(&control, &shape, &type));
    void *slot = NULL;
    counter *record = new_counter(&slot, NULL);
    assert_null(slot);
    strata_frame_call(&control, &record->frame, NULL, 0);
    strata_frame_enter(&control, &record->frame, &shape);
    strata_routine *closure =
        strata_closure_new(&control, NULL, (void (*)(void))next, &record->frame);
    strata_frame_leave(&control, &record->frame, &shape);
    assert_int_equal(explicit_blocks, 2);
    assert_int_equal(call_closure(closure), 1);
    counted_release(closure);
    strata_frame_free(&control, record);
}

static void a_lasting_record_outlives_its_call_with_no_collector(void **state) {
    (void)state;
    run_explicit((strata_control_options){0}, count_explicitly);
}

/* The parent's box is a closure over the child, so the three form a cycle. */
static void nest_records(void) {
    void *slots[3] = {NULL};
    strata_gc_frame roots;
    push_roots(&roots, slots, 3);
    assert_true(strata_frame_define(&control, &shape, &type));
    counter *parent = new_counter(&slots[0], NULL);
    counter *child = new_counter(&slots[1], parent);
    parent->count = 10;
    child->count = 5;
    strata_closure_new(&control, &slots[2], NULL, &child->frame);
    strata_gc_store(mutator, strata_frame_object(parent), &parent->box, slots[2]);
    new_box(&slots[2], 7);
    strata_gc_store(mutator, strata_frame_object(child), &child->box, slots[2]);
    assert_ptr_equal(strata_frame_reference(&control, &child->frame), slots[1]);
    clear_root(&slots[0]);
    clear_root(&slots[2]);

    reclaimed_counts = 0;
    assert_live_objects(4);
    assert_box(child->box, 7);
    assert_int_equal(next(child->frame.access), 11);
    assert_int_equal(reclaimed_counts, 0);
    pop_roots(&roots);
    assert_live_objects(0);
    assert_int_equal(reclaimed_counts, shape.reclaim == NULL ? 0 : 16);
}

static void a_record_keeps_its_parent_and_its_slots(void **state) {
    (void)state;
    run_on_collectors((strata_control_options){0}, nest_records);
    shape.reclaim = add_to_reclaimed;
    run_on_collectors((strata_control_options){0}, nest_records);
    shape.reclaim = NULL;
}

static void do_nothing(void *argument) {
    (void)argument;
}

static void a_full_heap_gives_null(void **state) {
    (void)state;
    heap_options = (strata_gc_options){.limit = 1 << 20};
    start_heap();
    start_control((strata_control_options){0});
    assert_true(strata_frame_define(&control, &shape, &type));
    void *slots[2] = {NULL};
    strata_gc_frame roots;
    push_roots(&roots, slots, 2);
    strata_frame *newest = NULL;
    size_t records = 0;
    for (counter *record; (record = strata_frame_new(&control, &slots[0], &shape, type, newest));) {
        newest = &record->frame;
        strata_gc_set(mutator, &slots[1], slots[0]);
        assert_in_range(++records, 1, heap_options.limit / sizeof(counter));
    }
    assert_true(records > 1000);
    clear_root(&slots[0]);
    clear_root(&slots[1]);
    assert_non_null(strata_task_new(&control, &slots[0], do_nothing, NULL, NULL));
    pop_roots(&roots);
    end_control();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closures_share_only_the_record_of_their_own_call),
        cmocka_unit_test(a_lasting_record_outlives_its_call_with_no_collector),
        cmocka_unit_test(a_record_keeps_its_parent_and_its_slots),
        cmocka_unit_test(a_full_heap_gives_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
