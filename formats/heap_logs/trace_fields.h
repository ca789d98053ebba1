/* The fields of a trace's event. */
#ifndef FORMATS_HEAP_LOGS_TRACE_FIELDS_H
#define FORMATS_HEAP_LOGS_TRACE_FIELDS_H

#include "lib/internal/trace_format.h"

#include <stb/stb_ds.h>
#include <stdbool.h>
#include <string.h>

/* The part of an event that is still to be read. Fields that a later version adds are left over. */
typedef struct trace_fields {
    const uint8_t *next;
    const uint8_t *end;
} trace_fields;

static inline trace_fields fields_of_event(const uint8_t *event) {
    return (trace_fields){event + TRACE_PREFIX_BYTES, event + TRACE_PREFIX_BYTES + event[1]};
}

static inline bool take_trace_field(trace_fields *from, uint64_t *number) {
    *number = 0;
    for (unsigned shift = 0; shift < 64 && from->next < from->end; shift += 7) {
        uint8_t byte = *from->next++;
        *number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}

/* A long text comes in pieces, each with its offset, and ends with a null. This adds one to an
 * stb_ds array, or fails if the piece is empty or does not follow on. */
static inline bool take_text_piece(trace_fields *from, char **text) {
    uint64_t offset = 0;
    uint64_t size = 0;
    if (!take_trace_field(from, &offset) || !take_trace_field(from, &size) || size == 0 ||
        size > (uint64_t)(from->end - from->next) || offset > arrlenu(*text)) {
        return false;
    }
    arrsetlen(*text, offset);
    memcpy(arraddnptr(*text, size), from->next, size);
    return true;
}

#endif
