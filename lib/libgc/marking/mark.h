/* Conservative marking, on the blocks' marker. */
#ifndef LIB_LIBGC_MARKING_MARK_H
#define LIB_LIBGC_MARKING_MARK_H

#include "lib/gc/tracing/marker.h"
#include "lib/libgc/marking/mark_bits.h"

typedef enum boehm_role {
    ROLE_ALONE,
    ROLE_LEADER, /* the collecting thread, while helpers may mark too */
    ROLE_ONLY_HELPER,
    ROLE_HELPER,
} boehm_role;

typedef struct boehm_marker {
    gc_marker base;              /* it sets the marks of `rows` */
    const gc_row *partners_rows; /* and only reads those of these */
    unsigned mode;
} boehm_marker;

/* That of the thread that collects. */
extern boehm_marker boehm_main_marker;

/* Readies a marker that is all zero or has been used before, and keeps its stack. */
void boehm_ready_marker(boehm_marker *marker, boehm_role role);

/* Marks what a word points to, by the rules for words in objects and static data. What that object
 * points to is left for boehm_drain. */
void boehm_mark_word(boehm_marker *marker, GC_word word);

/* The same for each aligned word of a range. */
void boehm_mark_range(const void *start, const void *end);

/* The same, but any pointer into an object counts, as it does on a stack. */
void boehm_mark_stack_range(const void *start, const void *end);

/* Marks what a cell points to, and not the cell. */
void boehm_mark_contents(char *cell);

/* The same for `bytes` at `object`, laid out as the descriptor says. */
void boehm_mark_described(boehm_marker *marker, char *object, size_t bytes, GC_word descriptor);

/* Scans marked cells for about `budget` objects' worth, and returns whether none is left. */
bool boehm_drain(boehm_marker *marker, size_t budget);

/* Whether a pointer this far into an object keeps it alive from another object. */
bool boehm_is_valid_offset(size_t offset);

#endif
