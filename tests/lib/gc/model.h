/* A random graph, kept twice: in the heap, and in plain arrays that say what should be alive.
 * Several models may share a heap, one to a thread. */
#ifndef TESTS_LIB_GC_MODEL_H
#define TESTS_LIB_GC_MODEL_H

#include "support.h"

enum { MODEL_NODES = 300, MODEL_EDGES = 4, MODEL_ROOTS = 10, NO_NODE = -1 };

typedef enum node_kind {
    RECORD,
    HOOKED,
    FIXED,
    BYTES,
    VECTOR,
    ROWS,    /* a tail of records */
    VISITED, /* its slots lie outside the heap */
    TASK,    /* its slots are a frame of its own stack */
    WEAK,    /* edge 0 is its key, and edge 1 its value */
    NODE_KINDS,
} node_kind;

/* What a slot should hold: a node, or else exactly `word`. */
typedef struct edge {
    int node;
    uintptr_t word;
} edge;

typedef struct node {
    node_kind kind;
    bool exists;
    bool is_reached;
    bool wants_finalizer;
    bool has_hash;
    uint32_t hash;
    int times_reclaimed;
    void *pinned_at;
    void *found_at; /* during a comparison */
    edge edges[MODEL_EDGES];
} node;

typedef struct outside_slots {
    strata_gc_frame frame;
    uintptr_t slots[MODEL_EDGES];
} outside_slots;

/* How every object but a weak one starts. */
typedef struct body {
    union {
        strata_gc_stack stack;
        size_t length;
    };
    node *self;
    outside_slots *outside;
    uintptr_t slots[];
} body;

typedef struct model {
    strata_gc_mutator *mutator;
    uint64_t seed;
    bool is_alone; /* so it may use the finalization queue, and count weak objects */
    strata_gc_frame frame;
    uintptr_t slots[MODEL_ROOTS + 1]; /* the last is scratch */
    edge roots[MODEL_ROOTS];
    node nodes[MODEL_NODES];
    size_t node_count;
} model;

extern strata_gc_type model_types[NODE_KINDS];

/* Defines the types in the heap under test. */
void model_define_types(void);

void model_start(model *graph, strata_gc_mutator *on, uint64_t seed, bool is_alone);

/* Drops everything, and requires that it is reclaimed. */
void model_finish(model *graph);

/* One random change to both graphs. */
void model_step(model *graph);

/* Requires that all the model reaches is in the heap, and right. */
void model_compare(model *graph);

/* Collects, and requires too that nothing else is left. */
void model_collect_and_compare(model *graph);

/* For model_steps.c. */
void model_find_reached(model *graph);
void model_take_finalizable(model *graph);
uintptr_t *model_slot(void *object, size_t index);
void model_read_weak(model *graph, node *weak, const void *object, uintptr_t values[2]);

static inline void *model_object(uintptr_t value) {
    return (void *)(value & (options.address_mask != 0 ? options.address_mask : UINTPTR_MAX));
}

#endif
