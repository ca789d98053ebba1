/* An instrumented program records the events of its run: in the trace, for `strata view`, and for
 * --at. It describes itself in tables, and calls a pas_trace_ function wherever something happens.
 * Other programs neither include nor link any of this.
 *
 * Each table's row is numbers and then a text, and goes to the trace as it is. So the order of the
 * members and of the enumerators is what viewer/run/program.js expects. */
#ifndef PASCAL_RUNTIME_TRACE_TRACER_H
#define PASCAL_RUNTIME_TRACE_TRACER_H

#include "pascal/runtime/core.h"

typedef enum pas_traced_kind {
    PAS_IS_OPAQUE,
    PAS_IS_SIGNED,
    PAS_IS_UNSIGNED,
    PAS_IS_CHAR,
    PAS_IS_BOOLEAN,
    PAS_IS_ENUMERATION, /* its members are its values */
    PAS_IS_REAL, /* `high` counts the bits in the widest real's fraction; `low` is a currency's
                    scale */
    PAS_IS_POINTER,
    PAS_IS_WEAK,
    PAS_IS_UNIQUE,
    PAS_IS_CLOSURE,
    PAS_IS_TASK,
    PAS_IS_SET,        /* bit 0 stands for `low` */
    PAS_IS_ARRAY,      /* from `low` to `high` */
    PAS_IS_CONFORMANT, /* `low` and `high` number the slots of its bounds, in the array's routine */
    PAS_IS_RECORD,
    PAS_IS_FILE,
    PAS_IS_ROUTINE, /* its code, then its access link */
    PAS_IS_SHORT_STRING,
    PAS_IS_LONG_STRING, /* this and the next point to a pas_counted */
    PAS_IS_DYNAMIC_ARRAY,
    PAS_IS_BITS, /* a bitpacked array or record, which is shown as its bytes */
} pas_traced_kind;

/* Types, members and names count from 1, so that 0 is none. */
typedef struct pas_traced_type {
    int64_t kind, bytes, element, index, low, high, first_member, member_count;
    const char *name;
} pas_traced_type;

typedef struct pas_traced_member {
    int64_t type, offset;
    int64_t tag, cases; /* in a variant: its tag's member, and a bit for each value that picks it */
    const char *name;
} pas_traced_member;

typedef enum pas_traced_routine_kind {
    PAS_IS_DECLARED,
    PAS_IS_THUNK,
    PAS_IS_BLOCK,
    PAS_IS_STARTER,
} pas_traced_routine_kind;

typedef enum pas_traced_home {
    PAS_IN_NOTHING,
    PAS_IN_MACHINE_STACK,
    PAS_IN_STACK,
    PAS_IN_STATIC_AREA,
    PAS_IN_HEAP,
    PAS_IN_HEAP_LASTING,
} pas_traced_home;

typedef struct pas_traced_routine {
    int64_t kind, parent, depth, home, bytes, header_offset, code;
    int64_t start, end; /* of its body in the source, or of a thunk's argument */
    const char *name;
} pas_traced_routine;

typedef enum pas_traced_role {
    PAS_AS_TEMPORARY,
    PAS_AS_VARIABLE,
    PAS_AS_OWN,
    PAS_AS_RESULT,
    PAS_AS_BOUND,
    PAS_AS_VALUE,
    PAS_AS_VAR,
    PAS_AS_REF,
    PAS_AS_INOUT,
    PAS_AS_NAME,
    PAS_AS_ROUTINE,
    PAS_AS_SOURCE, /* where a parameter is copied back to */
    PAS_AS_BASE,   /* the collected object that a reference is an offset from */
    PAS_AS_PASSED_BOUND,
} pas_traced_role;

enum {
    PAS_SLOT_REFERS = 1,
    PAS_SLOT_IS_STATIC = 2,
    PAS_SLOT_IS_LOOSE = 4, /* a C local, outside any record */
    PAS_SLOT_IN_BLOCK = 8,
    PAS_SLOT_IS_ALIAS = 16, /* it refers to storage that is not its own */
    PAS_SLOT_IS_TYPED_CONSTANT = 32,
};

