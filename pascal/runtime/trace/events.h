/* The events of an instrumented run, which viewer/run/ reads. */
#ifndef PASCAL_RUNTIME_TRACE_EVENTS_H
#define PASCAL_RUNTIME_TRACE_EVENTS_H

#include <stddef.h>
#include <stdint.h>

typedef enum pas_event_kind {
    PAS_EVENT_PROGRAM =
        80,         /* frames, display depth, whether scope is dynamic, the program's frame, heap */
    PAS_EVENT_FILE, /* the position of its first byte, name */
    PAS_EVENT_SOURCE, /* some bytes of that file */
    PAS_EVENT_TYPE,   /* from here to SITE, and UNIT: a row of a table in tracer.h */
    PAS_EVENT_MEMBER,
    PAS_EVENT_ROUTINE,
    PAS_EVENT_SLOT,
    PAS_EVENT_NAME,
    PAS_EVENT_SITE,
    PAS_EVENT_AREA, /* its kind, address, bytes */
    PAS_EVENT_UNIT,

    PAS_EVENT_ENTER = 96, /* routine, call site, record, access link, dynamic scope */
    PAS_EVENT_PLACE,      /* routine, slot, address */
    PAS_EVENT_BODY,       /* site, dynamic scope */
    PAS_EVENT_LINE,       /* site */
    PAS_EVENT_RETURN,     /* site */
    PAS_EVENT_LEAVE,
    PAS_EVENT_UNWIND,    /* the callers that are left */
    PAS_EVENT_TASK,      /* the one that now runs, or 0 */
    PAS_EVENT_TOP,       /* address */
    PAS_EVENT_DISPLAY,   /* depth, frame */
    PAS_EVENT_TEST,      /* outcome, site */
    PAS_EVENT_REACH,     /* routine, slot */
    PAS_EVENT_FIND,      /* the site of a name that is looked for dynamically */
    PAS_EVENT_WRITE,     /* address, its new bytes */
    PAS_EVENT_COPY,      /* address, bytes, source */
    PAS_EVENT_UNSET,     /* address, bytes */
    PAS_EVENT_ARRAY,     /* address, bytes */
    PAS_EVENT_NEW,       /* address, type, site, tag, the value of a weak pointer to it */
    PAS_EVENT_DISPOSE,   /* address */
    PAS_EVENT_CLOSURE,   /* address, code, site, access link */
    PAS_EVENT_OUTPUT,    /* some bytes */
    PAS_EVENT_INPUT,     /* some bytes */
    PAS_EVENT_MESSAGE,   /* some bytes of the fault's */
    PAS_EVENT_FAULT,     /* 1 + its site, or 0 */
    PAS_EVENT_ASKED,     /* the site that --at names */
    PAS_EVENT_FOOTPRINT, /* bytes */
    PAS_EVENT_MISSES,    /* accesses, cache misses, TLB misses */
    PAS_EVENT_BUFFER,    /* address, element type or 0 for getmem, site, tag, bytes */
    PAS_EVENT_ZERO,      /* address, bytes */
} pas_event_kind;

#define PAS_EVENT(kind, ...)                                                                       \
    strata_trace_event(kind, (const uint64_t[]){__VA_ARGS__},                                      \
                       sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), NULL, 0)

/* As many events of one kind as the bytes need. */
void pas_trace_bytes(pas_event_kind kind, const void *bytes, size_t count);

/* The source, the options and the tables of tracer.h. */
void pas_trace_description(void);

/* Where the code, the constants, the static data and the stacks lie. */
void pas_trace_areas(void);

/* The figures that are charted, where they have changed. */
void pas_trace_measures(void);

#endif
