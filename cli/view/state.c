/* Follows a program's events, as the readers in viewer/run/load.js do. */
#include "cli/view/state_events.h"

#include <search.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <strata/gc_events.h>
#include <string.h>

enum { MOST_OUTPUT = 1 << 20 };

static int64_t next_column(fields *from) {
    uint64_t folded = next_field(from);
    return (int64_t)((folded >> 1) ^ -(folded & 1));
}

static void follow_description(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    if (event[0] == MODEL_EVENT_PROGRAM) {
        state->is_c = next_field(&from) == MODEL_C;
        state->frames = (model_frames)next_field(&from);
    } else if (event[0] == MODEL_EVENT_TYPE) {
        next_column(&from);
        arrput(state->type_bytes, next_column(&from));
    } else if (event[0] == MODEL_EVENT_ROUTINE) {
        int64_t columns[offsetof(model_routine, name) / sizeof(int64_t)];
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
            columns[i] = next_column(&from);
        }
        memcpy(arraddnptr(state->routines, 1), columns, sizeof columns);
    }
}

static void follow_memory(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    uint64_t address = next_field(&from);
    uint64_t second = next_field(&from);
    switch (event[0]) {
    case MODEL_EVENT_ZERO:
        return memory_write(state, address, NULL, second);
    case MODEL_EVENT_UNSET:
        return memory_unset(state, address, second);
    case MODEL_EVENT_COPY:
        return memory_copy_gaps(state, address, second, next_field(&from));
    case MODEL_EVENT_AIM: {
        uint64_t key =
            second != 0 ? state_key_of(second, false) : state_key_of(next_field(&from), true);
        return memory_aim(state, address, hmget(state->numbered, key));
    }
    default:
        return memory_write(state, address, from.next, second);
    }
}

static void keep_latest(uint8_t **latest, const uint8_t *event) {
    if (*latest != NULL) {
        stbds_header(*latest)->length = 0;
    }
    put_events(latest, event, event_bytes(event));
}

static void keep_output(run_state *state, fields from) {
    uint64_t count = next_field(&from);
    put_events(&state->output, from.next, count);
    if (arrlenu(state->output) > 2 * (size_t)MOST_OUTPUT) {
        arrdeln(state->output, 0, MOST_OUTPUT);
        state->has_lost_output = true;
    }
}

static void follow(run_state *state, const uint8_t *event) {
    fields from = fields_of(event);
    switch (event[0]) {
    case MODEL_EVENT_ENTER:
        return state_enter(state, event);
    case MODEL_EVENT_LEAVE:
        return state_leave(state);
    case MODEL_EVENT_UNWIND:
        return state_unwind(state, next_field(&from));
    case MODEL_EVENT_BODY:
    case MODEL_EVENT_LINE:
    case MODEL_EVENT_RETURN:
        return state_pass_point(state, event);
    case MODEL_EVENT_PLACE:
    case MODEL_EVENT_LINK:
    case MODEL_EVENT_ARRAY:
    case MODEL_EVENT_WITH:
    case MODEL_EVENT_END_WITH:
        return state_follow_own(state, event);
    case MODEL_EVENT_WRITE:
    case MODEL_EVENT_CONSTANT:
    case MODEL_EVENT_ZERO:
    case MODEL_EVENT_UNSET:
    case MODEL_EVENT_COPY:
    case MODEL_EVENT_AIM:
        return follow_memory(state, event);
    case MODEL_EVENT_NEW:
    case MODEL_EVENT_BUFFER:
    case MODEL_EVENT_CLOSURE:
        return state_make_object(state, event);
    case MODEL_EVENT_TYPED:
    case MODEL_EVENT_DISPOSE:
        return state_follow_object(state, event);
    case MODEL_EVENT_DISPLAY: {
        uint64_t depth = next_field(&from);
        return state_set_display(state, depth, next_field(&from));
    }
    case MODEL_EVENT_TOP:
        return keep_latest(&state->latest[0], event);
    case MODEL_EVENT_FOOTPRINT:
        return keep_latest(&state->latest[1], event);
    case MODEL_EVENT_MISSES:
        return keep_latest(&state->latest[2], event);
    case MODEL_EVENT_OUTPUT:
        return keep_output(state, from);
    case MODEL_EVENT_TASK:
        state->is_lost = true;
        return;
    case TRACE_SPAN:
        return state_follow_span(state, event);
    default:
        if (event[0] >= STRATA_GC_EVENT_HEAP && event[0] < TRACE_ALLOCATOR) {
            state_follow_collector(state, event);
        }
        return follow_description(state, event);
    }
}

void state_start(run_state *state) {
    *state = (run_state){.remembered_period = 1};
    state->objects.older = state->objects.newer = &state->objects;
    state->activations.older = state->activations.newer = &state->activations;
}

void state_follow(run_state *state, const uint8_t *events, size_t bytes) {
    for (size_t at = 0; at < bytes && !state->is_lost; at += event_bytes(events + at)) {
        follow(state, events + at);
    }
}

void state_begin_gap(run_state *state) {
    for (thing *each = state->objects.newer; each != &state->objects; each = each->newer) {
        each->is_known = true;
        each->known_address = each->has_ended ? 0 : each->address;
        arrfree(each->events);
    }
    for (thing *each = state->activations.newer; each != &state->activations; each = each->newer) {
        each->is_known = true;
        while (state_drop_event(each, MODEL_EVENT_WITH, NULL)) {
            /* The page has these open, so their ends are counted. */
        }
        each->known_bytes = (uint32_t)arrlenu(each->events);
    }
    memory_mark_known(&state->memory);
    arrfree(state->output);
    state->has_lost_output = false;
}

static void free_ring(thing *ring) {
    for (thing *each = ring->newer, *next = NULL; each != ring; each = next) {
        next = each->newer;
        arrfree(each->events);
        free(each);
    }
}

void state_free(run_state *state) {
    free_ring(&state->objects);
    free_ring(&state->activations);
    memory_free(&state->memory);
    tdestroy(state->spans, free);
    hmfree(state->numbered);
    arrfree(state->routines);
    arrfree(state->type_bytes);
    arrfree(state->display);
    arrfree(state->output);
    for (size_t i = 0; i < sizeof state->latest / sizeof *state->latest; i++) {
        arrfree(state->latest[i]);
    }
}