/* A routine's slots are rows next to each other. A static one of a unit has its offset from the
 * base of that unit's data. */
typedef struct pas_traced_slot {
    int64_t routine, number, role, type, flags, offset, base, unit;
    const char *name;
} pas_traced_slot;

typedef enum pas_traced_meaning {
    PAS_MEANS_CONSTANT,
    PAS_MEANS_TYPE,
    PAS_MEANS_VARIABLE,
    PAS_MEANS_PARAMETER,
    PAS_MEANS_PROCEDURE,
    PAS_MEANS_FUNCTION,
    PAS_MEANS_FIELD,
    PAS_MEANS_LABEL,
} pas_traced_meaning;

/* The names in scope at a place are a list, newest first. An `absolute` variable has the slot of
 * the one under it. */
typedef struct pas_traced_name {
    int64_t earlier, meaning, position, routine, slot, type, slot_routine, unit;
    const char *name;
} pas_traced_name;

typedef struct pas_traced_site {
    int64_t start, end, line, newest_name;
    const char *name; /* always null */
} pas_traced_site;

/* A row for each module's number. Only the program's own units have a name. */
typedef struct pas_traced_unit {
    int64_t code_start, code_end, data_bytes;
    const char *name;
} pas_traced_unit;

typedef struct pas_trace_tables {
    const pas_traced_type *types;
    const pas_traced_member *members;
    const pas_traced_routine *routines;
    const pas_traced_slot *slots;
    const pas_traced_name *names;
    const pas_traced_site *sites;
    const pas_traced_unit *units;
    int64_t type_count, member_count, routine_count, slot_count, name_count, site_count, unit_count;
    int64_t frames; /* as pascal_frames */
    bool has_dynamic_scope;
    int64_t at_line, at_count; /* of --at; 0 for none, and for each time */
} pas_trace_tables;

/* What the rest of the run time records, if the program has a tracer. */
typedef struct pas_tracer {
    void (*start)(void);
    void (*took)(void *block, size_t bytes); /* from `pages`, with its usable size */
    void (*gave)(void *block, size_t bytes);
    void (*ended)(pas_pointer pointer);
    /* A counted value's block, or with no element a block from getmem. */
    void (*made)(pas_at at, pas_pointer block, const pas_type *element, uint64_t bytes);
    void (*stored)(const void *address, int64_t bytes);
    void (*wrote)(const void *bytes, size_t count); /* to standard output */
    void (*read)(const void *bytes, size_t count);
    void (*failed)(const pas_at *at, const char *format, __builtin_va_list arguments);
    strata_gc_observer *observe;
} pas_tracer;

extern const pas_tracer pas_the_tracer;

/* The record is in place and linked. Then each loose or static slot is placed. */
void pas_trace_enter(pas_at at, int64_t routine, void *record, void *access);
void pas_trace_place(int64_t routine, int64_t slot, void *address, int64_t bytes);
/* The routine's body is about to start, a statement is, or the routine is about to return. */
void pas_trace_body(pas_at at);
void pas_trace_line(pas_at at);
void pas_trace_return(pas_at at);
void pas_trace_leave(void);
/* A goto has come from an inner routine. */
void pas_trace_landing(pas_at at);

void pas_trace_test(pas_at at, bool outcome);
void pas_trace_reach(int64_t routine, int64_t slot);
void pas_trace_search(pas_at at);

/* A store is recorded by its target before it, since it may change its own index, and then again.
 * `source` is the structure that it copies, or null. */
void pas_trace_target(const void *address, int64_t bytes, const void *source);
void pas_trace_stored(void);
/* The same in one call, after the store. */
void pas_trace_written(const void *address, int64_t bytes);
/* These bytes start a new life, with no value. */
void pas_trace_unset(const void *address, int64_t bytes);
/* So do those of a variable-length array. */
void pas_trace_array(const void *address, int64_t bytes);

void pas_trace_new(pas_at at, pas_pointer pointer, const pas_type *type, int64_t number);
void pas_trace_dispose(pas_pointer pointer);
void pas_trace_closure(pas_at at, pas_pointer closure);

#endif
