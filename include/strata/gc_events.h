/* What a collected heap tells its observer, and writes to the trace when the program is traced. */
#ifndef STRATA_GC_EVENTS_H
#define STRATA_GC_EVENTS_H

#include <stdint.h>

/* Each comment names the fields that the kind sets. A later version may add kinds. */
typedef enum strata_gc_event_kind {
    STRATA_GC_EVENT_HEAP = 16,     /* a heap is made; name: its collector */
    STRATA_GC_EVENT_TYPE = 17,     /* type, name; number: its size without a tail */
    STRATA_GC_EVENT_ALLOCATE = 18, /* object, type; number: its bytes, header included */
    STRATA_GC_EVENT_BEGIN = 19,    /* a pause begins; number: a strata_gc_pause */
    STRATA_GC_EVENT_PHASE = 20,    /* number: a strata_gc_phase */
    STRATA_GC_EVENT_END = 21,      /* the pause ends; number: its nanoseconds */
    STRATA_GC_EVENT_MARK = 22,     /* object: found alive, it joins the queue */
    STRATA_GC_EVENT_SCAN = 23,     /* object: it leaves the queue, and its slots are followed */
    STRATA_GC_EVENT_MOVE = 24,     /* object; other: where it now lies */
    STRATA_GC_EVENT_FREE = 25,     /* object */
    STRATA_GC_EVENT_COUNT = 26,    /* object; number: its new count */
    STRATA_GC_EVENT_TRIAL = 27,    /* object; number: its count less the references on trial */
    STRATA_GC_EVENT_RESTORE = 28,  /* object; number: its count with one of those given back */
    STRATA_GC_EVENT_REMEMBER = 29, /* object: an old one; other: its slot, or NULL for them all */
    STRATA_GC_EVENT_SPACE = 30,    /* object: where a space starts; number: its bytes; name */
    STRATA_GC_EVENT_DESTROY = 31,  /* the heap ends, with all its objects */
} strata_gc_event_kind;

typedef enum strata_gc_pause {
    STRATA_GC_PAUSE_FULL,  /* the whole heap is collected */
    STRATA_GC_PAUSE_MINOR, /* the nursery is, and the old space may be marked a little further */
} strata_gc_pause;

typedef enum strata_gc_phase {
    STRATA_GC_PHASE_ROOTS,
    STRATA_GC_PHASE_TRACE,
    STRATA_GC_PHASE_WEAK, /* weak references, ephemerons and finalizers */
    STRATA_GC_PHASE_SWEEP,
    STRATA_GC_PHASE_ADDRESSES,
    STRATA_GC_PHASE_SLIDE,
    STRATA_GC_PHASE_FLIP,
    STRATA_GC_PHASE_TRIAL,
    STRATA_GC_PHASE_RESTORE,
    STRATA_GC_PHASE_REMEMBERED,
} strata_gc_phase;

typedef struct strata_gc_event {
    strata_gc_event_kind kind;
    uint32_t type; /* as strata_gc_type_number gives it */
    const void *object;
    const void *other;
    uint64_t number;
    const char *name;
} strata_gc_event;

/* Runs inside the library, for one event at a time. It must not call the heap or read objects. */
typedef void strata_gc_observer(const strata_gc_event *event, void *context);

#endif
