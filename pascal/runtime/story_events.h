/* The events of a narrated run. docs/traces.md gives their fields. */
#ifndef PASCAL_RUNTIME_STORY_EVENTS_H
#define PASCAL_RUNTIME_STORY_EVENTS_H

#include <stddef.h>
#include <stdint.h>

typedef enum pas_event_kind {
    PAS_EVENT_PROGRAM = 80,
    PAS_EVENT_FILE,
    PAS_EVENT_SOURCE,
    PAS_EVENT_TYPE,
    PAS_EVENT_MEMBER,
    PAS_EVENT_ROUTINE,
    PAS_EVENT_SLOT,
    PAS_EVENT_NAME,
    PAS_EVENT_SITE,
    PAS_EVENT_AREA,
    PAS_EVENT_UNIT,

    PAS_EVENT_ENTER = 96,
    PAS_EVENT_PLACE,
    PAS_EVENT_BODY,
    PAS_EVENT_LINE,
    PAS_EVENT_RETURN,
    PAS_EVENT_LEAVE,
    PAS_EVENT_UNWIND,
    PAS_EVENT_TASK,
    PAS_EVENT_TOP,
    PAS_EVENT_DISPLAY,
    PAS_EVENT_TEST,
    PAS_EVENT_REACH,
    PAS_EVENT_FIND,
    PAS_EVENT_WRITE,
    PAS_EVENT_COPY,
    PAS_EVENT_UNSET,
    PAS_EVENT_ARRAY,
    PAS_EVENT_NEW,
    PAS_EVENT_DISPOSE,
    PAS_EVENT_CLOSURE,
    PAS_EVENT_OUTPUT,
    PAS_EVENT_INPUT,
    PAS_EVENT_MESSAGE,
    PAS_EVENT_FAULT,
    PAS_EVENT_ASKED,
    PAS_EVENT_FOOTPRINT,
    PAS_EVENT_MISSES,
    PAS_EVENT_BUFFER,
    PAS_EVENT_ZERO,
} pas_event_kind;

#define PAS_EVENT(kind, ...)                                                                       \
    strata_trace_event(kind, (const uint64_t[]){__VA_ARGS__},                                      \
                       sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), NULL, 0)

/* As many events of one kind as the bytes need. */
void pas_tell_bytes(pas_event_kind kind, const void *bytes, size_t count);

/* The source, the options and the tables of story.h. */
void pas_tell_tables(void);

/* Where the code, the constants, the static data and the stacks lie. */
void pas_tell_areas(void);

/* The figures that are charted, where they have changed. */
void pas_tell_measures(void);

#endif
