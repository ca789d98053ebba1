/* The heap of a stopped process as a graph. A node is a slot, and there is an edge wherever a word
 * of a live block points into another, as for a conservative collector (Boehm and Weiser). */
#ifndef CLI_CHECK_HEAP_GRAPH_H
#define CLI_CHECK_HEAP_GRAPH_H

#include "cli/check/process/target.h"

/* gcc drops the call of a function that only prefetches, as having no effect. */
#define PREFETCHER static inline __attribute__((always_inline)) void

typedef uint32_t node;

/* No slot has this number. In the dominator tree it stands for all the roots. */
enum { NO_NODE = 0 };

/* What is needed of a span to find a block, kept for each of its units. */
typedef struct unit_summary {
    uintptr_t first_slot;
    size_t slot_size;
    node first_node;
    uint32_t slot_count;
    uint32_t reciprocal; /* 0 where the span is one block */
} unit_summary;

typedef struct heap_graph {
    const target *process;
    unit_summary *units[ARENA_COUNT];
    node node_count;
    node first_large;      /* the nodes from here on are whole spans */
    span *large;           /* an stb_ds array of those */
    block_record *records; /* by node */
    uint32_t *first_edge; /* by node, and one more: a node's edges end where the next one's start */
    node *edges;
    size_t edge_count, edge_capacity;
    uintptr_t *damage; /* an stb_ds array: where PAINTED does not hold */
} heap_graph;

void read_heap_graph(heap_graph *graph, const target *process);
void free_heap_graph(heap_graph *graph);

static inline bool is_live(const heap_graph *graph, node block) {
    return graph->records[block].state == BLOCK_LIVE;
}

static inline size_t size_of_block(const heap_graph *graph, node block) {
    return block < graph->first_large ? graph->records[block].size
                                      : graph->large[block - graph->first_large].slot_size;
}

/* The slot that a word points into, or NO_NODE. */
static inline node slot_pointed_to(const heap_graph *graph, uintptr_t word, size_t *offset) {
    const heap_layout *heap = &graph->process->heap;
    if (!in_arenas(heap, word) ||
        unit_in_arena(heap, word) >= heap->used_units[arena_of(heap, word)]) {
        return NO_NODE;
    }
    const unit_summary *summary = &graph->units[arena_of(heap, word)][unit_in_arena(heap, word)];
    uint32_t slot = (uint32_t)((word % UNIT_BYTES) * summary->reciprocal >> 32);
    *offset = word - summary->first_slot - slot * summary->slot_size;
    return slot < summary->slot_count ? summary->first_node + slot : NO_NODE;
}

/* A pointer just past a block holds it too. */
static inline bool is_held_at(const heap_graph *graph, node slot, size_t offset) {
    return is_live(graph, slot) && offset <= size_of_block(graph, slot);
}

/* The live block that a word holds, or NO_NODE. */
static inline node block_pointed_to(const heap_graph *graph, uintptr_t word) {
    size_t offset = 0;
    node slot = slot_pointed_to(graph, word, &offset);
    return is_held_at(graph, slot, offset) ? slot : NO_NODE;
}

typedef void word_visitor(void *context, uintptr_t address, const uintptr_t *words, size_t count);

/* Reads a range in pieces, passing over the pages that were never touched. */
void visit_words(const target *process, byte_range range, word_visitor *visit, void *context);

#endif
