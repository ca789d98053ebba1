/* The graph that addresses flow through. A vertex holds a set of them, and its links say what
 * becomes of each. */
#ifndef FORMATS_FIRMWARE_FLOW_SOLVER_H
#define FORMATS_FIRMWARE_FLOW_SOLVER_H

#include "formats/firmware/flow/flow.h"

/* What a vertex may hold besides its pointers. ANY_ESCAPED and ANY_IN_TABLES are two more. */
enum {
    IS_FOREIGN = ANY_OUTSIDE, /* what looks like code that is no function */
    IS_PLAIN = 8,             /* a small number, or a pointer to data that is not followed */
    IS_NO_FUNCTION = 16,      /* any other constant, which sets often hold without cause */
    IS_NULL = 32,
    IS_FROM_TABLE = 64,
    IS_FOREIGN_DATA = 128 /* it points to memory outside the image, or is read from there */
};

typedef enum pointer_kind {
    POINTER_EXACT,
    POINTER_STEPPED, /* a loop starts at `address` and moves by `stride` */
    POINTER_INDEXED, /* an element of the array that holds `address` */
    POINTER_GUESSED  /* a constant plus an index, which need not lie in the constant's object */
} pointer_kind;

typedef struct pointer {
    uint32_t address;
    uint32_t kind;
    progression indexes;
} pointer;

typedef enum link_kind {
    LINK_COPY,  /* to the vertex `other` */
    LINK_PASS,  /* likewise, as a value of the source language, which is a pointer or is not */
    LINK_INDEX, /* likewise, as a pointer of the kind `size` with `indexes` */
    LINK_LOAD,  /* of `size` bytes, into `other` */
    LINK_STORE, /* of the value that `other` holds */
    LINK_ESCAPE,
    LINK_CALL /* the call numbered `other` */
} link_kind;

typedef struct flow_link {
    uint8_t kind;
    uint8_t size;
    bool is_kept;     /* it is part of creating a task, and no task's address goes along it */
    bool has_escaped; /* a store's value */
    uint32_t offset;  /* added to each pointer first */
    uint32_t other;
    uint32_t next; /* one more than the number of the vertex's next link, or 0 */
    progression indexes;
} flow_link;

typedef struct vertex {
    pointer *pointers;
    uint32_t first_link;
    uint16_t sent; /* how many pointers its links have seen */
    uint16_t data_count;
    uint8_t flags, sent_flags;
    bool is_pending;
} vertex;

/* A link that was added after its vertex had sent something. */
typedef struct late_link {
    uint32_t from, number;
} late_link;

typedef struct function_flow {
    uint32_t first_vertex; /* its results, and then its nodes */
    bool is_called;
    bool is_task;
} function_flow;

typedef struct solver {
    program *read;
    object_facts *objects;
    const flow_hints *hints;
    function_flow *functions;
    vertex *vertices;
    flow_link *links;
    uint32_t *pending;
    late_link *late_links;
    struct {
        uint32_t key;
        uint32_t value;
    } * cells;           /* the vertex of each word of a tracked object */
    uint32_t *to_escape; /* addresses */
    flow_result result;
} solver;

/* solver.c */
uint32_t flow_add_vertex(solver *solving);
void flow_add_flags(solver *solving, uint32_t to, unsigned flags);
void flow_add_pointer(solver *solving, uint32_t to, pointer added);
void flow_add_link(solver *solving, uint32_t from, flow_link added);
void flow_send_pointer(solver *solving, flow_link *along, pointer sent);
void flow_send_flags(solver *solving, flow_link *along, unsigned flags);
void flow_solve(solver *solving);

/* memory.c. The flags that stand for a constant; 0 if it is worth following as a pointer. */
unsigned flags_of_constant(const solver *solving, uint32_t constant, bool is_address);
void load_through(solver *solving, const flow_link *along, pointer place);
void store_through(solver *solving, flow_link *along, pointer place);
void escape_stored(solver *solving, flow_link *store);
void escape_pointer(solver *solving, pointer lost);
void escape_now(solver *solving, uint32_t address);

/* flow.c */
void reach_function(solver *solving, uint32_t call, size_t callee);
void reach_others(solver *solving, uint32_t call, unsigned others);
void call_from_anywhere(solver *solving, size_t callee);

#endif
