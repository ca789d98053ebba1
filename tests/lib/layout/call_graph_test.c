#include "tests/unit.h"

#include <strata/layout.h>

enum { MOST = 24 };

/* A small graph, beside what brute force says of it. */
typedef struct model {
    size_t count;
    strata_extent records[MOST];
    bool calls[MOST][MOST];
    size_t distance[MOST][MOST]; /* the fewest calls, at least one; 0 if there is no way */
} model;

static strata_call_graph *graph_of(const model *source) {
    strata_call_graph *graph = strata_call_graph_create();
    for (size_t routine = 0; routine < source->count; routine++) {
        assert_true(strata_call_graph_add_routine(graph, source->records[routine]));
    }
    for (size_t from = 0; from < source->count; from++) {
        for (size_t to = 0; to < source->count; to++) {
            assert_true(!source->calls[from][to] || strata_call_graph_add_call(graph, from, to));
        }
    }
    return graph;
}

static void find_distances(model *made) {
    for (size_t via = 0; via < made->count; via++) {
        for (size_t from = 0; from < made->count; from++) {
            for (size_t to = 0; to < made->count && made->distance[from][via] != 0; to++) {
                size_t through = made->distance[from][via] + made->distance[via][to];
                size_t *known = &made->distance[from][to];
                if (made->distance[via][to] != 0 && (*known == 0 || through < *known)) {
                    *known = through;
                }
            }
        }
    }
}

static model random_model(uint64_t *seed, bool allows_cycles, uint64_t alignments) {
    model made = {.count = 1 + random_below(seed, MOST)};
    uint64_t heights[MOST];
    for (size_t routine = 0; routine < made.count; routine++) {
        made.records[routine].size = random_below(seed, 50);
        made.records[routine].alignment = (uint64_t)1 << random_below(seed, alignments);
        heights[routine] = random_below(seed, 8);
    }
    for (uint64_t left = random_below(seed, 3 * made.count); left > 0; left--) {
        size_t from = random_below(seed, made.count);
        size_t to = random_below(seed, made.count);
        made.calls[from][to] = allows_cycles || heights[from] > heights[to];
        made.distance[from][to] = made.calls[from][to];
    }
    find_distances(&made);
    return made;
}

/* Tries every path on which no routine is active more than `depth` times. */
static uint64_t heaviest_path(const model *source, size_t from, uint64_t depth, uint64_t *active) {
    uint64_t heaviest = 0;
    active[from]++;
    for (size_t to = 0; to < source->count; to++) {
        if (source->calls[from][to] && active[to] < depth) {
            uint64_t weight = heaviest_path(source, to, depth, active);
            heaviest = weight > heaviest ? weight : heaviest;
        }
    }
    active[from]--;
    return source->records[from].size + heaviest;
}

static void six_routines_take_105_or_63(void **state) {
    (void)state;
    const model six = {.count = 6,
                       .records = {{22, 1}, {15, 1}, {18, 1}, {17, 1}, {23, 1}, {10, 1}},
                       .calls = {{[1] = 1, [2] = 1}, {[3] = 1, [4] = 1}, {[4] = 1, [5] = 1}}};
    strata_call_graph *graph = graph_of(&six);
    strata_extent area;
    assert_int_equal(strata_call_graph_plan_sequential(graph, &area), STRATA_LAYOUT_DONE);
    assert_int_equal(area.size, 105);
    assert_int_equal(strata_call_graph_offset(graph, 5), 95);
    assert_int_equal(strata_call_graph_plan_layered(graph, 0, &area), STRATA_LAYOUT_DONE);
    assert_int_equal(area.size, 63);
    const uint64_t offsets[] = {41, 23, 23, 0, 0, 0};
    for (size_t routine = 0; routine < 6; routine++) {
        assert_int_equal(strata_call_graph_offset(graph, routine), offsets[routine]);
    }
    strata_call_graph_destroy(graph);
}

static void the_layered_total_is_the_heaviest_path(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 1000; round++) {
        model source = random_model(&seed, false, 1);
        strata_call_graph *graph = graph_of(&source);
        strata_extent area;
        assert_int_equal(strata_call_graph_plan_layered(graph, 0, &area), STRATA_LAYOUT_DONE);
        uint64_t most = 0;
        for (size_t from = 0; from < source.count; from++) {
            uint64_t need = heaviest_path(&source, from, 1, (uint64_t[MOST]){0});
            assert_int_equal(strata_call_graph_need(graph, from), need);
            most = need > most ? need : most;
            size_t next = strata_call_graph_heaviest_callee(graph, from);
            assert_true(next == STRATA_NO_ROUTINE || source.calls[from][next]);
            uint64_t rest = next == STRATA_NO_ROUTINE ? 0 : strata_call_graph_need(graph, next);
            assert_int_equal(source.records[from].size + rest, need);
        }
        assert_int_equal(area.size, most);
        strata_call_graph_destroy(graph);
    }
}

