/* The model's types, its idea of what is alive, and the comparison with the heap. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

strata_gc_type model_types[NODE_KINDS];

static const edge no_edge = {NO_NODE, 0};

static void note_reclaimed(void *object, void *context) {
    (void)context;
    body *dead = object;
    free(dead->outside);
    __atomic_fetch_add(&dead->self->times_reclaimed, 1, __ATOMIC_RELAXED);
}

static void visit_outside(void *value, strata_gc_visitor *visitor) {
    outside_slots *outside = ((body *)value)->outside;
    if (outside != NULL) {
        strata_gc_visit(visitor, outside->slots, NULL, MODEL_EDGES);
    }
}

void model_define_types(void) {
    static const strata_gc_layout byte = {.size = 1};
    static const strata_gc_layout row = {.size = 16, .slots = 2};
    const strata_gc_layout head = {.size = sizeof(body)};
    const strata_gc_layout record = {.size = sizeof(body) + MODEL_EDGES * sizeof(uintptr_t),
                                     .slots = 15 * STRATA_GC_SLOT(body, slots)};
    const strata_gc_description descriptions[WEAK] = {
        [RECORD] = {.layout = record},
        [HOOKED] = {.layout = record, .reclaim = note_reclaimed},
        [FIXED] = {.layout = record, .flags = STRATA_GC_FIXED},
        [BYTES] = {.layout = head, .flags = STRATA_GC_HAS_TAIL, .tail = &byte},
        [VECTOR] = {.layout = head, .flags = STRATA_GC_HAS_TAIL},
        [ROWS] = {.layout = head, .flags = STRATA_GC_HAS_TAIL, .tail = &row},
        [VISITED] = {.layout = {.size = sizeof(body), .visit = visit_outside},
                     .reclaim = note_reclaimed},
        [TASK] = {.layout = head, .flags = STRATA_GC_OWNS_STACK, .reclaim = note_reclaimed},
    };
    for (size_t kind = 0; kind < WEAK; kind++) {
        model_types[kind] = define(descriptions[kind]);
    }
}

static node_kind kind_of(const void *object) {
    uint32_t number = strata_gc_type_of(object);
    return number == STRATA_GC_WEAK_TYPE ? WEAK : number - strata_gc_type_number(model_types[0]);
}

/* The edges of a long object are spread over its tail. */
uintptr_t *model_slot(void *object, size_t index) {
    body *whole = object;
    switch (kind_of(object)) {
    case VECTOR:
        return &whole->slots[(whole->length - 1) * index / (MODEL_EDGES - 1)];
    case ROWS:
        return &whole->slots[(whole->length - 1) * index / (MODEL_EDGES - 1) * 2 + 1];
    case VISITED:
    case TASK:
        return &whole->outside->slots[index];
    default:
        return &whole->slots[index];
    }
}

void model_start(model *graph, strata_gc_mutator *on, uint64_t seed, bool is_alone) {
    *graph = (model){.mutator = on, .seed = seed, .is_alone = is_alone};
    for (size_t i = 0; i < MODEL_ROOTS; i++) {
        graph->roots[i] = no_edge;
    }
    strata_gc_push(on, &graph->frame, graph->slots, MODEL_ROOTS + 1);
}

static bool reach(model *graph, edge to) {
    bool is_new = to.node != NO_NODE && !graph->nodes[to.node].is_reached;
    if (is_new) {
        graph->nodes[to.node].is_reached = true;
    }
    return is_new;
}

static bool reach_from(model *graph, const node *from) {
    if (from->kind == WEAK) {
        int key = from->edges[0].node;
        return (key == NO_NODE || graph->nodes[key].is_reached) && reach(graph, from->edges[1]);
    }
    bool has_changed = false;
    for (size_t i = 0; i < MODEL_EDGES; i++) {
        has_changed |= reach(graph, from->edges[i]);
    }
    return has_changed;
}

void model_find_reached(model *graph) {
    for (node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
        each->is_reached = each->pinned_at != NULL;
    }
    for (size_t i = 0; i < MODEL_ROOTS; i++) {
        reach(graph, graph->roots[i]);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
            has_changed |= each->is_reached && reach_from(graph, each);
        }
    }
}

/* The heap may clear it at any time once the key is out of reach, and the model then follows. */
void model_read_weak(model *graph, node *weak, const void *object, uintptr_t values[2]) {
    values[0] = (uintptr_t)strata_gc_weak_key(graph->mutator, object);
    values[1] = (uintptr_t)strata_gc_weak_value(graph->mutator, object);
    if (values[0] == 0 && weak->edges[0].node != NO_NODE) {
        model_find_reached(graph);
        REQUIRE(!graph->nodes[weak->edges[0].node].is_reached);
        weak->edges[0] = weak->edges[1] = no_edge;
    }
}

static void compare_edge(model *graph, edge expected, uintptr_t value);

