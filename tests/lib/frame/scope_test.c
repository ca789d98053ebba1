/* Dynamic scope and thunks, under deep and shallow access. */
#include "tests/lib/frame/fixture.h"

enum { X, Y, NAMES = 6 };

typedef struct {
    int value;
    strata_binding binding;
    strata_scope scope;
} variable;

static void declare(variable *declared, size_t name, int value) {
    declared->value = value;
    declared->binding = (strata_binding){.name = name, .address = &declared->value};
    strata_scope_enter(&control, &declared->scope, &declared->binding, 1);
}

static int show(void) {
    return *(int *)strata_scope_find(&control, X, NULL)->address;
}

/* With half the names in the table, the rest are searched for. */
static void run_with_each_access(void (*test)(void)) {
    for (size_t names = 0; names <= NAMES; names += NAMES / 2) {
        run_explicit((strata_control_options){.shallow_names = names}, test);
    }
}

static void scope_program(void) {
    variable global, inner;
    declare(&global, X, 1);
    declare(&inner, X, 4);
    assert_int_equal(show(), 4);
    strata_scope_leave(&control);
    assert_int_equal(show(), 1);
    strata_scope_leave(&control);
    assert_null(strata_scope_find(&control, X, NULL));
}

static void a_name_means_its_newest_declaration(void **state) {
    (void)state;
    run_with_each_access(scope_program);
}

static void binding_program(void) {
    variable global, in_pass, in_call;
    declare(&global, X, 1);
    declare(&in_pass, X, 2);
    strata_scope *where_passed = control.scope;
    declare(&in_call, X, 3);
    assert_int_equal(show(), 3);
    strata_scope *where_called = strata_scope_switch(&control, where_passed);
    assert_int_equal(show(), 2);
    strata_scope_switch(&control, where_called);
    assert_int_equal(show(), 3);
}

static void shallow_binding_gives_3_and_deep_binding_2(void **state) {
    (void)state;
    run_with_each_access(binding_program);
}

static uint64_t links_to_third_scope(size_t shallow_names) {
    variable x, y[2];
    uint64_t links = 0;
    start_control((strata_control_options){.shallow_names = shallow_names});
    declare(&x, X, 0);
    declare(&y[0], Y, 0);
    declare(&y[1], Y, 0);
    assert_ptr_equal(strata_scope_find(&control, X, &links), &x.binding);
    end_control();
    return links;
}

static void only_deep_access_follows_links(void **state) {
    (void)state;
    assert_int_equal(links_to_third_scope(0), 2);
    assert_int_equal(links_to_third_scope(NAMES), 0);
}

static void *square_of_x(strata_frame *access, void *temporary) {
    *(int *)temporary = show() * show() + (int)access->site;
    return temporary;
}

static void jensen(void) {
    variable callers_x, callees_x;
    strata_frame caller = {.site = 100};
    declare(&callers_x, X, 0);
    strata_thunk term = {(void (*)(void))square_of_x, &caller, control.scope};
    declare(&callees_x, X, -7);
    int sum = 0;
    for (callers_x.value = 1; callers_x.value <= 4; callers_x.value++) {
        int temporary;
        sum += *(int *)strata_thunk_force(&control, &term, &temporary);
    }
    assert_int_equal(sum, 430);
    assert_int_equal(show(), -7);
}

static void a_thunk_is_evaluated_anew_in_the_callers_scope(void **state) {
    (void)state;
    run_with_each_access(jensen);
}

static void declare_and_suspend(void *argument) {
    (void)argument;
    variable own;
    assert_null(strata_scope_find(&control, X, NULL));
    declare(&own, X, 9);
    strata_task_suspend(&control);
    assert_int_equal(show(), 9);
    strata_scope_leave(&control);
}

static void switch_tasks(void) {
    variable global;
    declare(&global, X, 1);
    strata_task *task = strata_task_new(&control, NULL, declare_and_suspend, NULL, NULL);
    while (strata_task_resume(&control, task)) {
        assert_int_equal(show(), 1);
    }
    strata_task_destroy(&control, task);
}

static void each_task_has_its_own_names(void **state) {
    (void)state;
    run_with_each_access(switch_tasks);
}

enum { SCOPES = 300, MOST_BINDINGS = 3 };

/* Grows a tree of scopes. The model of each is a whole copy of what its names mean. */
static void wander(void) {
    static strata_scope scopes[SCOPES];
    static strata_binding bindings[SCOPES][MOST_BINDINGS];
    static struct { strata_binding *of[NAMES]; } models[SCOPES];
    uint64_t seed = 6;
    strata_scope_enter(&control, &scopes[0], NULL, 0);
    for (size_t made = 1; made < SCOPES; made++) {
        size_t parent = random_below(&seed, 3) == 0 ? random_below(&seed, made) : made - 1;
        strata_scope_switch(&control, &scopes[parent]);
        models[made] = models[parent];
        size_t count = random_below(&seed, MOST_BINDINGS + 1);
        for (size_t i = 0; i < count; i++) {
            bindings[made][i].name = random_below(&seed, NAMES);
            models[made].of[bindings[made][i].name] = &bindings[made][i];
        }
        strata_scope_enter(&control, &scopes[made], bindings[made], count);

        size_t visited = random_below(&seed, made + 1);
        strata_scope_switch(&control, &scopes[visited]);
        for (size_t name = 0; name < NAMES; name++) {
            assert_ptr_equal(strata_scope_find(&control, name, NULL), models[visited].of[name]);
        }
    }
}

static void switching_among_branches_agrees_with_a_model(void **state) {
    (void)state;
    run_with_each_access(wander);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_means_its_newest_declaration),
        cmocka_unit_test(shallow_binding_gives_3_and_deep_binding_2),
        cmocka_unit_test(only_deep_access_follows_links),
        cmocka_unit_test(a_thunk_is_evaluated_anew_in_the_callers_scope),
        cmocka_unit_test(each_task_has_its_own_names),
        cmocka_unit_test(switching_among_branches_agrees_with_a_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
