/* --at: follows an instrumented run, and prints its storage when a line is about to run. Values are
 * read from memory itself; what is kept here is which bytes have a value, and who is active.
 *
 * Invariant.
 * APART: no two regions overlap. A region stays until a new one takes some of its bytes. */
#ifndef PASCAL_RUNTIME_TRACE_SNAPSHOT_H
#define PASCAL_RUNTIME_TRACE_SNAPSHOT_H

#include "pascal/runtime/trace/tracer.h"

/* A record, a loose or static variable, an array's data or an object. */
typedef struct pas_region {
    const char *start;
    uint64_t bytes;
    bool *is_set;
    const pas_traced_routine *routine; /* of a record */
    int64_t type;                      /* of an object */
    uint64_t number;                   /* of an object, in the order of their births */
    bool is_buffer; /* the block of a counted value, whose type is its elements', or from getmem */
    bool is_dead;
    uint64_t listed_in; /* the last snapshot that queued it for printing */
} pas_region;

typedef struct pas_call_state {
    struct pas_call_state *caller;
    struct pas_call_state *dynamic_parent; /* whose names it sees next, under dynamic scope */
    const pas_traced_routine *routine;
    const char *record;
    const strata_frame *access;
    const strata_scope *scope;
    uint64_t callers;
    const pas_traced_site *site; /* the last point that it passed */
    const char **loose;          /* by slot number; null if it has no loose slot */
    char *arguments;             /* the value parameters as they were at the call, or null */
} pas_call_state;

/* snapshot.c: the tracer's events. */
void pas_snapshot_start(void);
void pas_snapshot_enter(int64_t routine, const void *record, const void *access);
void pas_snapshot_place(int64_t routine, int64_t number, const void *address, uint64_t bytes);
void pas_snapshot_bind(void);
void pas_snapshot_leave(void);
void pas_snapshot_unwind(uint64_t callers);
/* Returns whether it printed. */
bool pas_snapshot_at(pas_at at);

const pas_traced_slot *pas_first_slot(const pas_traced_routine *routine);
const pas_traced_slot *pas_end_slot(const pas_traced_routine *routine);
const pas_traced_slot *pas_slot_numbered(const pas_traced_routine *routine, int64_t number);
/* Null if the slot has no place yet. */
const char *pas_slot_address(const pas_call_state *call, const pas_traced_slot *slot);
/* The newest activation of a task, or with null of the program itself. */
pas_call_state *pas_newest_call(const strata_task *task);
/* The live activation that a link points to, or null. */
const pas_call_state *pas_call_linked(const strata_frame *link);

/* snapshot_region.c */
void *pas_snapshot_room(size_t bytes);
pas_region *pas_add_region(const void *start, uint64_t bytes);
pas_region *pas_region_at(const void *address);
bool pas_is_set(const void *address, uint64_t bytes);
void pas_snapshot_store(const void *address, uint64_t bytes, const void *source);
void pas_snapshot_unset(const void *address, uint64_t bytes);
void pas_snapshot_array(const void *address, uint64_t bytes);
void pas_snapshot_new(const void *object, int64_t type);
void pas_snapshot_buffer(const void *block, int64_t element, uint64_t bytes);
void pas_snapshot_dispose(const void *object);
void pas_snapshot_move(const void *from, const void *to);

/* snapshot_value.c: these add to one text, which takes no more once it is full. */
void pas_put_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Returns what has been put, and starts again. */
const char *pas_take_text(void);
void pas_put_value(const pas_call_state *call, int64_t number, const char *address);
void pas_put_slot(const pas_call_state *call, const pas_traced_slot *slot);
/* Copies the arguments that pas_put_call shows. */
void pas_keep_arguments(pas_call_state *call);
void pas_put_call(const pas_call_state *call);
void pas_put_link(const strata_frame *link);
/* The address of a slot's value: its own, or the one that it refers to. Null if there is none. */
const char *pas_value_address(const pas_call_state *call, const pas_traced_slot *slot);
/* The routine or the unit that declares a name or a static slot. */
const char *pas_owner_name(int64_t routine, int64_t unit);
/* The objects and lasting records that have been named since the list was last emptied. */
pas_region *pas_next_reached(void);
void pas_forget_reached(void);

/* snapshot_print.c, snapshot_names.c */
void pas_print_snapshot(const pas_call_state *newest);
void pas_print_names(const pas_call_state *newest);
/* Whether a slot of a `declare` block is in scope where the activation stands. */
bool pas_is_in_scope(const pas_call_state *call, const pas_traced_slot *slot);

#endif