static void compare_node(model *graph, node *expected, void *object) {
    expected->found_at = object;
    REQUIRE(kind_of(object) == expected->kind);
    REQUIRE(expected->pinned_at == NULL || expected->pinned_at == object);
    REQUIRE(!expected->has_hash || strata_gc_hash(graph->mutator, object) == expected->hash);
    REQUIRE(__atomic_load_n(&expected->times_reclaimed, __ATOMIC_RELAXED) == 0);
    if (expected->kind == WEAK) {
        uintptr_t values[2];
        model_read_weak(graph, expected, object, values);
        compare_edge(graph, expected->edges[0], values[0]);
        compare_edge(graph, expected->edges[1], values[1]);
        return;
    }
    REQUIRE(((body *)object)->self == expected);
    for (size_t i = 0; i < MODEL_EDGES && expected->kind != BYTES; i++) {
        compare_edge(graph, expected->edges[i], *model_slot(object, i));
    }
}

static void compare_edge(model *graph, edge expected, uintptr_t value) {
    if (expected.node == NO_NODE) {
        REQUIRE(value == expected.word);
        return;
    }
    node *target = &graph->nodes[expected.node];
    REQUIRE(value != 0 && value == ((uintptr_t)model_object(value) | options.tag));
    if (target->found_at == NULL) {
        compare_node(graph, target, model_object(value));
    }
    REQUIRE(target->found_at == model_object(value));
}

void model_compare(model *graph) {
    for (node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
        each->found_at = NULL;
    }
    for (size_t i = 0; i < MODEL_ROOTS; i++) {
        compare_edge(graph, graph->roots[i], graph->slots[i]);
    }
    for (node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
        if (each->pinned_at != NULL && each->found_at == NULL) {
            compare_node(graph, each, each->pinned_at);
        }
    }
}

void model_take_finalizable(model *graph) {
    uintptr_t *scratch = &graph->slots[MODEL_ROOTS];
    for (body *dead; (dead = strata_gc_next_to_finalize(graph->mutator, scratch)) != NULL;) {
        model_find_reached(graph);
        REQUIRE(dead->self->wants_finalizer && !dead->self->is_reached);
        REQUIRE(dead->self->times_reclaimed == 0);
        dead->self->wants_finalizer = false;
        strata_gc_set(graph->mutator, scratch, NULL);
    }
}

static size_t count_awaiting_finalizers(model *graph) {
    model_find_reached(graph);
    size_t count = 0;
    for (const node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
        count += each->wants_finalizer && !each->is_reached;
    }
    return count;
}

typedef struct census {
    const model *graph;
    size_t count;
} census;

static void count_survivor(void *object, size_t bytes, void *context) {
    (void)bytes;
    census *found = context;
    const node *nodes = found->graph->nodes;
    if (kind_of(object) == WEAK) {
        found->count += found->graph->is_alone;
    } else if (kind_of(object) < WEAK) {
        const node *self = ((body *)object)->self;
        found->count += self >= nodes && self < nodes + MODEL_NODES;
    }
}

/* A counted heap comes to an object only once the finalizable one that holds it has gone. */
static void collect_all(model *graph) {
    strata_gc_collect(graph->mutator);
    for (size_t before = count_awaiting_finalizers(graph); before > 0;) {
        model_take_finalizable(graph);
        size_t after = count_awaiting_finalizers(graph);
        REQUIRE(after < before);
        before = after;
        strata_gc_collect(graph->mutator);
    }
}

void model_collect_and_compare(model *graph) {
    collect_all(graph);
    model_compare(graph);
    census found = {.graph = graph};
    strata_gc_walk(graph->mutator, count_survivor, &found);
    size_t expected = 0;
    for (node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
        REQUIRE(each->is_reached == (each->found_at != NULL));
        expected += each->is_reached && (each->kind != WEAK || graph->is_alone);
        if (each->exists && !each->is_reached) {
            bool is_hooked = each->kind == HOOKED || each->kind == VISITED || each->kind == TASK;
            REQUIRE(each->times_reclaimed == is_hooked);
            *each = (node){0};
            graph->node_count--;
        }
    }
    REQUIRE(found.count == expected);
}

void model_finish(model *graph) {
    for (node *each = graph->nodes; each < graph->nodes + MODEL_NODES; each++) {
        if (each->pinned_at != NULL) {
            strata_gc_unpin(graph->mutator, each->pinned_at);
            each->pinned_at = NULL;
        }
    }
    for (size_t i = 0; i < MODEL_ROOTS; i++) {
        graph->roots[i] = no_edge;
    }
    strata_gc_clear(graph->mutator, NULL, graph->slots, NULL, MODEL_ROOTS);
    model_collect_and_compare(graph);
    REQUIRE(graph->node_count == 0);
    strata_gc_pop(graph->mutator, &graph->frame);
}
