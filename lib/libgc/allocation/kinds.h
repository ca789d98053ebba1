/* Kinds of object. A block holds one kind, whose descriptor tells the marker how to scan it. */
#ifndef LIB_LIBGC_ALLOCATION_KINDS_H
#define LIB_LIBGC_ALLOCATION_KINDS_H

#include "lib/gc/spaces/blocks.h"
#include "lib/libgc/libgc.h"

/* Clients compile in the first numbers. Their own kinds follow those, and ours come last. */
enum {
    KIND_ATOMIC = KIND_PLAIN,
    KIND_NORMAL,
    KIND_UNCOLLECTABLE,
    KIND_ATOMIC_UNCOLLECTABLE,
    FIRST_CLIENT_KIND,
    KIND_DESCRIBED = KIND_COUNT - 4, /* the descriptor is in the cell's last word */
    KIND_DESCRIBED_ARRAY,
    KIND_GCJ,       /* the first word points to a table whose second word is the descriptor */
    KIND_FINALIZED, /* the first word points to a GC_finalizer_closure */
};

enum { PROCEDURE_LONG_BITMAP = GC_MAX_MARK_PROCS - 2, PROCEDURE_ARRAY };

typedef struct boehm_kind {
    GC_word descriptor;
    bool adds_size; /* the cell's, to the descriptor */
    bool is_cleared;
} boehm_kind;

/* An entry does not change once it is in use, so reading it takes no lock. */
extern boehm_kind boehm_kinds[KIND_COUNT];
extern GC_mark_proc boehm_procedures[GC_MAX_MARK_PROCS];

void boehm_start_kinds(void);

/* Marks, without scanning, the cells that wait in the lists from GC_new_free_list. */
void boehm_mark_free_lists(void);

static inline bool is_uncollectable(unsigned kind) {
    return kind == KIND_UNCOLLECTABLE || kind == KIND_ATOMIC_UNCOLLECTABLE;
}

static inline bool holds_no_pointers(unsigned kind) {
    return boehm_kinds[kind].descriptor == 0 && !boehm_kinds[kind].adds_size;
}

static inline GC_word procedure_descriptor(unsigned index, GC_word environment) {
    return (environment << GC_LOG_MAX_MARK_PROCS | index) << GC_DS_TAG_BITS | GC_DS_PROC;
}

/* The mark procedures of typed objects. */
struct GC_ms_entry *boehm_mark_long_bitmap(GC_word *object, struct GC_ms_entry *marker,
                                           struct GC_ms_entry *limit, GC_word environment);
struct GC_ms_entry *boehm_mark_array(GC_word *object, struct GC_ms_entry *marker,
                                     struct GC_ms_entry *limit, GC_word environment);

#endif
