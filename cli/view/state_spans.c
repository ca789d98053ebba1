/* Follows the blocks and holes of an explicit heap. */
#include "cli/view/state_events.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPANS = 3000000 };

/* Two that overlap are equal. */
static int compare_spans(const void *left, const void *right) {
    const state_span *one = left;
    const state_span *other = right;
    return (one->start >= other->start + other->bytes) - (one->start + one->bytes <= other->start);
}

void state_follow_span(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    next_field(&from);
    state_span *span = malloc(sizeof *span + event_bytes(event));
    if (span == NULL) {
        abort();
    }
    span->serial = ++state->spans_seen;
    span->start = next_field(&from);
    span->bytes = next_field(&from);
    memcpy(span->event, event, event_bytes(event));
    for (state_span **found = NULL;
         span->bytes > 0 && (found = tfind(span, &state->spans, compare_spans)) != NULL;) {
        state_span *old = *found;
        tdelete(old, &state->spans, compare_spans);
        free(old);
        state->span_count--;
    }
    if (span->bytes == 0 || next_field(&from) == TRACE_ABOVE_TOP) {
        free(span);
        return;
    }
    state->is_lost |= tsearch(span, &state->spans, compare_spans) == NULL;
    state->is_lost |= ++state->span_count > MOST_SPANS;
}
