/* Finalizers. */
#ifndef LIB_LIBGC_FINALIZATION_FINALIZE_H
#define LIB_LIBGC_FINALIZATION_FINALIZE_H

#include "lib/libgc/libgc.h"

/* How a dead object's finalizer holds back those of the objects that it points to. */
typedef enum boehm_order {
    ORDER_FIRST,       /* it runs before them, so never if the object is in a cycle */
    ORDER_IGNORE_SELF, /* the same, but pointers straight to the object itself do not count */
    ORDER_NONE,
    ORDER_LAST, /* as ORDER_FIRST, and it also waits for unordered ones that reach it */
} boehm_order;

typedef struct boehm_finalizer {
    char *cell;
    GC_finalization_proc run;
    void *data;
    boehm_order order;
    unsigned offset; /* of the client's object in the cell */
} boehm_finalizer;

/* Marks the finalizers' data, and the objects that await theirs. */
void boehm_mark_finalizer_roots(void);

/* After marking: queues the finalizers whose turn has come, and marks all that they can reach. */
void boehm_queue_finalizers(void);

/* Whether so many have been registered lately, for `allocated` bytes, that what they guard may be
 * scarcer than memory. */
bool boehm_finalizers_urge_collection(size_t allocated);

void boehm_dump_finalizers(void);

/* ---- Without the lock ---- */

/* Replaces the cell's finalizer, or removes it if `run` is NULL. */
void boehm_set_finalizer(boehm_finalizer wanted, GC_finalization_proc *old_run, void **old_data);

bool boehm_has_ready_finalizers(void);

/* Runs the queued finalizers, or tells the client that it can. */
void boehm_offer_finalizers(void);

#endif