static void routines_on_one_path_never_overlap(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 2; round < 1000; round++) {
        model source = random_model(&seed, round % 2, 5);
        strata_call_graph *graph = graph_of(&source);
        strata_extent area;
        assert_int_equal(strata_call_graph_plan_layered(graph, 1, &area), STRATA_LAYOUT_DONE);
        for (size_t from = 0; from < source.count; from++) {
            uint64_t start = strata_call_graph_offset(graph, from);
            uint64_t end = start + source.records[from].size;
            assert_int_equal(start % source.records[from].alignment, 0);
            assert_true(end <= area.size && source.records[from].alignment <= area.alignment);
            for (size_t to = 0; to < source.count; to++) {
                uint64_t other = strata_call_graph_offset(graph, to);
                bool is_apart = other >= end || other + source.records[to].size <= start;
                assert_true(is_apart || from == to || source.distance[from][to] == 0);
            }
        }
        strata_call_graph_destroy(graph);
    }
}

static void check_cycle(const model *source, strata_call_graph *graph, size_t from) {
    size_t cycle[MOST];
    size_t length = strata_call_graph_cycle(graph, from, cycle);
    assert_int_equal(length, source->distance[from][from]);
    assert_int_equal(strata_call_graph_is_recursive(graph, from), length != 0);
    assert_true(length == 0 || cycle[0] == from);
    for (size_t step = 0; step < length; step++) {
        assert_true(source->calls[cycle[step]][cycle[(step + 1) % length]]);
    }
}

static void groups_and_shortest_cycles_are_found(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 3; round < 1000; round++) {
        model source = random_model(&seed, true, 1);
        strata_call_graph *graph = graph_of(&source);
        strata_extent area;
        strata_layout_status status = strata_call_graph_plan_layered(graph, 0, &area);
        bool has_cycle = false;
        for (size_t from = 0; from < source.count; from++) {
            check_cycle(&source, graph, from);
            has_cycle = has_cycle || source.distance[from][from] != 0;
            size_t group = strata_call_graph_group(graph, from);
            for (size_t to = 0; to < source.count; to++) {
                bool is_mutual = source.distance[from][to] != 0 && source.distance[to][from] != 0;
                size_t other = strata_call_graph_group(graph, to);
                assert_int_equal(group == other, from == to || is_mutual);
                assert_true(!source.calls[from][to] || other <= group);
            }
        }
        assert_int_equal(status, has_cycle ? STRATA_LAYOUT_CYCLE : STRATA_LAYOUT_DONE);
        strata_call_graph_destroy(graph);
    }
}

static void a_depth_covers_every_path_that_keeps_to_it(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 4; round < 1000; round++) {
        model source = random_model(&seed, true, 1);
        source.count = source.count < 5 ? source.count : 5;
        strata_call_graph *graph = graph_of(&source);
        strata_extent area;
        assert_int_equal(strata_call_graph_plan_layered(graph, 2, &area), STRATA_LAYOUT_DONE);
        assert_true(strata_call_graph_need(graph, 0) >=
                    heaviest_path(&source, 0, 2, (uint64_t[MOST]){0}));
        strata_call_graph_destroy(graph);
    }
}

static void a_long_chain_needs_no_stack(void **state) {
    (void)state;
    enum { LENGTH = 300000 };
    static size_t cycle[LENGTH];
    strata_call_graph *graph = strata_call_graph_create();
    for (size_t routine = 0; routine < LENGTH; routine++) {
        assert_true(strata_call_graph_add_routine(graph, (strata_extent){2, 1}));
        assert_true(routine == 0 || strata_call_graph_add_call(graph, routine - 1, routine));
    }
    strata_extent area;
    assert_int_equal(strata_call_graph_plan_layered(graph, 7, &area), STRATA_LAYOUT_DONE);
    assert_int_equal(area.size, 2 * LENGTH);
    assert_true(strata_call_graph_add_call(graph, LENGTH - 1, 0));
    assert_int_equal(strata_call_graph_plan_layered(graph, 7, &area), STRATA_LAYOUT_DONE);
    assert_int_equal(area.size, 7 * 2 * LENGTH);
    assert_int_equal(strata_call_graph_cycle(graph, 5, cycle), LENGTH);
    strata_call_graph_destroy(graph);
}

static void impossible_graphs_are_refused(void **state) {
    (void)state;
    strata_call_graph *graph = strata_call_graph_create();
    strata_extent area;
    assert_int_equal(strata_call_graph_plan_layered(graph, 0, &area), STRATA_LAYOUT_DONE);
    assert_int_equal(area.size, 0);
    assert_false(strata_call_graph_add_routine(graph, (strata_extent){1, 3}));
    assert_false(strata_call_graph_add_call(graph, 0, 0));
    assert_true(strata_call_graph_add_routine(graph, (strata_extent){UINT64_MAX, 1}));
    assert_true(strata_call_graph_add_routine(graph, (strata_extent){1, 1}));
    assert_int_equal(strata_call_graph_plan_sequential(graph, &area), STRATA_LAYOUT_TOO_LARGE);
    assert_int_equal(strata_call_graph_plan_layered(graph, 0, &area), STRATA_LAYOUT_DONE);
    assert_true(strata_call_graph_add_call(graph, 0, 0));
    assert_int_equal(strata_call_graph_plan_layered(graph, 2, &area), STRATA_LAYOUT_TOO_LARGE);
    strata_call_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(six_routines_take_105_or_63),
        cmocka_unit_test(the_layered_total_is_the_heaviest_path),
        cmocka_unit_test(routines_on_one_path_never_overlap),
        cmocka_unit_test(groups_and_shortest_cycles_are_found),
        cmocka_unit_test(a_depth_covers_every_path_that_keeps_to_it),
        cmocka_unit_test(a_long_chain_needs_no_stack),
        cmocka_unit_test(impossible_graphs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
