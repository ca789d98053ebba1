/* Conservative marking, on the blocks' marker. */
#ifndef LIB_LIBGC_MARKING_MARK_H
#define LIB_LIBGC_MARKING_MARK_H

#include "lib/gc/tracing/marker.h"
#include "lib/libgc/marking/mark_bits.h"

/* A word of the client's, whatever type it was stored as. */
typedef GC_word __attribute__((may_alias)) any_word;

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

/* The same for the whole words among `bytes` at an aligned address. */
void boehm_mark_words(boehm_marker *marker, const char *start, size_t bytes);

/* The same for each aligned word of a range, with the main marker. */
void boehm_mark_range(const void *start, const void *end);

/* The same, but any pointer into an object counts, as it does on a stack. */
void boehm_mark_stack_range(const void *start, const void *end);

/* Scans marked cells for about `budget` objects' worth, and returns whether none is left. */
bool boehm_drain(boehm_marker *marker, size_t budget);

/* Whether a pointer this far into an object keeps it alive from another object. */
bool boehm_is_valid_offset(size_t offset);

#endif
