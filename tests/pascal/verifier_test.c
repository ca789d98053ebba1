/* The verifier accepts a sound routine, and names each invariant that is then broken in it. */
#include "pascal/ir/build.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/*   first := new;  check_not_nil(first);  second := new;  check_not_nil(second)   */
typedef struct sample {
    arena memory;
    ir_program *program;
    ir_routine routine;
    ir_step steps[4];
    ir_type *pointer, *integer;
    ir_slot *first, *second;
} sample;

static ir_step serving(sample *s, ir_service service, ir_value *argument, ir_slot *result) {
    return (ir_step){.kind = IR_SERVE,
                     .service = service,
                     .arguments = IR_VALUES(s->program, argument),
                     .result = result,
                     .may_collect = has_effect(service, COLLECTS)};
}

static int make_sample(void **state) {
    sample *s = *state = calloc(1, sizeof(sample));
    ir_program *p = s->program = ir_new_program(&s->memory);
    s->pointer = ir_new_type(p, IR_TYPE_POINTER, NULL, (strata_extent){8, 8});
    s->integer = ir_new_type(p, IR_TYPE_INTEGER, NULL, (strata_extent){8, 8});
    s->routine = (ir_routine){.name = "sample", .steps = s->steps, .may_collect = true};
    s->first = ir_add_slot(&s->routine.slots, ir_new_slot(p, IR_TEMPORARY, "First", s->pointer));
    s->second = ir_add_slot(&s->routine.slots, ir_new_slot(p, IR_TEMPORARY, "Second", s->pointer));
    ir_value *nil = ir_integer(p, s->pointer, 0);
    s->steps[0] = serving(s, SERVICE_new, nil, s->first);
    s->steps[1] = serving(s, SERVICE_check_not_nil, ir_slot_place(p, s->first), NULL);
    s->steps[2] = serving(s, SERVICE_new, nil, s->second);
    s->steps[3] = serving(s, SERVICE_check_not_nil, ir_slot_place(p, s->second), NULL);
    for (int i = 0; i < 3; i++) {
        s->steps[i].next = &s->steps[i + 1];
    }
    p->source_path = "sample.pas";
    ir_add_routine(p, &s->routine);
    return 0;
}

static int release_sample(void **state) {
    arena_release(&((sample *)*state)->memory);
    free(*state);
    return 0;
}

/* With an empty `complaint`, there must be none. */
static void expect(const sample *s, const char *complaint) {
    char said[1024] = "";
    FILE *messages = fmemopen(said, sizeof said - 1, "w");
    bool is_sound = ir_verify(s->program, messages);
    fclose(messages);
    assert_int_equal(is_sound, *complaint == '\0');
    if (strstr(said, complaint) == NULL) {
        fail_msg("'%s' is not in: %s", complaint, said);
    }
}

static void a_sound_routine_passes(void **state) {
    expect(*state, "");
}

static void a_pointer_may_not_outlast_a_collection(void **state) {
    sample *s = *state;
    s->steps[3].arguments = s->steps[1].arguments;
    expect(s, "First is no root");
    s->pointer->is_fixed = true;
    expect(s, "");
}

static void a_later_collection_counts_in_a_loop(void **state) {
    sample *s = *state;
    s->steps[0].next = &(ir_step){.kind = IR_LOOP, .body = &s->steps[1]};
    expect(s, "First is no root");
}

static void a_collection_does_not_count_in_the_other_branch(void **state) {
    sample *s = *state;
    ir_value *condition = ir_integer(s->program, s->integer, 1);
    s->steps[1].next = NULL;
    s->steps[0].next = &(ir_step){
        .kind = IR_IF, .value = condition, .body = &s->steps[2], .otherwise = &s->steps[1]};
    expect(s, "");
}

static void a_routine_must_say_that_it_collects(void **state) {
    sample *s = *state;
    s->routine.may_collect = false;
    expect(s, "planned as one that does not");
}

static void a_temporary_is_defined_before_its_use(void **state) {
    sample *s = *state;
    s->steps[1].arguments = s->steps[3].arguments;
    expect(s, "Second is used outside the scope");
}

static void a_service_gets_what_the_table_lists(void **state) {
    sample *s = *state;
    s->steps[1].arguments.items[0] = ir_integer(s->program, s->integer, 1);
    expect(s, "check_not_nil is given a value of the wrong class");
    s->steps[1].arguments.count = 0;
    expect(s, "check_not_nil is given 0 arguments");
    s->steps[1].site = NO_SITE;
    expect(s, "lacks its site");
}

static void a_value_has_no_effect(void **state) {
    sample *s = *state;
    s->steps[1].arguments.items[0] =
        ir_function(s->program, s->pointer, SERVICE_collect, (ir_values){0});
    expect(s, "collect is part of a value, but is not pure");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_sample, release_sample)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sound_routine_passes),
        TEST(a_pointer_may_not_outlast_a_collection),
        TEST(a_later_collection_counts_in_a_loop),
        TEST(a_collection_does_not_count_in_the_other_branch),
        TEST(a_routine_must_say_that_it_collects),
        TEST(a_temporary_is_defined_before_its_use),
        TEST(a_service_gets_what_the_table_lists),
        TEST(a_value_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
